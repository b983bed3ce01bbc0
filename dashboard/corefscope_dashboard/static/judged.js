// Where the document view meets the tag bar: the chosen error, and the tags that a card shows.

import { el } from "./engine/dom.js";
import { others, own } from "./notes.js";

/** `host` has the view, and `card` is its chosen error. `bar` is the tag bar, if the page has one. */
export const judging = { host: null, card: null, bar: null };

export function offerForJudging(host, card) {
  Object.assign(judging, { host, card: card?.mistake ? card : null });
  judging.bar?.draw();
}

export function judgedNode(mistake) {
  return fillJudged(el("div.judged", { "data-mistake": mistake }));
}

export function fillJudged(node) {
  const { mistake } = node.dataset;
  const only = judging.bar?.data.judge;
  const said = [own(mistake), ...others(mistake).filter(({ judge }) => !only || judge === only)];
  const parts = said.flatMap(({ judge, tags, note }) => {
    const signed = (text) => (judge ? `${judge}: ${text}` : text);
    return [
      ...tags.map((tag) => el(judge ? "bdi.theirs" : "bdi.own", {}, signed(tag))),
      ...(note ? [el("bdi.remark", { title: note }, signed(note))] : []),
    ];
  });
  node.replaceChildren(...parts);
  return node;
}
