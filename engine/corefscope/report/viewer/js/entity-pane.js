// The entity view: what each system made of each gold entity (see fates.py).

import { el } from "./dom.js";
import { entityColour, entityTag } from "./marks.js";
import { drawHead } from "./rows.js";
import { VirtualList } from "./virtual-list.js";
import { counted, figure, typeset } from "./wording.js";

const MOST_LINES = 7;

export class EntityPane {
  constructor(scene, { onPick }) {
    Object.assign(this, { scene, onPick });
    this.largest = scene.fates.reduce((most, fate) => Math.max(most, fate.size), 1);
    const scroller = el("div.scroller", { tabindex: 0, role: "group", "aria-label": "Entities" });
    const empty = el("p.empty", {}, "This document has no entities.");
    this.node = el("div.entities", {}, drawHead(scene), scene.fates.length ? scroller : empty);
    this.list = new VirtualList(scroller, { draw: (fate) => this.draw(fate), estimate: () => 96 });
    this.list.setItems(scene.fates);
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
    // Lengths compare exactly within a row, and by their square roots between rows.
    const longest = Math.max(fate.size, ...fate.outcomes.map((one) => total(one?.pieces ?? [])));
    const unit = 1 / Math.max(longest, Math.sqrt(longest * this.largest));
    const first = el(
      "div.cell",
      {},
      el("div.verdict", {}, open, el("span.note", {}, note)),
      fate.size > 0 && [this.drawBar([own], unit), el("div.piece", {}, drawWords(fate.words, fate.size))],
    );
    const gutter = el("div.gutter", {}, entityTag(entity));
    const outcomes = fate.outcomes.map((outcome) => this.drawOutcome(outcome, unit));
    return el("div.row.fate", {}, gutter, first, outcomes);
  }

  drawOutcome(outcome, unit) {
    if (!outcome) return el("div.cell");
    const { verdict, whole, pieces } = outcome;
    const listed = pieces.length > MOST_LINES ? pieces.slice(0, MOST_LINES - 1) : pieces;
    const lines = whole ? [] : listed.map((piece) => this.drawPiece(piece));
    const unlisted = whole ? 0 : pieces.length - lines.length;
    return el(
      "div.cell",
      {},
      el(whole ? "div.verdict.whole" : "div.verdict", {}, verdict),
      this.drawBar(pieces, unit),
      lines,
      unlisted > 0 && el("div.piece.note", {}, `and ${counted(unlisted, "more piece")}`),
    );
  }

  drawBar(pieces, unit) {
    const parts = pieces.map((piece) => {
      return el(`span.part.${piece.role}`, { "--count": piece.count, ...this.colour(piece) });
    });
    return el("div.bar", { "--share": total(pieces) * unit, "aria-hidden": "true" }, parts);
  }

  drawPiece(piece) {
    const entity = this.scene.entities[piece.entity];
    const count = figure(piece.count);
    const [missed, extra] = this.scene.hasGold ? ["missed", "extra"] : ["absent", "new"];
    const lead = {
      held: () => [`${count} in`, entityTag(entity)],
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
