// The list of a document's errors, each in plain words.

import { el } from "./dom.js";
import { badge, cardText, cardTitle, runTag } from "./marks.js";
import { VirtualList } from "./virtual-list.js";
import { figure } from "./wording.js";

const ONE_CARD =
  "Mentions that are both conflated and divided count as two errors, but have one card. " +
  "An error that two runs make in the same way also has one card.";

export class CardPane {
  constructor(scene, { onPick, onStep, judged, editLink }) {
    Object.assign(this, { scene, onPick, judged, editLink });
    this.chosen = null;
    this.count = el("span.note", { "aria-live": "polite", title: scene.hasGold && ONE_CARD });
    const title = scene.hasGold ? "Errors" : "Differences";
    this.scroller = steppingScroller(title, onStep);
    this.list = new VirtualList(this.scroller, {
      draw: (card) => this.draw(card),
      estimate: (card) => 48 + 19 * Math.ceil(card.text.length / 38),
    });
    const head = el("div.side-head", {}, el("b", {}, title), this.count, stepButtons(onStep));
    const empty = scene.hasGold
      ? "None in this document: every mention and every link agrees with the gold."
      : "None in this document: the two agree on every mention and every link.";
    const none = scene.cards.length ? "None of the chosen kinds in this document." : empty;
    this.empty = el("p.empty", {}, scene.empty ?? none);
    this.node = el("div.side", {}, head, this.scroller, this.empty);
  }

  show(cards, chosen) {
    const [before, index] = [this.list.items.indexOf(this.chosen), cards.indexOf(chosen)];
    this.chosen = chosen;
    this.scroller.hidden = !cards.length;
    this.empty.hidden = cards.length > 0;
    if (this.scroller.matches(":focus-within")) this.scroller.focus({ preventScroll: true });
    if (cards !== this.list.items) this.list.setItems(cards);
    else for (const changed of [before, index]) this.list.redraw(changed);
    if (index >= 0) this.list.reveal(index, 40);
    this.count.replaceChildren(...(chosen ? placeOf(chosen, index, cards.length) : []));
  }

  draw(card) {
    const { scene } = this;
    const chosen = card === this.chosen;
    const { sentence } = scene.rows[scene.rowOf(card.spans[0][0])];
    const several = scene.hasGold && scene.columns.length > 2;
    const head = el(
      "div.card-head",
      {},
      badge(card.kinds),
      el("b", {}, cardTitle(card, scene.kinds)),
      el("span.note", { title: `Sentence ${figure(sentence)}` }, `§${figure(sentence)}`),
      several && el("span.run-tags", {}, card.columns.map((index) => runTag(scene.columns[index]))),
    );
    const attributes = {
      role: "button",
      "aria-pressed": String(chosen),
      onclick: () => this.onPick(card),
    };
    const body = [...cardText(card, scene.kinds, chosen), this.judged(card)];
    return el("div.slot", {}, el("div.card", attributes, head, body), chosen && this.editLink(card));
  }
}

/** "3 of 12", and for a screen reader what the card says. */
export function placeOf(card, index, total) {
  return [`${figure(index + 1)} of ${figure(total)}`, el("span.spoken", {}, `. ${card.text}`)];
}

/** One stop for the Tab key, in which the arrows step as j and k do. */
export function steppingScroller(label, onStep, ...children) {
  const onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    onStep(step);
  };
  const name = `${label}. Up and down arrows step through them.`;
  const attributes = { tabindex: 0, role: "group", "aria-label": name, onkeydown };
  return el("div.scroller", attributes, ...children);
}

export function stepButtons(onStep) {
  const button = (key, label, step) => {
    const attributes = { type: "button", title: `${label} (${key})`, onclick: () => onStep(step) };
    return el("button.step", attributes, el("kbd", {}, key), label);
  };
  return el("span.steps", {}, button("k", "Back", -1), button("j", "Next", 1));
}
