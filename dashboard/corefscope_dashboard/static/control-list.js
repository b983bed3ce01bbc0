// A drop-down list with a search, for one option or several, and the arrows that step through it.

import { el } from "./engine/dom.js";
import { takeKeys } from "./keys.js";

const MOST_SHOWN = 200;
let lists = 0;

/** While it is closed its field is read-only, so that the page's keys work with the focus on it. */
export function drawList(control) {
  const { label, several, pager } = control.spec;
  const id = `cs-list-${lists++}`;
  const popup = el("div.cs-options", { id, role: "listbox", "aria-label": label, hidden: "" });
  const attributes = { role: "combobox", "aria-label": label, "aria-controls": id, "aria-expanded": "false" };
  const input = el("input", { ...attributes, readonly: "", autocomplete: "off", spellcheck: "false" });
  const chips = el("span.cs-chips");
  const clear = removeButton(`Clear ${label}`, () => control.set([]));
  const box = el("div.cs-box", {}, el("div.cs-field", {}, chips, input), clear, popup);
  const textOf = (value) => control.spec.options.find(([option]) => option === value)?.[1] ?? "";
  let active = null;

  function showOptions() {
    const [search, { values }] = [input.value.trim().toLowerCase(), control];
    const found = control.spec.options.filter(([, text]) => text.toLowerCase().includes(search));
    const place = Math.max(0, found.findIndex(([value]) => value === active));
    const shown = found.slice(Math.max(0, place - MOST_SHOWN / 2)).slice(0, MOST_SHOWN);
    active = found[place]?.[0];
    popup.found = found.map(([value]) => value);
    const state = JSON.stringify([shown, found.length, values, active]);
    if (popup.state === state) return;
    popup.state = state;
    const nodes = shown.map(([value, text]) => {
      const marks = { id: value === active && `${id}-active`, "aria-selected": String(values.includes(value)) };
      return el("div", { role: "option", "data-value": value, ...marks }, el("bdi", {}, text));
    });
    const rest = found.length - shown.length;
    const note = rest ? `Type to find the other ${rest.toLocaleString("en")}.` : !found.length && "Nothing matches.";
    popup.replaceChildren(...nodes, note ? el("p", {}, note) : "");
    popup.querySelector("[id]")?.scrollIntoView({ block: "nearest" });
  }

  function setOpen(isOpen) {
    input.readOnly = popup.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
    if (isOpen) input.setAttribute("aria-activedescendant", `${id}-active`);
    else input.removeAttribute("aria-activedescendant");
    [input.value, popup.state, active] = ["", null, several ? null : control.values[0]];
    if (!isOpen) popup.replaceChildren();
    show();
  }

  function pick(value) {
    setOpen(false);
    control.pick(value);
  }

  function show() {
    const { values } = control;
    const texts = values.map(textOf);
    if (several && chips.state !== JSON.stringify([values, texts])) {
      chips.state = JSON.stringify([values, texts]);
      const remove = (value) => removeButton(`Remove ${textOf(value)}`, () => control.pick(value));
      chips.replaceChildren(...values.map((value) => el("span", {}, el("bdi", {}, textOf(value)), remove(value))));
    }
    input.placeholder = values.length ? (several ? "" : texts[0]) : control.spec.placeholder;
    clear.hidden = !(control.spec.optional && values.length);
    if (!popup.hidden) showOptions();
    else if (!several) input.value = texts[0] ?? "";
    arrows?.show();
  }

  // The field keeps the focus, and nothing moves under the pointer before the click has landed.
  box.onmousedown = (event) => event.preventDefault();
  box.onclick = ({ target }) => {
    if (target.closest("button")) return;
    const option = target.closest("[role=option]");
    input.focus({ preventScroll: true });
    if (option) pick(option.dataset.value);
    else if (!popup.contains(target)) setOpen(popup.hidden);
  };
  input.oninput = () => ((active = null), showOptions());
  input.onblur = () => setOpen(false);
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (popup.hidden) {
      if (!step && event.key !== "Enter" && event.key !== " ") return;
      setOpen(true);
    } else if (step) {
      active = popup.found[popup.found.indexOf(active) + step] ?? active;
      showOptions();
    } else if (event.key === "Enter" && active !== undefined) pick(active);
    else if (event.key === "Escape") setOpen(false);
    else return;
    event.preventDefault();
  };
  const arrows = pager ? drawArrows(control) : null;
  return { body: el("div.cs-line", {}, box, arrows?.node), show };
}

function removeButton(label, onclick) {
  return el("button.cs-remove", { type: "button", "aria-label": label, title: label, onclick }, "×");
}

function drawArrows(control) {
  const noun = control.spec.label.toLowerCase();
  const place = ([chosen] = control.values) => control.spec.options.findIndex(([value]) => value === chosen);
  const neighbour = (step) => control.spec.options[place() + step]?.[0];
  const turn = (step) => neighbour(step) !== undefined && control.pick(neighbour(step));
  const arrow = (step, sign, label, key) => {
    const attributes = { type: "button", "aria-label": label, title: `${label} (${key})`, "aria-keyshortcuts": key };
    return el("button.cs-arrow", { ...attributes, onclick: () => turn(step) }, sign);
  };
  const [back, count, on] = [arrow(-1, "‹", `Previous ${noun}`, "p"), el("span"), arrow(1, "›", `Next ${noun}`, "n")];
  const node = el("div.cs-pager", {}, back, count, on);
  const press = (event) => {
    if (event.key !== "n" && event.key !== "p") return;
    event.preventDefault();
    turn(event.key === "n" ? 1 : -1);
  };
  const show = () => {
    count.textContent = [place() + 1, control.spec.options.length].map((n) => n.toLocaleString("en")).join(" of ");
    back.ariaDisabled = String(neighbour(-1) === undefined);
    on.ariaDisabled = String(neighbour(1) === undefined);
    takeKeys(node, { press, early: ["n", "p"] });
  };
  return { node, show };
}
