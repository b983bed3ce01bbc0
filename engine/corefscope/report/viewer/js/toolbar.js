// The controls above the text: text or entities, which kinds of error, folding, and the keys.

import { el } from "./dom.js";
import { keysMenu } from "./keys.js";
import { icon, kindColour } from "./marks.js";
import { figure } from "./wording.js";

/** Each one's name in the address, and its label. */
export function tabsOf(scene) {
  const answered = scene.columns.some((column) => column.answer);
  return [["", "Text"], ["entities", "Entities"], ...(answered ? [["answer", "Raw answer"]] : [])];
}

export class Toolbar {
  /** `change(patch)` asks for a new state. `moreKeys` are those of the page around the view. */
  constructor(scene, change, moreKeys) {
    this.toggles = [];
    this.unused = []; // Kinds that this document lacks. One chosen in another can still be let go.
    const tabs = tabsOf(scene).map(([tab, label]) => {
      return this.toggle("button.tab", {}, (s) => s.tab === tab, () => change({ tab }), label);
    });
    const counts = Map.groupBy(
      scene.cards.flatMap((card) => card.columns.flatMap(() => card.kinds)),
      (kind) => kind,
    );
    const kinds = Object.entries(scene.kinds).filter(([, { short }]) => short);
    const chips = kinds.map(([kind, { label, definition, short }]) => {
      const count = counts.get(kind)?.length ?? 0;
      const attributes = {
        "--kind": kindColour(kind),
        title: `${label}: ${definition}`,
      };
      const pressed = (state) => state.show.includes(kind);
      const flip = (state) => {
        const show = pressed(state) ? state.show.filter((k) => k !== kind) : [...state.show, kind];
        change({ show, card: null, entity: null, tab: "" });
      };
      const content = [icon(kind), el("span", {}, short), el("b", {}, figure(count))];
      const chip = this.toggle("button.chip", attributes, pressed, flip, content);
      if (!count) this.unused.push([chip, pressed]);
      return chip;
    });
    this.fold = this.toggle(
      "button.switch",
      { title: "Fold away the sentences that are not relevant (f)" },
      (state) => state.fold,
      (state) => change({ fold: !state.fold }),
      "Fold",
    );
    this.node = el(
      "div.toolbar",
      {},
      el("div.tabs", { role: "group", "aria-label": "View" }, tabs),
      el("div.chips", { role: "group", "aria-label": `Kinds of ${scene.noun}` }, chips),
      this.fold,
      keysMenu(scene.noun, moreKeys),
    );
  }

  toggle(selector, attributes, pressed, onClick, content) {
    const onclick = () => onClick(this.state);
    const node = el(selector, { type: "button", onclick, ...attributes }, content);
    this.toggles.push([node, pressed]);
    return node;
  }

  show(state) {
    this.state = state;
    this.fold.disabled = state.tab !== "";
    for (const [chip, pressed] of this.unused) chip.disabled = !pressed(state);
    for (const [node, pressed] of this.toggles) node.setAttribute("aria-pressed", pressed(state));
  }
}
