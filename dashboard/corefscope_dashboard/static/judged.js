// Where the document view meets the tag bar. Comes after dom.js, in both of their scripts.
//
// They are two components, so that saving a tag does not send the document again.

/** `host` has the view, `card` is its chosen error, and `said` holds what is on disk, by mistake. */
const judging = (window.corefscopeJudging ??= { host: null, card: null, bar: null, said: {} });

function offerForJudging(host, card) {
  const changed = judging.card?.mistake !== card?.mistake;
  if (changed) judging.bar?.leave();
  Object.assign(judging, { host, card: card?.mistake ? card : null });
  judging.bar?.draw();
}

function judgedNode(mistake) {
  return fillJudged(el("div.judged", { "data-mistake": mistake }));
}

function fillJudged(node) {
  const parts = (judging.said[node.dataset.mistake] ?? []).flatMap(({ judge, tags, note }) => {
    const signed = (text) => (judge ? `${judge}: ${text}` : text);
    return [
      ...tags.map((tag) => el(judge ? "bdi.theirs" : "bdi.own", {}, signed(tag))),
      ...(note ? [el("bdi.remark", { title: note }, signed(note))] : []),
    ];
  });
  node.replaceChildren(...parts);
  return node;
}

function showJudged(said) {
  judging.said = said;
  judging.host?.parent.querySelectorAll(".judged").forEach(fillJudged);
  judging.host?.view?.measure();
}
