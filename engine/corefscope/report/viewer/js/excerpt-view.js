// One error with only its sentences, beside the gold.

import { el } from "./dom.js";
import { textKey } from "./legend.js";
import { badge, cardText, cardTitle } from "./marks.js";
import { drawFold, drawHead, drawRow, lightOnPointing } from "./rows.js";
import { Scene, keyAt, keyOf } from "./scene.js";
import { lookAt, mentionOfBox } from "./sentence.js";
import { WeighedPane } from "./weighed.js";
import { counted } from "./wording.js";

export class ExcerptView {
  /** `actions` are controls for the corner of the heading. */
  constructor(payload, _host, actions = []) {
    const scene = new Scene(payload.scene, payload.kinds);
    const [card] = scene.cards;
    this.card = card;
    const look = lookAt({ card });
    const rows = scene.rows.flatMap((row, index) => {
      const skipped = index ? row.sentence - scene.rows[index - 1].sentence - 1 : 0;
      return [skipped > 0 && drawFold(skipped, ""), drawRow(scene, index, look)];
    });
    const unseen = card.spans.filter((span) => !scene.rowsOf([span]).size).length;
    const rest = `and ${counted(unseen, "more mention")} further on`;
    const more = unseen > 0 && el("div.fold", {}, el("span", {}, rest));
    const attributes = { tabindex: 0, role: "group", "aria-label": "Its sentences" };
    this.scroller = el("div.scroller", attributes, rows, more);
    lightOnPointing(this.scroller, (box) => mentionOfBox.get(box)?.entity);
    const weighed = new WeighedPane(scene);
    weighed.show(card.weigh && keyAt(card.weigh));
    this.scroller.addEventListener("click", ({ target }) => {
      const mention = mentionOfBox.get(target.closest(".mention"));
      if (mention && weighed.has(keyOf(mention))) weighed.show(keyOf(mention));
    });

    const heading = el(
      "div.card-head",
      {},
      badge(card.kinds),
      el("b", {}, cardTitle(card, scene.kinds)),
      el("bdi.note", {}, scene.key),
      actions,
    );
    const story = el("div.story", {}, heading, cardText(card, scene.kinds, true));
    const text = el("div.text", {}, drawHead(scene), this.scroller);
    const foot = el("div.foot", {}, el("div.legend", {}, textKey(scene)));
    this.node = el("div.sheet.excerpt", { "--columns": scene.columns.length }, story, text, weighed.node, foot);
  }

  /** Scrolls its own box, and never the page, until the error is in it. */
  revealError() {
    const find = (selector) => this.scroller.querySelector(selector);
    const box = find(`.chosen[data-span="${keyAt(this.card.spans[0])}"]`) ?? find(".pointed");
    if (!box) return;
    const frame = this.scroller.getBoundingClientRect();
    const { bottom } = box.getBoundingClientRect();
    if (bottom > frame.bottom) this.scroller.scrollTop += bottom - frame.top - frame.height * 0.6;
  }
}
