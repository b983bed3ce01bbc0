// The filter bar of the Errors page. Comes after the viewer's marks.js and links.js.
//
// Every control changes the address, and the server answers with new counts.

const SEARCH_FROM = 12;
const MOST_CHOICES = 200;

/** Sets parameters to lists of values. The chosen error belongs to the list that is being left. */
function setParameters(changes) {
  const target = new URL(location.href);
  for (const [name, values] of Object.entries({ error: [], ...changes })) {
    target.searchParams.delete(name);
    for (const value of values) target.searchParams.append(name, value);
  }
  openAddress(target);
}

function flip(name, value) {
  const values = new URLSearchParams(location.search).getAll(name);
  const others = values.filter((other) => other !== value);
  setParameters({ [name]: others.length < values.length ? others : [...values, value] });
}

function drawChoice(selector, { name, chosen }, choice, attributes, ...content) {
  const pressed = chosen.includes(choice.value);
  const all = {
    type: "button",
    id: `${name}=${choice.value}`,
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
  if (open) fill();
  menu.open = open;
  return menu;
}

/** Draws a sample of the filtered errors, or goes back to one in which something was judged. */
function drawSample({ size, seed, saved }) {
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
  const resumes = saved.map(({ href, label, judged, size }) => {
    const onclick = () => ((menu.open = false), openAddress(href));
    const count = el("span.count", {}, `${figure(judged)} of ${figure(size)}`);
    return el("button.choice.saved", { type: "button", onclick }, el("bdi.label", {}, label), count);
  });
  const note = "A random sample of the filtered errors, to tag. The same seed draws the same ones.";
  const earlier = saved.length > 0 && el("div.section", {}, el("b", {}, "Resume"), el("div.choices", {}, resumes));
  const summary = el(size ? "summary.used" : "summary", { id: "Sample" }, "Sample");
  const body = el("div.menu", {}, el("p", {}, note), form, earlier);
  const menu = el("details", { name: "filters", "data-label": "Sample" }, summary, body);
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

function drawWord(word) {
  const input = el("input", {
    id: "word",
    type: "search",
    value: word,
    placeholder: "Word in a mention",
    "aria-label": "Word in a mention",
    onchange: () => setParameters({ word: input.value.trim() ? [input.value.trim()] : [] }),
  });
  return input;
}

function drawActive({ active, summary, sumsUp }) {
  const remove = (names) => () => setParameters(Object.fromEntries(names.map((n) => [n, []])));
  const tags = active.map(([name, text]) => {
    const attributes = { type: "button", title: "Remove this filter", onclick: remove([name]) };
    return el("button.active", attributes, el("bdi", {}, text));
  });
  const all = { type: "button", onclick: remove(active.map(([name]) => name)) };
  const clear = active.length > 0 && el("button.plain", all, "Clear all");
  const count = el("b.summary", { role: "status" }, summary);
  const error = () => new URLSearchParams(location.search).getAll("error");
  const onclick = () => setParameters({ show: sumsUp ? [] : ["tags"], error: error() });
  const label = sumsUp ? "Back to the list" : "Sum up the tags";
  const link = el("button.plain.turn", { type: "button", onclick }, label);
  const attributes = { role: "group", "aria-label": "Filters in use" };
  return el("div.line.last", attributes, count, tags, clear, link);
}

export default function ({ parentElement: root, data }) {
  const old = root.querySelector(".filters");
  const text = JSON.stringify(data);
  const openMenu = () => root.querySelector("details[open]");
  if (old?.drawnFrom !== text) {
    const opened = openMenu()?.dataset.label;
    const focused = root.activeElement;
    const menus = data.menus.map((menu) => drawMenu(menu, menu.label === opened));
    const sample = drawSample(data.sample);
    sample.open = opened === "Sample";
    const bar = el(
      "div.filters",
      {},
      el("div.line", { role: "group", "aria-label": "Type of error" }, drawTypes(data.types)),
      el("div.line", {}, menus, sample, drawWord(data.word), drawRuns(data.runs)),
      drawActive(data),
    );
    bar.drawnFrom = text;
    bar.addEventListener("toggle", keepInWindow, true);
    bar.onkeydown = (event) => {
      if (event.key !== "Escape" || !openMenu()) return;
      openMenu().firstChild.focus();
      openMenu().open = false;
    };
    if (old) old.replaceWith(bar);
    else root.append(bar);
    if (focused && !focused.form) (root.getElementById(focused.id) ?? bar.querySelector("summary")).focus();
  }
  root.closeMenu ??= (event) => {
    if (openMenu() && !event.composedPath().includes(openMenu())) openMenu().open = false;
  };
  document.addEventListener("pointerdown", root.closeMenu);
  return () => document.removeEventListener("pointerdown", root.closeMenu);
}
