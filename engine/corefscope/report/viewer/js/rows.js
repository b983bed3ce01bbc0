// The rows of the text: column heads, sentences, and the folds between them.

import { el } from "./dom.js";
import { ORACLE_MARK, runLabel, runTag } from "./marks.js";
import { drawSentence } from "./sentence.js";
import { counted, figure } from "./wording.js";

export function drawHead(scene, extra = () => null) {
  const cells = scene.columns.map((column, index) => {
    // A long name is cut short, and its mark as an oracle must outlast that.
    const title = el(
      "div.title",
      {},
      column.letter && runTag(column),
      el("bdi.name", { title: runLabel(column) }, column.name),
      column.oracle && el("b", {}, ORACLE_MARK),
      el("span.note", {}, column.note),
    );
    return el("div.cell", {}, title, extra(column, index));
  });
  return el("div.row.head", {}, el("div.gutter"), cells);
}

/** What each language model wrote, before it was aligned. */
export function drawAnswers(scene) {
  const cells = scene.columns.filter((column) => column.answer).map((column) => {
    const title = el("div.title", {}, runTag(column), el("bdi.name", {}, runLabel(column)));
    return el("div.cell", {}, title, el("pre", {}, column.answer));
  });
  const attributes = { tabindex: 0, role: "group", "aria-label": "Raw answers" };
  return el("div.answers", {}, el("div.scroller", attributes, el("div.row", {}, cells)));
}

export function drawRow(scene, index, look) {
  const { sentence, speaker } = scene.rows[index];
  const previous = scene.rows[index - 1];
  const cells = scene.columns.map((column) => drawSentence(scene, index, column, look));
  const turn = speaker && speaker !== previous?.speaker;
  return el(
    look.lit ? "div.row.sentence.focused" : "div.row.sentence",
    { "data-sentence": sentence },
    turn && el("div.speaker", {}, el("bdi", {}, speaker)),
    el("div.gutter", {}, sentence === previous?.sentence ? "" : figure(sentence)),
    cells,
  );
}

/** A button if it can be opened. */
export function drawFold(sentences, remark, onOpen) {
  const label = el("span", {}, counted(sentences, "sentence"), remark);
  if (!onOpen) return el("div.fold", {}, label);
  return el("button.fold", { type: "button", title: "Show them", onclick: onOpen }, label);
}

/** Lights the entity under the pointer or the focus in every column. `onPoint` gets its box. */
export function lightOnPointing(container, onPoint) {
  let current = null;
  const point = (target) => {
    const box = target?.closest(".mention, .badge") ?? null;
    if (box === current) return;
    current = box;
    const entity = onPoint(box);
    for (const node of container.querySelectorAll(".mention")) {
      node.classList.toggle("lit", node.dataset.entity === entity);
    }
  };
  container.addEventListener("pointerover", (event) => point(event.target));
  container.addEventListener("focusin", (event) => point(event.target));
  container.addEventListener("pointerleave", () => point(null));
  container.addEventListener("focusout", () => point(null));
}
