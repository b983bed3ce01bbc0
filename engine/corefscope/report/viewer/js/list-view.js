// A concordance of errors from any documents, with an excerpt for whichever is chosen.
//
// The payload is one page of a longer list. `before` and `after` name the items next to it.

import { placeOf, stepButtons, steppingScroller } from "./card-pane.js";
import { el } from "./dom.js";
import { ExcerptView } from "./excerpt-view.js";
import { badge, cardTitle, kindColour, runTag } from "./marks.js";
import { directionOf, figure, gapsBefore, typeset } from "./wording.js";

export class ListView {
  constructor(payload, host) {
    Object.assign(this, { payload, host });
    this.index = -1;
    this.lines = payload.items.map((item, index) => this.drawLine(item, index));
    this.count = el("span.note", { "aria-live": "polite" });
    const { before, after, offset, total, items } = payload;
    const turn = (name, label) => {
      const onclick = () => this.turnTo(name);
      return name && el("button.fold", { type: "button", onclick }, el("span", {}, label));
    };
    this.scroller = steppingScroller(
      "Items",
      (step) => this.step(step),
      turn(before, `${figure(offset)} earlier`),
      this.lines,
      turn(after, `${figure(total - offset - items.length)} more`),
    );
    const head = el("div.side-head", {}, this.count, stepButtons((step) => this.step(step)));
    this.stage = el("div.stage");
    if (!total) this.scroller.append(el("p.empty", {}, "There is nothing to list."));
    this.node = el("div.browser", {}, el("div.sheet.lines", {}, head, this.scroller), this.stage);
    this.node.classList.toggle("wide", items[0]?.scene.columns.length > 2);
  }

  drawLine(item, index) {
    const [card] = item.scene.cards;
    const [left, text, right] = item.line;
    const column = item.scene.columns[card.columns[0]];
    const gap = (a, b) => gapsBefore([a.split(" ").at(-1), b.split(" ")[0], ""])[1];
    const context = el(
      "div.context",
      { dir: directionOf(item.line.join(" ").split(" ")) },
      el("span.before", {}, el("span", {}, typeset(left), gap(left, text))),
      el("mark", { "--kind": kindColour(item.kind) }, typeset(text)),
      el("span.after", {}, gap(text, right), typeset(right)),
    );
    const kinds = item.alsoNamed.length ? card.kinds : [item.kind];
    const others = card.spans.length - 1;
    const head = el(
      "div.card-head",
      {},
      badge(kinds),
      el("b", {}, cardTitle({ ...card, kinds }, this.payload.kinds)),
      others > 0 && column && el("span.others", {}, `${figure(others + 1)} mentions`),
      item.fault !== "" && el("span.others", {}, item.fault),
      el("bdi.note", {}, item.scene.key),
      this.payload.severalRuns && column && runTag(column),
    );
    const onclick = () => this.choose(index);
    return el("div.line", { role: "button", onclick }, head, context, this.host.judged?.(card));
  }

  indexOf(name) {
    return this.payload.items.findIndex((item) => [item.name, item.id, ...item.alsoNamed].includes(name));
  }

  has(name) {
    return this.indexOf(name) >= 0;
  }

  restore(address) {
    const found = this.indexOf(address.error);
    // A name from another page leaves the choice as it is, until that page comes.
    const index = Math.max(0, found < 0 && address.error ? this.index : found);
    if (index !== this.index && this.lines.length) this.show(index);
  }

  choose(index) {
    this.show(index);
    this.host.remember?.({ error: this.payload.items[index].name });
  }

  show(index) {
    const { items, offset, total, kinds } = this.payload;
    const { scene, link } = items[index];
    this.index = index;
    this.lines.forEach((line, i) => line.setAttribute("aria-pressed", i === index));
    this.count.replaceChildren(...placeOf(scene.cards[0], offset + index, total));
    const action = link && el("a.action", { href: link }, "Open in the document");
    const edit = link && this.host.editLink?.(scene.cards[0], scene.key, link);
    const excerpt = new ExcerptView({ scene, kinds }, this.host, [edit, action]);
    this.stage.replaceChildren(excerpt.node);
    excerpt.revealError();

    const frame = this.scroller.getBoundingClientRect();
    const line = this.lines[index].getBoundingClientRect();
    const [above, below] = [line.top - frame.top - 40, line.bottom - frame.bottom + 40];
    this.scroller.scrollTop += above < 0 ? above : Math.max(0, below);
    this.host.chose?.(scene.cards[0]);
  }

  step(step) {
    if (this.lines[this.index + step]) this.choose(this.index + step);
    else this.turnTo(step > 0 ? this.payload.after : this.payload.before);
  }

  /** After a judgement: past the lines that are the same mistake, and so were judged with it. */
  moveOn() {
    const mistakes = this.payload.items.map((item) => item.scene.cards[0].mistake);
    let step = 1;
    while (mistakes[this.index + step] === mistakes[this.index]) step++;
    this.step(step);
  }

  turnTo(name) {
    if (name) this.host.remember?.({ error: name }, true);
  }

  onKey(key) {
    if (key !== "j" && key !== "k") return false;
    this.step(key === "j" ? 1 : -1);
    return true;
  }
}
