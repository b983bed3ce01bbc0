// The controls that controls.py describes. Each shows the address as it stands, and patches it.

import { address, navigate, read, watch } from "./address.js";
import { drawList } from "./control-list.js";
import { el } from "./engine/dom.js";
import { fill } from "./html.js";

const KINDS = { buttons: drawButtons, switch: drawSwitch, slider: drawSlider, list: drawList, menu: drawMenu, html: drawHtml };

/** A control's node, with `spec`, its latest description. `show` brings it up to the address. */
class Control {
  constructor(spec) {
    this.spec = spec;
    const { body, show } = KINDS[spec.kind](this);
    const label = spec.label && !spec.hidesLabel && !["switch", "slider"].includes(spec.kind);
    const attributes = { "data-name": spec.name, "data-width": spec.width, "--width": `${spec.width}px` };
    const heading = label && el("span.cs-label", { title: spec.help, "aria-hidden": "true" }, spec.label);
    this.node = el(`div.cs-control.cs-control-${spec.kind}`, attributes, heading, body);
    this.show = show;
  }

  /** The server settled `values` for the address that it saw. The address may have moved on since. */
  get values() {
    const { name, asked, values, options, range } = this.spec;
    const now = read(name);
    if (JSON.stringify(now) === JSON.stringify(asked)) return values;
    const known = now.filter((value) => range || options.some(([option]) => option === value));
    return known.length || (this.spec.several && now[0] === "") ? known : (this.spec.default ?? values);
  }

  set(values) {
    const { name, clears, keeps, also, within, several } = this.spec;
    if (JSON.stringify(values) === JSON.stringify(this.values)) return;
    const stale = [
      ...clears,
      ...(keeps ? [...address().searchParams.keys()].filter((other) => !keeps.includes(other)) : []),
      ...within.filter((other) => read(other).some((value) => !values.includes(value))),
    ];
    const saysNone = several && !values.length && this.spec.default.length > 0;
    const cleared = Object.fromEntries(stale.map((other) => [other, null]));
    navigate({ ...cleared, ...also?.[values[0]], [name]: saysNone ? "" : values });
  }

  /** Takes an option, or in a control of several lets go of one that is taken. */
  pick(option) {
    const { values } = this;
    if (!this.spec.several) this.set([option]);
    else if (values.includes(option)) this.set(values.filter((value) => value !== option));
    else this.set([...values, option].slice(-(this.spec.most ?? Infinity)));
  }
}

/** Keeps the controls that `holder` has already, so that an answer takes no focus and closes no list. */
function arrange(holder, specs) {
  const old = holder.controls ?? new Map();
  holder.controls = new Map();
  for (const spec of specs) {
    const identity = JSON.stringify([spec.kind, spec.name, spec.label, spec.width, spec.hidesLabel, spec.several, spec.range]);
    holder.controls.set(identity, Object.assign(old.get(identity) ?? new Control(spec), { spec }));
  }
  for (const [identity, { node }] of old) if (!holder.controls.has(identity)) node.remove();
  [...holder.controls.values()].forEach((control, index) => {
    if (holder.children[index] !== control.node) holder.insertBefore(control.node, holder.children[index] ?? null);
    control.show();
  });
}

function drawButtons(control) {
  const { label, name, several } = control.spec;
  const body = el("div.cs-buttons", { role: several ? "group" : "radiogroup", "aria-label": label });
  const draw = ([value, text]) => {
    const attributes = { type: several ? "checkbox" : "radio", name, value, onchange: () => control.pick(value) };
    return el("label", {}, el("input", attributes), el("bdi", {}, text));
  };
  const show = () => {
    const { options } = control.spec;
    if (body.options !== JSON.stringify(options)) body.replaceChildren(...options.map(draw));
    body.options = JSON.stringify(options);
    const { values } = control;
    for (const input of body.querySelectorAll("input")) input.checked = values.includes(input.value);
  };
  return { body, show };
}

function drawSwitch(control) {
  const onchange = () => control.pick(input.checked ? "yes" : "no");
  const input = el("input", { type: "checkbox", role: "switch", onchange });
  const body = el("label", { title: control.spec.help }, input, control.spec.label);
  return { body, show: () => (input.checked = control.values[0] === "yes") };
}

function drawSlider(control) {
  const { label, help, range } = control.spec;
  let isDragged = false;
  const oninput = () => ((isDragged = true), (figure.textContent = input.value));
  const onchange = () => ((isDragged = false), control.pick(input.value));
  const onpointerup = () => (isDragged = false);
  const input = el("input", { type: "range", "aria-label": label, ...range, oninput, onchange, onpointerup });
  const figure = el("b");
  const show = () => isDragged || (figure.textContent = input.value = control.values[0]);
  return { body: [el("span.cs-label", { title: help, "aria-hidden": "true" }, label, figure), input], show };
}

function drawMenu(control) {
  const panel = el("div.cs-panel", { popover: "auto", role: "group", "aria-label": control.spec.name });
  const button = el("button.cs-opener", { type: "button" }, control.spec.name);
  button.popoverTargetElement = panel;
  panel.addEventListener("beforetoggle", () => {
    const { bottom, right } = button.getBoundingClientRect();
    const fromRight = Math.max(8, Math.min(innerWidth - right, innerWidth - 448));
    Object.assign(panel.style, { top: `${bottom + 4}px`, right: `${fromRight}px` });
  });
  return { body: [button, panel], show: () => arrange(panel, control.spec.controls) };
}

function drawHtml(control) {
  const body = el("div");
  return { body, show: () => fill(body, control.spec.html) };
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".cs-root");
  root.classList.add("cs-controls");
  arrange(root, data);
  watch(root, () => arrange(root, data));
}
