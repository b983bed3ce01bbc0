// One sentence of one column, with its mentions boxed.
//
// Boxes nest as elements do. Of two mentions that cross, the later one is cut where the earlier
// ends and goes on in a second box; a mention that leaves the row is cut at its edge. A cut side is
// drawn open, and so is each side of a gap in a mention.

import { el } from "./dom.js";
import { badge, entityColour, numberOf } from "./marks.js";
import { keyAt, keyOf } from "./scene.js";
import { directionOf, gapsBefore, visibly, widthOf } from "./wording.js";

const DEEPEST_PADDING = 3;
const LONG = 10; // Words.
const UNBROKEN = 18; // Letters. A mention up to this long stays on one line.

const FORMS = {
  zero: "A zero: a word that is understood and not written",
  unplaced: "A mention whose words are not in the gold's text",
  changed: "The system changed or skipped this word, or put others beside it",
  unreached: "The system's text stops before this word",
};

/** The mention that each box stands for. */
export const mentionOfBox = new WeakMap();

/** How to draw: around a chosen `card` or `entity`, and with only some `kinds` of error, if any. */
export function lookAt({ card = null, entity = null, kinds = [] }) {
  const wanted = (one) => !kinds.length || one.kinds.some((kind) => kinds.includes(kind));
  return {
    card,
    kinds,
    wanted,
    shows: (one) => (card ? one === card : wanted(one)),
    lit: card ? new Set(card.entities) : entity ? new Set([entity]) : null,
    marked: new Set(card?.spans.map(keyAt)),
  };
}

export function drawSentence(scene, rowIndex, column, look) {
  const row = scene.rows[rowIndex];
  const dir = directionOf(row.words);
  const cell = el("div.cell", { dir, lang: scene.language || null }, row.cutBefore && "… ");
  const mentions = column.byRow[rowIndex];
  const tokens = tokensOf(row, mentions);
  const [first, last] = [tokens[0].at, tokens.at(-1).at];
  const stretches = mentions.flatMap(stretchesOf).filter((s) => s.start <= last && first <= s.end);
  const starting = Map.groupBy(stretches, (stretch) => Math.max(stretch.start, first));
  const edges = new Set(stretches.flatMap(({ start, end }) => [start, end]));
  const amended = amendedWords(mentions, look);
  const gaps = gapsBefore(tokens.map((token) => token.text));
  const open = [];
  const inside = () => open.at(-1)?.box ?? cell;
  let resuming = [];

  tokens.forEach(({ at, text }, i) => {
    inside().append(gaps[i]);
    const opening = [...resuming, ...(starting.get(at) ?? [])].sort((a, b) => b.end - a.end);
    for (const stretch of opening) {
      const box = drawBox(scene, stretch.mention, look);
      if (stretch.mention.start < at) box.classList.add("open-start");
      inside().append(box);
      open.push({ stretch, box, height: 0 });
    }
    // White space is shown where it alone may tell one mention from another.
    const shown = amended.has(at) || edges.has(at) ? visibly(text) : text;
    inside().append(drawToken(shown, at, column, amended.get(at)));

    resuming = [];
    while (open.some(({ stretch }) => Math.min(stretch.end, last) === at)) {
      const { stretch, box, height } = open.pop();
      const { mention } = stretch;
      box.style.setProperty("--height", Math.min(height, DEEPEST_PADDING));
      if (open.length) open.at(-1).height = Math.max(open.at(-1).height, height + 1);
      if (mention.end > at) box.classList.add("open-end");
      if (stretch.end > at) resuming.push(stretch);
      if (widthOf(box.textContent) <= UNBROKEN) box.classList.add("unbroken");
      const number = el("span.number", { "data-text": numberOf(scene.entities[mention.entity], scene.columns[mention.column]) });
      const badges = mention.end === at ? drawBadges(scene, mention, look) : [];
      box.append(number);
      inside().append(...badges);
      // In a stretch that runs against its sentence, the signs must run with the stretch.
      const own = /\p{L}/u.test(text) && Number.isInteger(at) ? directionOf([text]) : dir;
      if (own !== dir) for (const sign of [number, ...badges]) sign.classList.add(`in-${own}`);
    }
  });
  if (row.cutAfter) cell.append(" …");
  cell.normalize(); // One text node for each run of words lays out much faster.
  return cell;
}

/** A row's words, with the signs that stand between them for this column's zeros. */
function tokensOf(row, mentions) {
  const signs = new Map(mentions.map((mention) => mention.sign).filter(Boolean));
  const inRow = ([at]) => row.start <= Math.round(at) && Math.round(at) <= row.end;
  return [...row.words.map((word, i) => [row.start + i, word]), ...[...signs].filter(inRow)]
    .sort(([a], [b]) => a - b)
    .map(([at, text]) => ({ at, text }));
}

/** One for each unbroken part of a mention. */
function stretchesOf(mention) {
  return (mention.parts ?? [[]]).map(([start, end], i, parts) => ({
    mention,
    start: i === 0 ? mention.start : start,
    end: i === parts.length - 1 ? mention.end : end,
  }));
}

function drawToken(text, at, column, amendment) {
  const form = Number.isInteger(at) ? formOf(at, column) : text === "?" ? "unplaced" : "zero";
  if (!form) return amendment ? el(`span.${amendment}`, {}, text) : text;
  return el(["span", form, amendment].filter(Boolean).join("."), { title: FORMS[form] }, text);
}

function formOf(word, column) {
  if (word >= (column.stopsAt ?? Infinity)) return "unreached";
  return column.changed.has(word) ? "changed" : null;
}

function drawBox(scene, mention, look) {
  const entity = scene.entities[mention.entity];
  const box = el("span.mention", {
    "--entity": entityColour(entity),
    "data-entity": mention.entity,
    "data-span": keyOf(mention),
    tabindex: -1,
  });
  const { card, lit } = look;
  const chosen = card !== null && isChosen(mention, card);
  const dimmed = lit !== null && !lit.has(mention.entity) && !look.marked.has(keyOf(mention));
  // Among lit mentions, a wrong one must not look right because another error is the chosen one.
  const astray = mention.state !== "" && (lit !== null || !look.kinds.length);
  const flagged = astray || badged(mention, look).length > 0;
  box.classList.toggle("long", mention.end - mention.start >= LONG);
  if (mention.state) box.classList.add(mention.state);
  box.classList.toggle("flagged", flagged && !dimmed);
  box.classList.toggle("chosen", chosen);
  box.classList.toggle("dimmed", dimmed && !chosen);
  // Left bare beside the gold's lit mention, it would look missed.
  if (dimmed) box.classList.toggle("elsewhere", lit.has(scene.expected(mention)));
  mentionOfBox.set(box, mention);
  return box;
}

/** A passage belongs to no column, and its first mention is marked in each. */
function isChosen(mention, card) {
  return card.columns.length ? mention.cards.includes(card) : begins(card, mention);
}

function begins(card, mention) {
  return keyAt(card.spans[0]) === keyOf(mention);
}

/**
 * A piece can be most of an entity, cut off from a stray anchor. It then has the gold's colour, and
 * only its first mention is loud.
 */
function badged(mention, look) {
  const loud = (card) => mention.state !== "" || card === look.card || begins(card, mention);
  return mention.cards.filter((card) => look.shows(card) && loud(card));
}

/** An error is spelled out at its first mention, and is only a sign at the others. */
function drawBadges(scene, mention, look) {
  return badged(mention, look).map((card) => {
    const node = badge(card.kinds, begins(card, mention) ? scene.kinds : null);
    mentionOfBox.set(node, { ...mention, cards: [card] });
    return el("span.tied", {}, node);
  });
}

/** The words that a span error has too many or too few, and a passage's words that no box holds. */
function amendedWords(mentions, look) {
  const amended = new Map();
  const within = (word, [start, end]) => start <= word && word <= end;
  for (const card of mentions.flatMap((mention) => mention.cards)) {
    if (!card.goldSpan || !look.shows(card)) continue;
    const [system, gold] = [card.spans[0], card.goldSpan];
    for (let word = Math.ceil(Math.min(system[0], gold[0])); word <= Math.max(system[1], gold[1]); word++) {
      if (within(word, system) === within(word, gold)) continue;
      amended.set(word, within(word, system) ? "surplus" : "lacking");
    }
  }
  for (const [start, end] of look.card?.columns.length === 0 ? look.card.spans : []) {
    if (mentions.some((mention) => mention.start === start && mention.end === end)) continue;
    for (let word = Math.ceil(start); word <= end; word++) amended.set(word, "pointed");
  }
  return amended;
}
