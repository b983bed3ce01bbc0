// One sentence of one column, with its mentions boxed.
//
// Boxes nest as elements do. Of two mentions that cross, the later one is cut where the earlier
// ends and goes on in a second box; a mention that leaves the row is cut at its edge. A cut side is
// drawn open.

import { el } from "./dom.js";
import { badge, entityColour } from "./marks.js";
import { keyOf } from "./scene.js";
import { directionOf, gapsBefore, widthOf } from "./wording.js";

const DEEPEST_PADDING = 3;
const LONG = 10; // Words.
const UNBROKEN = 18; // Letters. A mention up to this long stays on one line.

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
    marked: new Set(card?.spans.map(([start, end]) => keyOf({ start, end }))),
  };
}

export function drawSentence(scene, rowIndex, column, look) {
  const row = scene.rows[rowIndex];
  const dir = directionOf(row.words);
  const cell = el("div.cell", { dir }, row.cutBefore && "… ");
  const mentions = column.byRow[rowIndex];
  const starting = Map.groupBy(mentions, (mention) => Math.max(mention.start, row.start));
  const amended = amendedWords(mentions, look);
  const gaps = gapsBefore(row.words);
  const open = [];
  const inside = () => open.at(-1)?.box ?? cell;
  let resuming = [];

  row.words.forEach((word, i) => {
    const offset = row.start + i;
    inside().append(gaps[i]);
    const opening = [...resuming, ...(starting.get(offset) ?? [])].sort((a, b) => b.end - a.end);
    for (const mention of opening) {
      const box = drawBox(scene, mention, look);
      if (mention.start < offset) box.classList.add("open-start");
      inside().append(box);
      open.push({ mention, box, height: 0 });
    }
    inside().append(amended.has(offset) ? el(`span.${amended.get(offset)}`, {}, word) : word);

    resuming = [];
    while (open.some(({ mention }) => Math.min(mention.end, row.end) === offset)) {
      const { mention, box, height } = open.pop();
      box.style.setProperty("--height", Math.min(height, DEEPEST_PADDING));
      if (open.length) open.at(-1).height = Math.max(open.at(-1).height, height + 1);
      if (mention.end > offset) {
        box.classList.add("open-end");
        resuming.push(mention);
      }
      if (widthOf(box.textContent) <= UNBROKEN) box.classList.add("unbroken");
      const number = el("span.number", { "data-text": scene.entities[mention.entity].label });
      const badges = mention.end === offset ? drawBadges(scene, mention, look) : [];
      box.append(number);
      inside().append(...badges);
      // In a stretch that runs against its sentence, the signs must run with the stretch.
      const own = /\p{L}/u.test(word) ? directionOf([word]) : dir;
      if (own !== dir) for (const sign of [number, ...badges]) sign.classList.add(`in-${own}`);
    }
  });
  if (row.cutAfter) cell.append(" …");
  cell.normalize(); // One text node for each run of words lays out much faster.
  return cell;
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
  return card.spans[0][0] === mention.start && card.spans[0][1] === mention.end;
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
    for (let word = Math.min(system[0], gold[0]); word <= Math.max(system[1], gold[1]); word++) {
      if (within(word, system) === within(word, gold)) continue;
      amended.set(word, within(word, system) ? "surplus" : "lacking");
    }
  }
  for (const [start, end] of look.card?.columns.length === 0 ? look.card.spans : []) {
    if (mentions.some((mention) => mention.start === start && mention.end === end)) continue;
    for (let word = start; word <= end; word++) amended.set(word, "pointed");
  }
  return amended;
}
