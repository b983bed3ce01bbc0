// A document's payload (see lineup.py and places.py), indexed for drawing.

import { floorIndex } from "./virtual-list.js";

const PIECES = ["conflated_entities", "divided_entity"];

export class Scene {
  constructor(payload, kinds) {
    Object.assign(this, payload);
    this.kinds = kinds;
    this.rows = payload.rows.map(([sentence, start, words, speaker, cutBefore, cutAfter]) => {
      return { sentence, start, end: start + words.length - 1, words, speaker, cutBefore, cutAfter };
    });
    this.starts = this.rows.map((row) => row.start);
    this.columns = payload.columns.map((column, index) => this.indexColumn(column, index));
    this.cards.forEach((card) => this.attach(card));
    this.noun = this.hasGold ? "error" : "difference";
  }

  indexColumn(column, index) {
    const byRow = this.rows.map(() => []);
    const bySpan = new Map();
    const byEntity = new Map();
    const mentions = column.mentions.map(([start, end, entity, state, more]) => {
      const mention = { start, end, entity, state, ...more, column: index, cards: [] };
      for (const row of this.rowsOf([[start, end]])) byRow[row].push(mention);
      bySpan.set(keyOf(mention), mention);
      if (!byEntity.has(entity)) byEntity.set(entity, []);
      byEntity.get(entity).push(mention);
      return mention;
    });
    return { ...column, changed: new Set(column.changed), mentions, byRow, bySpan, byEntity };
  }

  attach(card) {
    for (const place of card.spans) {
      for (const column of card.columns) {
        this.columns[column].bySpan.get(keyAt(place))?.cards.push(card);
      }
    }
  }

  rowOf(word) {
    return floorIndex(this.starts, Math.round(word));
  }

  /** The rows that some spans touch. An excerpt lacks most rows. */
  rowsOf(spans) {
    const rows = new Set();
    for (const place of spans) {
      const [start, end] = [Math.round(place[0]), Math.round(place[1])];
      for (let row = this.rowOf(start); this.rows[row]?.start <= end; row++) {
        if (this.rows[row].end >= start) rows.add(row);
      }
    }
    return rows;
  }

  /** The mentions that a column really has, without its ghosts. */
  mentionsOf(column, entity) {
    return (column.byEntity.get(entity) ?? []).filter((mention) => mention.state !== "ghost");
  }

  /** The reference's entity for this mention, if it has it. */
  expected(mention) {
    return this.columns[0].bySpan.get(keyOf(mention))?.entity;
  }

  /** An anchor and its piece have no error of their own: it is counted at the other piece. */
  cardsOf(mention) {
    if (mention.cards.length || !mention.state) return mention.cards;
    const involved = [mention.entity, this.expected(mention) ?? mention.entity];
    const related = this.cards.filter((card) => {
      const piece = card.kinds.some((kind) => PIECES.includes(kind));
      const here = card.columns.includes(mention.column);
      return piece && here && involved.every((entity) => card.entities.includes(entity));
    });
    return related.sort((a, b) => b.spans.length - a.spans.length).slice(0, 1);
  }

  /** By `ID@RUN`, or by the id alone. */
  findCard(name) {
    if (!name) return null;
    const names = (card, id) => [id, ...(card.runs ?? []).map((run) => `${id}@${run}`)];
    return this.cards.find((card) => card.ids.some((id) => names(card, id).includes(name))) ?? null;
  }

  findEntity(label) {
    return Object.keys(this.entities).find((id) => id === label) ?? null;
  }
}

export function keyOf({ start, end, id }) {
  return id ?? `${start}-${end}`;
}

/** Of the mention at one of a card's places. */
export function keyAt([start, end, id]) {
  return keyOf({ start, end, id });
}

export function cardName(card) {
  return card.runs ? `${card.ids[0]}@${card.runs[0]}` : card.ids[0];
}
