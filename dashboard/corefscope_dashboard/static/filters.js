// The filter bar of the Errors page. Every control patches the address, and the server answers
// with new counts.

import { follow, navigate, read, redraw, watch } from "./address.js";
import { el } from "./engine/dom.js";
import { figure, icon, kindColour } from "./engine/viewer.js";
import { whenSent } from "./notes.js";

const UNFOLDED = "corefscope.filters";
const SEARCH_FROM = 12;
const MOST_CHOICES = 200;

/** Sets parameters to lists of values. The chosen error belongs to the list that is being left. */
function setParameters(changes) {
  navigate({ error: null, ...changes });
}

function flip(name, value) {
  const values = read(name);
  const others = values.filter((other) => other !== value);
  setParameters({ [name]: others.length < values.length ? others : [...values, value] });
}

function drawChoice(selector, { name }, choice, attributes, ...content) {
  const pressed = read(name).includes(choice.value);
  const all = {
    type: "button",
    id: `${name}=${choice.value}`,
    "data-name": name,
    value: choice.value,
    "aria-pressed": String(pressed),
    disabled: !choice.errors && !pressed && "",
    onclick: () => flip(name, choice.value),
    ...attributes,
  };
  return el(selector, all, ...content, el("span.count", {}, figure(choice.errors)));
}

function drawTypes(section) {
  return section.choices.map((choice) => {
    const attributes = { "--kind": kindColour(choice.value), title: choice.meaning };
    return drawChoice("button.chip", section, choice, attributes, icon(choice.value), choice.label);
  });
}

function drawRuns(section) {
  if (section.choices.length < 2) return [];
  return section.choices.map((choice) => {
    const attributes = { "--kind": `var(--cs-run-${choice.slot})` };
    const content = [el("span.letter", {}, choice.letter), el("bdi", {}, choice.label)];
    return drawChoice("button.chip.run", section, choice, attributes, content);
  });
}

function drawSection(section) {
  const list = el(section.inline ? "div.choices.inline" : "div.choices");
  const fill = (search) => {
    const found = section.choices.filter(({ label }) => label.toLowerCase().includes(search));
    const buttons = found.slice(0, MOST_CHOICES).map((choice) => {
      const meaning = choice.meaning && el("small", {}, choice.meaning);
      const label = el("span.label", {}, el("bdi", {}, choice.label), meaning);
      return drawChoice("button.choice", section, choice, {}, label);
    });
    const rest = found.length - buttons.length;
    list.replaceChildren(...buttons, rest ? el("p", {}, `Search for the other ${figure(rest)}.`) : "");
  };
  fill("");
  const oninput = (event) => fill(event.target.value.toLowerCase());
  const search = { type: "search", placeholder: "Search", "aria-label": "Search", oninput };
  return el(
    section.inline ? "div.section.inline" : "div.section",
    { role: "group", "aria-label": section.heading || null },
    section.heading && el("b", {}, section.heading),
    section.choices.length >= SEARCH_FROM && el("input", search),
    list,
  );
}

/** Has the server count the tags again when the menu opens, since tagging with the keys does not. */
function recountOnOpening(menu) {
  menu.firstChild.addEventListener("click", () => menu.open || Promise.resolve(whenSent()).then(redraw));
}

/** A menu's body is built when it first opens. */
function drawMenu({ label, note, sections, offer }, open) {
  const used = sections.some((section) => section.chosen.length);
  const summary = el(used ? "summary.used" : "summary", { id: label }, label);
  const menu = el("details", { name: "filters", "data-label": label }, summary);
  const fill = () => {
    if (menu.children.length > 1) return;
    const onclick = () => setParameters({ [offer.name]: ["yes"] });
    const button = offer && el("button.plain", { type: "button", onclick }, offer.label);
    menu.append(el("div.menu", {}, note && el("p", {}, note), button, sections.map(drawSection)));
  };
  summary.addEventListener("click", fill);
  if (label === "Tag") recountOnOpening(menu);
  if (open) fill();
  menu.open = open;
  return menu;
}

/** The samples in which something was judged. */
function drawSaved(saved) {
  const resumes = saved.map(({ href, label, judged, size }) => {
    const onclick = ({ target }) => ((target.closest("details").open = false), follow(href));
    const count = el("span.count", {}, `${figure(judged)} of ${figure(size)}`);
    return el("button.choice.saved", { type: "button", onclick }, el("bdi.label", {}, label), count);
  });
  return saved.length ? [el("div.section", {}, el("b", {}, "Resume"), el("div.choices", {}, resumes))] : [];
}

/** The menu that draws a sample of the filtered errors, and offers the `earlier` ones. */
function drawSample({ size, seed }, earlier, open) {
  const number = (label, name, value, min) => {
    const attributes = { type: "number", name, value, min, max: 999999999, required: "" };
    return el("label", {}, label, el("input", attributes));
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const value = (name) => [String(event.target.elements[name].valueAsNumber)];
    menu.open = false;
    event.target.querySelector(":focus")?.blur();
    setParameters({ sample: value("sample"), seed: value("seed"), tag: [], not_tag: [], show: [] });
  };
  const fields = [number("Size", "sample", size || 50, 1), number("Seed", "seed", seed, 0)];
  const form = el("form", { onsubmit }, fields, el("button.draw", { type: "submit" }, "Draw"));
  const note = "A random sample of the filtered errors, to tag. The same seed draws the same ones.";
  const summary = el(size ? "summary.used" : "summary", { id: "Sample" }, "Sample");
  const body = el("div.menu", {}, el("p", {}, note), form, earlier);
  const menu = el("details", { name: "filters", "data-label": "Sample" }, summary, body);
  recountOnOpening(menu);
  menu.open = open;
  return menu;
}

/** A menu opens to the right of its button, unless the window ends there. */
function keepInWindow({ target }) {
  const body = target.querySelector(".menu");
  if (!target.open || !body) return;
  body.style.left = "0";
  const { left, right } = body.getBoundingClientRect();
  body.style.left = `${-Math.max(0, Math.min(right + 16 - innerWidth, left - 8))}px`;
  body.scrollIntoView({ block: "nearest" });
}

function drawActive({ active, summary, lines }) {
  const remove = (names) => () => setParameters(Object.fromEntries(names.map((n) => [n, []])));
  const tags = active.map(([name, text]) => {
    const attributes = { type: "button", title: "Remove this filter", onclick: remove([name]) };
    return el("button.active", attributes, el("bdi", {}, text));
  });
  const all = { type: "button", onclick: remove(active.map(([name]) => name)) };
  return [el("b.summary", { role: "status" }, summary), lines ? el("span.lines-note", {}, lines) : "", ...tags, active.length ? el("button.plain", all, "Clear all") : ""];
}

function drawOrder() {
  const title = "A run's most confident errors are its blind spots, or mistakes in the gold.";
  const onclick = () => flip("order", "confidence");
  const attributes = { type: "button", id: "order", "data-name": "order", value: "confidence", title, onclick };
  return el("button.chip", { ...attributes, "--kind": "var(--cs-accent)" }, "Surest first");
}

function drawShow(label, show) {
  return el("button.plain", { type: "button", onclick: () => navigate({ show }) }, label);
}

/** Only the parts whose data changed are drawn again, so an answer takes nothing that is being typed. */
class FilterBar {
  constructor(root) {
    const names = ["types", "runs", "composition", "menus", "sample", "saved", "sumUp", "order", "active", "back"];
    const parts = Object.fromEntries(names.map((name) => [name, el("span.part")]));
    const label = "Word in a mention";
    const onchange = () => setParameters({ word: this.word.value.trim() || null });
    this.word = el("input", { type: "search", placeholder: label, "aria-label": label, onchange });
    const onclick = () => this.unfold(this.folded.hidden);
    this.more = el("button.plain.more", { type: "button", onclick }, "More filters");
    this.folded = el("div.line", { role: "group", "aria-label": "More filters" }, parts.menus, parts.order, parts.sample, parts.sumUp);
    const node = el(
      "div.filters",
      {},
      el("div.line", { role: "group", "aria-label": "Type of error" }, parts.types),
      el("div.line", {}, parts.runs, parts.composition, this.word, this.more),
      this.folded,
      el("div.line.last", { role: "group", "aria-label": "Filters in use" }, parts.active, parts.back),
    );
    Object.assign(this, { root, parts });
    node.addEventListener("toggle", keepInWindow, true);
    node.onkeydown = (event) => {
      if (event.key !== "Escape" || !this.openMenu) return;
      this.openMenu.firstChild.focus();
      this.openMenu.open = false;
    };
    this.closeMenu = (event) => {
      if (this.openMenu && !event.composedPath().includes(this.openMenu)) this.openMenu.open = false;
    };
    document.addEventListener("pointerdown", this.closeMenu);
    root.append(node);
    this.unfold(sessionStorage.getItem(UNFOLDED) === "true");
    watch(root, () => this.showAddress());
  }

  get openMenu() {
    return this.root.querySelector("details[open]");
  }

  unfold(isOpen) {
    sessionStorage.setItem(UNFOLDED, isOpen);
    this.folded.hidden = !isOpen;
    this.more.ariaExpanded = String(isOpen);
  }

  show(data) {
    const [opened, focused] = [this.openMenu?.dataset.label, this.root.activeElement];
    const drawMenus = (menus) => menus.map((menu) => drawMenu(menu, menu.label === opened));
    const drawings = {
      types: [data.types, drawTypes],
      runs: [data.runs, drawRuns],
      composition: [data.menus.slice(0, 1), drawMenus],
      menus: [data.menus.slice(1), drawMenus],
      sample: [data.sample, (sample) => [drawSample(sample, this.parts.saved, opened === "Sample")]],
      saved: [data.saved, drawSaved],
      sumUp: [data.sumsUp, (sumsUp) => (sumsUp ? [] : [drawShow("Sum up the tags", "tags")])],
      back: [data.sumsUp, (sumsUp) => (sumsUp ? [drawShow("Back to the list", null)] : [])],
      order: [data.sortable, (sortable) => (sortable ? [drawOrder()] : [])],
      active: [{ active: data.active, summary: data.summary, lines: data.lines }, drawActive],
    };
    for (const [name, [own, draw]] of Object.entries(drawings)) {
      const [part, text] = [this.parts[name], JSON.stringify(own)];
      if (part.drawnFrom !== text) part.replaceChildren(...draw(own));
      part.drawnFrom = text;
    }
    if (focused && !focused.isConnected) (this.root.getElementById(focused.id) ?? this.more).focus();
    this.showAddress();
  }

  showAddress() {
    for (const button of this.root.querySelectorAll("[data-name]")) {
      button.ariaPressed = String(read(button.dataset.name).includes(button.value));
    }
    const [word = ""] = read("word");
    if (word !== this.shownWord) this.word.value = this.shownWord = word;
  }
}

export default function ({ parentElement: root, data }) {
  root.bar ??= new FilterBar(root);
  root.bar.show(data);
  return () => document.removeEventListener("pointerdown", root.bar.closeMenu);
}
