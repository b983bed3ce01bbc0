// The list of a document's errors, each in plain words.

import { el } from "./dom.js";
import { badge, cardText, cardTitle, runTag } from "./marks.js";
import { VirtualList } from "./virtual-list.js";
import { figure } from "./wording.js";

export class CardPane {
  constructor(scene, { onPick, onStep }) {
    Object.assign(this, { scene, onPick });
    this.chosen = null;
    this.count = el("span.note", { "aria-live": "polite" });
    const title = scene.hasGold ? "Errors" : "Differences";
    this.scroller = el("div.scroller", { tabindex: 0, role: "group", "aria-label": title });
    this.list = new VirtualList(this.scroller, {
      draw: (card) => this.draw(card),
      estimate: (card) => 48 + 19 * Math.ceil(card.text.length / 38),
    });
    const head = el("div.side-head", {}, el("b", {}, title), this.count, stepButtons(onStep));
    const empty = scene.hasGold
      ? "None in this document: every mention and every link agrees with the gold."
      : "None in this document: the two agree on every mention and every link.";
    const body = scene.cards.length ? this.scroller : el("p.empty", {}, empty);
    this.node = el("div.side", {}, head, body);
  }

  show(cards, chosen) {
    const [before, index] = [this.list.items.indexOf(this.chosen), cards.indexOf(chosen)];
    this.chosen = chosen;
    if (this.scroller.matches(":focus-within")) this.scroller.focus({ preventScroll: true });
    if (cards !== this.list.items) this.list.setItems(cards);
    else for (const changed of [before, index]) this.list.redraw(changed);
    if (index >= 0) this.list.reveal(index, 40);
    this.count.textContent = index < 0 ? "" : `${figure(index + 1)} of ${figure(cards.length)}`;
  }

  draw(card) {
    const { scene } = this;
    const chosen = card === this.chosen;
    const { sentence } = scene.rows[scene.rowOf(card.spans[0][0])];
    const head = el(
      "div.card-head",
      {},
      badge(card.kinds),
      el("b", {}, cardTitle(card, scene.kinds)),
      el("span.note", { title: `Sentence ${figure(sentence)}` }, `§${figure(sentence)}`),
      scene.hasGold && scene.columns.length > 2 && runTag(scene.columns[card.column]),
    );
    const attributes = {
      role: "button",
      "aria-pressed": String(chosen),
      onclick: () => this.onPick(card),
    };
    return el("div.slot", {}, el("div.card", attributes, head, cardText(card, scene.kinds, chosen)));
  }
}

export function stepButtons(onStep) {
  const button = (key, label, step) => {
    const attributes = { type: "button", title: `${label} (${key})`, onclick: () => onStep(step) };
    return el("button.step", attributes, el("kbd", {}, key), label);
  };
  return el("span.steps", {}, button("k", "Back", -1), button("j", "Next", 1));
}
