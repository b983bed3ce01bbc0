// The list of the keys that the document view answers.

import { el } from "./dom.js";

/** `more` are further entries of the form `[keys, meaning]`. */
export function keysMenu(noun, more) {
  const entries = [
    [["j", "k"], `Next and previous ${noun}`],
    [["Esc"], "Show everything again"],
    [["f"], "Fold and unfold sentences"],
    [["e"], "Text or entities"],
    ...more,
    [["←", "→"], "In the text: from mention to mention"],
    [["↑", "↓"], "On a mention: move to the other mentions of its entity"],
    [["Enter"], `On a mention: choose its ${noun} or entity`],
  ];
  const rows = entries.flatMap(([keys, meaning]) => [
    el("dt", {}, keys.map((key) => el("kbd", {}, key))),
    el("dd", {}, meaning),
  ]);
  const menu = el("details.keys", {}, el("summary.step", {}, "Keys"), el("dl", {}, rows));
  menu.addEventListener("focusout", () => (menu.open = false));
  menu.addEventListener("keydown", (event) => event.key === "Escape" && (menu.open = false));
  return menu;
}
