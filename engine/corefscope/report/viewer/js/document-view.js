// The whole document: holds what is chosen, and keeps the panes in step with it.

import { CardPane } from "./card-pane.js";
import { el } from "./dom.js";
import { EntityPane } from "./entity-pane.js";
import { describeMention, entityKey, textKey } from "./legend.js";
import { drawAnswers } from "./rows.js";
import { Scene, cardName, keyAt, keyOf } from "./scene.js";
import { lookAt } from "./sentence.js";
import { TextPane } from "./text-pane.js";
import { Toolbar, tabsOf } from "./toolbar.js";
import { WeighedPane } from "./weighed.js";

export class DocumentView {
  constructor(payload, host) {
    const scene = new Scene(payload.scene, payload.kinds);
    Object.assign(this, { scene, host });
    this.toolbar = new Toolbar(scene, (patch) => this.change(patch), host.keys ?? []);
    this.text = new TextPane(scene, {
      onPick: (mention) => this.pickMention(mention),
      onPickCard: (card) => this.choose(card),
      onPoint: (mention) => this.explain(mention),
    });
    this.cards = new CardPane(scene, {
      onPick: (card) => this.choose(card === this.state.card ? null : card),
      onStep: (step) => this.step(step),
      judged: (card) => host.judged?.(card),
      editLink: (card) => host.editLink?.(card, scene.key),
    });
    this.entities = new EntityPane(scene, {
      onPick: (entity) => {
        this.change({ entity, card: null, tab: "" });
        this.text.scroller.focus({ preventScroll: true });
      },
      onFind: (find) => this.change({ find }),
    });
    this.weighed = new WeighedPane(scene);
    this.answers = drawAnswers(scene);
    this.legend = el("div.legend");
    this.spoken = el("span.spoken", { "aria-live": "polite" });
    const onclick = () => this.change({ card: null, entity: null });
    this.release = el("button.step", { type: "button", onclick }, el("kbd", {}, "Esc"), "Show all");
    const foot = el("div.foot", {}, this.legend, this.spoken, this.release);
    const sheet = el("div.sheet", {}, this.text.node, this.weighed.node, this.entities.node, this.answers, foot);
    const panes = el("div.panes", {}, sheet, scene.columns.length > 1 && this.cards.node);
    const [first, second] = scene.columns.map((column) => `var(--cs-run-${column.position})`);
    const looks = { "--columns": scene.columns.length, "--cs-only-first": first, "--cs-only-second": second };
    this.node = el("div.document", looks, this.toolbar.node, panes);
  }

  /** Takes its state from an address: `{error, entity, mention, show, tab, fold, find}`, each a string or absent. */
  restore(address) {
    const { scene } = this;
    const card = scene.findCard(address.error);
    const show = (address.show ?? "").split(",").filter((kind) => Object.hasOwn(scene.kinds, kind));
    const hidesCard = card && !card.kinds.some((kind) => show.includes(kind));
    const state = {
      card,
      entity: card ? null : scene.findEntity(address.entity),
      mention: this.weighed.has(address.mention) ? address.mention : "",
      show: hidesCard ? [] : show,
      tab: tabsOf(scene).some(([tab]) => tab === address.tab) ? address.tab : "",
      find: address.find ?? "",
      fold: address.fold !== "no",
    };
    const same = JSON.stringify(addressOf(state)) === JSON.stringify(addressOf(this.state));
    if (!same) this.show(state);
  }

  change(patch) {
    const choosesAnother = "card" in patch || "entity" in patch;
    this.show({ ...this.state, ...(choosesAnother && { mention: "" }), ...patch });
    this.host.remember?.(addressOf(this.state));
  }

  show(state) {
    const { scene } = this;
    const { card, entity, show } = state;
    const look = lookAt({ card, entity, kinds: show });
    const refiltered = show !== this.state?.show;
    if (refiltered) this.listed = scene.cards.filter(look.wanted);
    this.state = state;
    if (card) this.place = { card, word: card.spans[0][0] };

    const { lit } = look;
    const spans = card
      ? [...card.spans, ...card.context]
      : entity
        ? scene.columns.flatMap((column) => column.byEntity.get(entity) ?? []).map(spanOf)
        : this.listed.flatMap((one) => one.spans);
    const kept = state.fold && spans.length ? scene.rowsOf(spans) : null;
    const target = lit && spans.length ? scene.rowOf(spans[0][0]) : refiltered ? 0 : null;

    this.toolbar.show(state);
    this.text.node.hidden = state.tab !== "";
    this.entities.node.hidden = state.tab !== "entities";
    this.answers.hidden = state.tab !== "answer";
    this.cards.node.hidden = this.text.node.hidden;
    this.release.hidden = !lit || this.text.node.hidden;
    this.weighed.show(state.tab ? "" : state.mention || (card?.weigh && keyAt(card.weigh)));
    this.cards.show(this.listed, card);
    this.text.show(look, kept, target);
    this.entities.show(state.find);
    this.explain(null);
    this.host.chose?.(card);
  }

  choose(card) {
    this.change({ card, entity: null, tab: "" });
  }

  /** A reader who has scrolled away from their place goes on from what is in view. */
  step(step) {
    const [first, last] = this.text.scrolledTo() ?? [];
    const word = this.place?.word;
    if (first === undefined || (first <= word && word <= last)) return this.stepFromPlace(step);
    const start = (card) => card.spans[0][0];
    const next = step > 0 ? this.listed.find((card) => start(card) >= first) : this.listed.findLast((card) => start(card) <= last);
    if (next) this.choose(next);
  }

  stepFromPlace(step) {
    const { listed } = this;
    const index = listed.indexOf(this.state.card);
    const next = index < 0 ? this.nearPlace(step) : listed[index + step];
    if (next) this.choose(next);
  }

  /** With no card chosen, as after a filter or Esc, stepping goes on from where the reader was. */
  nearPlace(step) {
    const listed = step > 0 ? this.listed : this.listed.toReversed();
    const { card, word } = this.place ?? {};
    const order = new Map(this.scene.cards.map((one, index) => [one, index]));
    const offset = (one) => (card ? order.get(one) - order.get(card) : one.spans[0][0] - word);
    if (!this.place) return listed[0];
    return listed.find((one) => offset(one) * step > 0) ?? listed.at(-1);
  }

  /** `place` is where the reader was in this document, as it was drawn with other runs or settings. */
  resume({ card, word }) {
    this.place = { card: card && this.scene.findCard(cardName(card)), word };
  }

  /** After a judgement. */
  moveOn() {
    this.stepFromPlace(1);
  }

  /** Some cards' heights have changed. */
  measure() {
    this.cards.list.update();
  }

  /** A click goes through a mention's errors, then to its entity, then lets go. */
  pickMention(mention) {
    const { card, entity } = this.state;
    this.place = { word: mention.start };
    const cards = this.scene.cardsOf(mention).filter((one) => this.listed.includes(one));
    const next = cards[cards.indexOf(card) + 1];
    const key = this.weighed.has(keyOf(mention)) ? keyOf(mention) : "";
    if (entity === mention.entity && key === this.state.mention && !next) this.change({ entity: null });
    else if (next) this.change({ card: next, entity: null, mention: key });
    else this.change({ card: null, entity: mention.entity, mention: key });
  }

  explain(mention) {
    const key = { entities: entityKey, answer: () => ["As the system gave it."] }[this.state.tab] ?? textKey;
    const content = mention ? describeMention(this.scene, mention) : key(this.scene);
    this.legend.replaceChildren(...content);
    const byKeyboard = mention && this.text.node.querySelector(".mention:focus-visible");
    this.spoken.textContent = byKeyboard ? this.legend.textContent : "";
  }

  /** Whether the key meant something here. */
  onKey(key) {
    const { card, entity, fold, tab } = this.state;
    if (key === "j" || key === "k") this.step(key === "j" ? 1 : -1);
    else if (key === "f") this.change({ fold: !fold });
    else if (key === "e") this.change({ tab: tab ? "" : "entities" });
    else if (key === "Escape" && (card || entity)) this.change({ card: null, entity: null });
    else return false;
    return true;
  }

  destroy() {
    for (const pane of [this.text, this.cards, this.entities]) pane.list.destroy();
  }
}

function spanOf(mention) {
  return [mention.start, mention.end];
}

function addressOf(state) {
  if (!state) return null;
  return {
    error: state.card ? cardName(state.card) : "",
    entity: state.entity ?? "",
    mention: state.mention,
    show: state.show.join(","),
    tab: state.tab,
    find: state.find,
    fold: state.fold ? "" : "no",
  };
}
