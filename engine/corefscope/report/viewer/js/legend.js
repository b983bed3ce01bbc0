// The line under the text: a key to the drawing, or the facts of the mention being pointed at.

import { el } from "./dom.js";
import { cardTitle, entityTag } from "./marks.js";
import { counted, figure, quoting, typeset } from "./wording.js";

const UNCOUNTED = {
  ghost: ". Missed, but an entity's anchor is never counted as a missing mention.",
  unmatched: ". Not in the gold, but an entity's anchor is never counted as an extra mention.",
};

export function textKey(scene) {
  const sample = (classes, text, label, hue = "var(--hue-0)") => {
    const number = el("span.number", { "data-text": label });
    return el(`span.sample${classes}`, { "--entity": hue }, text, number);
  };
  if (scene.columns.length === 1) {
    return [el("span", {}, sample("", "mention", "1"), " same number, same entity")];
  }
  const [agrees, differs, absent] = scene.hasGold
    ? ["correct", "error", "missed"]
    : ["shared", "differs", "absent"];
  return [
    el("span", {}, sample("", agrees, "1"), " same number, same entity"),
    sample(".flagged", differs, "1"),
    sample(".ghost", absent, "1"),
    el(
      "span",
      {},
      sample("", "entity", "+1", "var(--unaligned)"),
      ` with no counterpart in ${scene.reference}${scene.columns.length > 2 ? ", numbered within its run" : ""}`,
    ),
    scene.columns.some((column) => column.changed.size) && el("span.changed", {}, "changed word"),
  ].filter(Boolean);
}

export function entityKey(scene) {
  const part = (role, text) => {
    return el("span", {}, el(`span.part.${role}`, { "--entity": "var(--hue-0)" }), text);
  };
  if (scene.columns.length === 1) return ["Largest entity first. Click one to read its sentences."];
  return [
    part("held", "its mentions, coloured by the entity that holds them"),
    part("missed", scene.hasGold ? "missed" : "absent"),
    part("added", "other mentions merged in"),
    el("span", {}, "Lengths count mentions"),
  ];
}

export function describeMention(scene, mention) {
  const entity = scene.entities[mention.entity];
  const sizes = scene.columns.map((column, i) => {
    const size = scene.mentionsOf(column, mention.entity).length;
    const where = scene.columns.length > 1 ? ` in ${column.letter || "the gold"}` : "";
    return (i ? figure(size) : counted(size, "mention")) + where;
  });
  const [card] = scene.cardsOf(mention);
  const detail = card
    ? [el("b", {}, `${cardTitle(card, scene.kinds)}. `), ...quoting(card.text)]
    : [sizes.join(", "), scene.hasGold && UNCOUNTED[mention.state]];
  const name = el("b", {}, el("bdi", {}, typeset(entity.name)));
  return [el("span.about", {}, entityTag(entity, scene.columns[mention.column]), !card && name, el("span", {}, detail))];
}
