// The entity view: what each system made of each gold entity (see fates.py).

import { el } from "./dom.js";
import { entityColour, entityTag } from "./marks.js";
import { drawHead } from "./rows.js";
import { VirtualList } from "./virtual-list.js";
import { counted, figure, typeset } from "./wording.js";

const MOST_LINES = 7;

export class EntityPane {
  constructor(scene, { onPick, onFind }) {
    Object.assign(this, { scene, onPick });
    const longest = (fate) => Math.max(fate.size, ...fate.outcomes.map((o) => total(o?.pieces ?? [])));
    this.unit = 1 / scene.fates.reduce((most, fate) => Math.max(most, longest(fate)), 1);
    this.opened = new Set();
    const scroller = el("div.scroller", { tabindex: 0, role: "group", "aria-label": "Entities" });
    const empty = el("p.empty", {}, "This document has no entities.");
    this.search = el("input", {
      type: "search",
      placeholder: "Find an entity",
      "aria-label": "Find an entity by its words or its number",
      oninput: () => onFind(this.search.value),
      onkeydown: (event) => event.stopPropagation(),
    });
    this.count = el("span.note", { "aria-live": "polite" });
    const parts = scene.fates.length ? scroller : empty;
    const finder = scene.fates.length > 0 && el("div.finder", {}, this.search, this.count);
    this.node = el("div.entities", {}, finder, drawHead(scene), parts);
    this.list = new VirtualList(scroller, { draw: (fate) => this.draw(fate), estimate: () => 96 });
  }

  /** Lists the entities with this number, or with these letters in a mention, in any column. */
  show(find) {
    if (find === this.find) return this.list.update();
    this.find = this.search.value = find;
    const [wanted, number] = [bare(find), find.trim()];
    const found = this.scene.fates.filter((fate) => {
      if (this.numbersOf(fate).includes(number)) return true;
      return !/^\+\d+$/.test(number) && fate.texts.some((text) => bare(text).includes(wanted));
    });
    const all = counted(this.scene.fates.length, "entity", "entities");
    this.count.textContent = wanted ? `${figure(found.length)} of ${all}` : all;
    this.list.setItems(found);
  }

  /** Its own, and those of the systems' entities that hold its mentions and have no counterpart. */
  numbersOf(fate) {
    const theirs = fate.outcomes.flatMap((outcome, index) => {
      const { numbers } = this.scene.columns[index + 1];
      return outcome ? [fate, ...outcome.pieces].map(({ entity }) => numbers[entity]) : [];
    });
    return fate.size ? [fate.entity, ...theirs] : theirs;
  }

  draw(fate) {
    const entity = this.scene.entities[fate.entity];
    const open = el(
      "button.link",
      { type: "button", title: "Show it in the text", onclick: () => this.onPick(fate.entity) },
      el("bdi", {}, typeset(entity.name)),
    );
    const note = fate.size ? counted(fate.size, "mention") : `not in ${this.scene.reference}`;
    const own = { entity: fate.entity, count: fate.size, role: "held" };
    const first = el(
      "div.cell",
      {},
      el("div.verdict", {}, open, el("span.note", {}, note)),
      fate.size > 0 && [this.drawBar([own]), el("div.piece", {}, drawWords(fate.words, fate.size))],
    );
    const gutter = el("div.gutter", {}, entityTag(entity));
    const outcomes = fate.outcomes.map((outcome, index) => this.drawOutcome(fate, outcome, this.scene.columns[index + 1]));
    return el("div.row.fate", {}, gutter, first, outcomes);
  }

  drawOutcome(fate, outcome, column) {
    if (!outcome) return el("div.cell");
    const { verdict, whole, pieces } = outcome;
    const cut = pieces.length > MOST_LINES && !this.opened.has(fate);
    const listed = cut ? pieces.slice(0, MOST_LINES - 1) : pieces;
    const lines = whole ? [] : listed.map((piece) => this.drawPiece(piece, column));
    const unlisted = whole ? 0 : pieces.length - lines.length;
    const onclick = () => {
      this.opened.add(fate);
      this.list.redraw(this.list.items.indexOf(fate));
    };
    const more = `and ${counted(unlisted, "more piece")}`;
    return el(
      "div.cell",
      {},
      el(whole ? "div.verdict.whole" : "div.verdict", {}, verdict, !fate.size && entityTag(this.scene.entities[fate.entity], column)),
      this.drawBar(pieces),
      lines,
      unlisted > 0 && el("button.piece.link.more", { type: "button", onclick }, more),
    );
  }

  drawBar(pieces) {
    const parts = pieces.map((piece) => {
      return el(`span.part.${piece.role}`, { "--count": piece.count, ...this.colour(piece) });
    });
    return el("div.bar", { "--share": total(pieces) * this.unit, "aria-hidden": "true" }, parts);
  }

  drawPiece(piece, column) {
    const entity = this.scene.entities[piece.entity];
    const count = figure(piece.count);
    const [missed, extra] = this.scene.hasGold ? ["missed", "extra"] : ["absent", "new"];
    const lead = {
      held: () => [`${count} in`, entityTag(entity, column)],
      missed: () => [`${count} ${missed}`],
      added: () => (entity ? [`${count} from`, entityTag(entity)] : [`${count} ${extra}`]),
    }[piece.role]();
    return el("div.piece", {}, el("span.lead", {}, lead), drawWords(piece.words, piece.count));
  }

  colour(piece) {
    const entity = this.scene.entities[piece.entity];
    return { "--entity": entity ? entityColour(entity) : "var(--unaligned)" };
  }
}

/** Without case, spaces or punctuation, so that "Dr Lind" finds "Dr. Lind". */
function bare(text) {
  return text.replace(/[\s\p{P}`]/gu, "").toLowerCase();
}

function total(pieces) {
  return pieces.reduce((sum, piece) => sum + piece.count, 0);
}

/** The commonest wordings of so many mentions. */
function drawWords(words, mentions) {
  const nodes = words.flatMap(([text, count], i) => [
    i > 0 && ", ",
    el("bdi", {}, typeset(text)),
    count > 1 && el("small", {}, `×${figure(count)}`),
  ]);
  const shown = words.reduce((sum, [, count]) => sum + count, 0);
  return el("span.words", {}, nodes, shown < mentions && ", …");
}
