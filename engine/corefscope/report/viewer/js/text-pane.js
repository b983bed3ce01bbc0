// The text: a row per sentence and a column per clustering, in one scroll.

import { el } from "./dom.js";
import { firstRowOf, foldRows, isFold, lastRowOf } from "./folding.js";
import { drawFold, drawHead, drawRow, lightOnPointing } from "./rows.js";
import { Ruler } from "./ruler.js";
import { keyOf } from "./scene.js";
import { mentionOfBox } from "./sentence.js";
import { VirtualList, floorIndex } from "./virtual-list.js";
import { counted } from "./wording.js";

export class TextPane {
  constructor(scene, { onPick, onPickCard, onPoint }) {
    Object.assign(this, { scene, onPick });
    this.opened = new Set();
    const onRuler = { onJump: (row) => this.jump(row), onPick: onPickCard };
    this.rulers = scene.columns.map((column) => new Ruler(scene, column, onRuler));
    this.scroller = el("div.scroller", {
      tabindex: 0,
      role: "group",
      "aria-label": "The text. Left and right arrows move through its mentions.",
      onclick: (event) => this.pick(event.target),
      onkeydown: (event) => this.onKey(event),
    });
    const head = drawHead(scene, (_, index) => this.rulers[index].node);
    this.node = el("div.text", {}, head, this.scroller);
    this.list = new VirtualList(this.scroller, {
      draw: (item, index) => this.draw(item, index),
      estimate: (item, width) => this.estimate(item, width),
      onDrawn: () => this.showWindow(),
    });
    lightOnPointing(this.scroller, (box) => {
      const mention = mentionOfBox.get(box);
      this.showEntities(mention ? [mention.entity] : this.look.lit);
      onPoint(mention);
      return mention?.entity;
    });
  }

  /** `kept` are the rows that stay unfolded, or null for all. `target` is a row to bring in view. */
  show(look, kept, target) {
    const [index, offset] = this.list.position();
    const top = firstRowOf(this.list.items[index] ?? 0);
    if (look.kinds !== this.look?.kinds) {
      const cards = this.scene.cards.filter(look.wanted);
      this.rulers.forEach((ruler, i) => {
        ruler.showCards(cards.filter((one) => one.columns.includes(i)));
      });
    }
    Object.assign(this, { look, kept });
    this.opened.clear();
    this.showEntities(look.lit);
    const focused = mentionOfBox.get(this.scroller.querySelector(".mention:focus"));
    if (this.scroller.matches(":focus-within")) this.scroller.focus({ preventScroll: true });
    if (target === null) this.layOut(top, offset);
    else this.bringInView(target);
    if (focused) this.boxOf(focused)?.focus({ preventScroll: true });
    this.shownFrom = this.inView()?.[0];
  }

  bringInView(row) {
    this.layOut(0, 0);
    const index = this.itemOf(row);
    const room = this.scroller.clientHeight;
    if (!room || this.list.offsetOf(index + 1) > room) this.list.settle(index, room / 3);
    this.list.reveal(index);
  }

  layOut(row, offset) {
    const kept = (i) => this.kept === null || this.kept.has(i) || this.opened.has(i);
    const items = foldRows(this.scene.rows.length, kept, this.look.lit ? 1 : 2);
    this.firstRows = items.map(firstRowOf);
    this.list.setItems(items, this.itemOf(row), offset);
  }

  itemOf(row) {
    return floorIndex(this.firstRows, row);
  }

  draw(item, index) {
    if (!isFold(item)) return drawRow(this.scene, item, this.look);
    const { rows } = this.scene;
    const sentences = rows[item.last].sentence - rows[item.first].sentence + 1;
    return drawFold(sentences, this.remarkOn(item), () => {
      this.scroller.focus({ preventScroll: true });
      this.unfold(item, item.first, this.list.offsetOf(index));
    });
  }

  remarkOn({ first, last }) {
    const { scene, look } = this;
    if (!look.lit) return ` without ${look.kinds.length ? "such " : ""}${scene.noun}s`;
    const [start, end] = [scene.rows[first].start, scene.rows[last].end];
    let hidden = 0;
    for (const entity of look.lit) {
      for (const mention of scene.columns[0].byEntity.get(entity) ?? []) {
        hidden += start <= mention.start && mention.start <= end;
      }
    }
    const whose = look.lit.size > 1 ? "these entities" : "this entity";
    return hidden ? `, with ${counted(hidden, "more mention")} of ${whose}` : "";
  }

  unfold({ first, last }, row, offset) {
    for (let i = first; i <= last; i++) this.opened.add(i);
    this.layOut(row, offset);
  }

  jump(row) {
    const item = this.list.items[this.itemOf(row)];
    if (isFold(item)) this.unfold(item, row, 0);
    else this.list.settle(this.itemOf(row), 0);
  }

  estimate(item, width) {
    if (isFold(item)) return 27;
    const wordsPerLine = Math.max(2, width / this.scene.columns.length / 52);
    return 15 + 29 * Math.ceil(this.scene.rows[item].words.length / wordsPerLine);
  }

  showEntities(entities) {
    for (const ruler of this.rulers) ruler.showEntities(entities ?? []);
  }

  /** The first and the last word on screen, if the text is. */
  inView() {
    const { list, scroller, scene } = this;
    if (!list.items.length || !scroller.clientHeight) return null;
    const first = firstRowOf(list.items[list.indexAt(scroller.scrollTop)]);
    const last = lastRowOf(list.items[list.indexAt(scroller.scrollTop + scroller.clientHeight)]);
    return [scene.rows[first].start, scene.rows[last].end];
  }

  /** As `inView`, if the reader has scrolled since the text was last brought anywhere. */
  scrolledTo() {
    const words = this.inView();
    return words?.[0] === this.shownFrom ? null : words;
  }

  showWindow() {
    const words = this.inView();
    if (words) for (const ruler of this.rulers) ruler.showWindow(...words);
  }

  pick(target) {
    const mention = mentionOfBox.get(target.closest(".mention, .badge"));
    if (mention) this.onPick(mention);
  }

  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const box = event.target.closest(".mention");
    const sideways = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const upright = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (sideways) this.focusNeighbour(box, sideways);
    else if (box && upright) this.focusMate(mentionOfBox.get(box), upright);
    else if (box && event.key === "Enter") this.pick(box);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  focusNeighbour(box, step) {
    const boxes = [...this.scroller.querySelectorAll(".mention")];
    const { top } = this.scroller.getBoundingClientRect();
    const onScreen = (node) => node.getBoundingClientRect().top >= top;
    (box ? boxes[boxes.indexOf(box) + step] : boxes.find(onScreen))?.focus();
  }

  /** Moves to the same entity's next or previous mention in this column. */
  focusMate(mention, step) {
    const mates = this.scene.columns[mention.column].byEntity.get(mention.entity);
    const mate = mates[mates.indexOf(mention) + step];
    if (!mate) return;
    const row = this.scene.rowOf(mate.start);
    const [index, offset] = this.list.position();
    if (isFold(this.list.items[this.itemOf(row)])) {
      this.unfold({ first: row, last: row }, this.firstRows[index], offset);
    }
    this.list.reveal(this.itemOf(row));
    this.boxOf(mate)?.focus();
  }

  boxOf(mention) {
    const boxes = this.scroller.querySelectorAll(`[data-span="${keyOf(mention)}"]`);
    return [...boxes].find((box) => mentionOfBox.get(box) === mention);
  }
}
