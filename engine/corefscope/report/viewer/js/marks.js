// The small signs that every part of the view shares. Shape and text carry what colour does.

import { el, svg } from "./dom.js";
import { quoting } from "./wording.js";

const RING = "M6 1.2a4.8 4.8 0 1 0 0 9.6a4.8 4.8 0 1 0 0-9.6";
const ICONS = {
  span_error: "M4 2H2v8h2M8 2h2v8H8",
  conflated_entities: "M1.5 2.5C5 2.5 4.5 6 7 6h3.5M1.5 9.5C5 9.5 4.5 6 7 6",
  divided_entity: "M10.5 2.5C7 2.5 7.5 6 5 6H1.5M10.5 9.5C7 9.5 7.5 6 5 6",
  extra_mention: "M6 2.2v7.6M2.2 6h7.6",
  extra_entity: `${RING}M6 4v4M4 6h4`,
  missing_mention: "M2.2 6h7.6",
  missing_entity: `${RING}M4 6h4`,
  linked_differently: "M1.5 3C6 3 6 9 10.5 9M1.5 9C6 9 6 3 10.5 3",
  only_first: "M2.2 6h7.6",
  only_second: "M6 2.2v7.6M2.2 6h7.6",
  passage: "M6 4a2 2 0 1 0 0 4a2 2 0 1 0 0-4",
};

export function icon(kind) {
  const attributes = { class: "icon", viewBox: "0 0 12 12", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[kind] }));
}

export function kindColour(kind) {
  return `var(--cs-${kind.replaceAll("_", "-")})`;
}

export function entityColour(entity) {
  return entity.hue < 0 ? "var(--unaligned)" : `var(--hue-${entity.hue})`;
}

/** A pill with a coloured part per kind, spelled out where `kinds` gives the words. */
export function badge(cardKinds, kinds) {
  const parts = cardKinds.map((kind) => {
    const attributes = { "--kind": kindColour(kind), "data-text": kinds?.[kind].short };
    return el("span", attributes, icon(kind));
  });
  return el("span.badge", { dir: "ltr" }, parts);
}

/** An entity that the reference lacks has a number only within a column, and elsewhere a bare "+". */
export function numberOf({ label }, column) {
  return label.startsWith("+") ? (column?.numbers[label] ?? "+") : label;
}

export function entityTag(entity, column) {
  return el("span.tag", { "--entity": entityColour(entity), dir: "ltr" }, numberOf(entity, column));
}

export function runTag(column) {
  const attributes = { "--run": `var(--cs-run-${column.position})`, title: runLabel(column) };
  return el("span.run-tag", attributes, column.letter);
}

export function cardTitle(card, kinds) {
  if (card.title) return card.title;
  return card.kinds.length > 1 ? "Conflated and divided" : kinds[card.kinds[0]].label;
}

/** What happened, in plain words; `inFull` adds what each term means. */
export function cardText(card, kinds, inFull) {
  const ofKinds = card.kinds.map((kind) => [kinds[kind].label, kinds[kind].definition]);
  const terms = [...ofKinds, ...Object.entries(card.terms ?? {})].filter(([, means]) => means);
  const define = ([term, means]) => el("p.term", {}, el("b", {}, `${term}: `), means);
  return [
    card.text && el("p.says", {}, quoting(card.text)),
    ...(card.faults ?? []).map((fault) => el("p.fault", {}, quoting(fault))),
    ...(inFull ? terms.map(define) : []),
  ].filter(Boolean);
}

export const ORACLE_MARK = " (oracle)";
export const runLabel = (column) => (column.oracle ? column.name + ORACLE_MARK : column.name);
