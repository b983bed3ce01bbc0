// Hosts the document view in a page. The view never waits for the server: it keeps its own state
// in the address, and the server is asked only for another document or another page of a list.

import { address, isOnPage, isSame, navigate, patched, watch } from "./address.js";
import { el } from "./engine/dom.js";
import { mountView } from "./engine/viewer.js";
import { fillJudged, judgedNode, judging, offerForJudging } from "./judged.js";
import { dropKeys, resumeKeys, takeKeys } from "./keys.js";
import { watchNotes } from "./notes.js";

const hosted = new WeakMap();
let listening = null; // Of several views on a page, the one that takes j and k.

class Host {
  constructor(parent) {
    this.parent = parent;
    this.fetched = new Map();
    const onclick = () => judging.bar?.toggle();
    const title = "Tags and notes. Press a number key to tag what is chosen.";
    this.opener = el("button.step.opener", { type: "button", title, onclick, hidden: "" }, "Tag");
    watch(parent, () => this.isRemembering || this.draw());
    watchNotes(parent, () => this.showJudged());
    takeKeys(parent, this);
    parent.host.addEventListener("pointerenter", () => this.listen());
    // In the next frame, since a new height resizes what is being observed.
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.measure()));
    this.observer.observe(document.querySelector("[data-testid=stMainBlockContainer]"));
  }

  /** How far down the page the panes begin, for a height that is to end with the window. */
  measure() {
    const panes = this.parent.querySelector(".panes, .browser");
    const page = document.querySelector("[data-testid=stMain]");
    if (!panes || !page) return;
    const top = Math.round(panes.getBoundingClientRect().top + page.scrollTop);
    this.parent.host.style.setProperty("--viewer-top", `${top}px`);
  }

  show({ payload, parameters, height, keys, ahead, editAt, address: drawnFor }) {
    Object.assign(this, { sent: payload, parameters, keys, editAt, ahead: new Map(ahead) });
    this.drawnFor = drawnFor && patched({}, drawnFor);
    this.parent.host.style.setProperty("--viewer-height", height);
    if (drawnFor) this.parent.host.dataset.drawnFor = drawnFor;
    this.draw();
    resumeKeys();
    this.fetchAhead();
  }

  async fetchAhead() {
    const fetched = new Map([...this.ahead.values()].map((from) => [from, this.fetched.get(from)]));
    this.fetched = fetched;
    for (const [from, payload] of fetched) {
      if (payload) continue;
      fetched.set(from, await fetch(from).then((reply) => reply.ok && reply.text()).catch(() => ""));
      if (!this.parent.isConnected || !this.isWaiting()) continue;
      this.draw();
      resumeKeys();
    }
  }

  /** Whether the view keeps its state in the address, and that is still on its page. */
  get isBound() {
    return Boolean(this.parameters) && isOnPage(this.drawnFor);
  }

  /** Whether the address is the one that the server drew for, but for the view's state and `also`. */
  isCurrent(...also) {
    return isSame(this.drawnFor, address(), [...Object.values(this.parameters), ...also]);
  }

  /** The parameter's value, if that has changed since the server drew. */
  turnedTo(name) {
    const [now, drawn] = [address(), this.drawnFor].map(({ searchParams }) => searchParams.get(name) ?? "");
    return now === drawn ? null : now;
  }

  /** Whether the address names a document, or an error of a list, that is still to come. */
  isWaiting() {
    if (!this.isBound) return false;
    if (this.document) return ![null, this.document].includes(this.turnedTo("document"));
    const error = this.turnedTo(this.parameters.error);
    return Boolean(error) && !this.view.has(error);
  }

  /** What the server sent, unless the address has moved on to a document that was fetched ahead. */
  drawable() {
    const turned = this.document && this.isBound ? this.turnedTo("document") : null;
    if (turned === null) return this.sent;
    const ahead = this.isCurrent("document") && this.fetched.get(this.ahead.get(turned));
    return ahead || this.payload;
  }

  draw() {
    const payload = this.drawable();
    const isNew = payload !== this.payload;
    if (isNew) {
      const focused = this.parent.activeElement;
      this.payload = payload;
      this.view?.destroy();
      const parsed = JSON.parse(payload);
      const place = this.document === parsed.scene?.key && this.view?.place();
      this.document = parsed.scene?.key;
      this.view = mountView(this.parent, parsed, this);
      this.parent.querySelector(".steps")?.prepend(this.opener);
      if (place) this.view.resume(place);
      if (!this.parameters) this.view.restore(parsed.address ?? {});
      if (focused) this.view.focus();
      this.listen();
    }
    if (!this.parameters || !(this.isBound || isNew)) return;
    const { searchParams } = address();
    const entries = Object.entries(this.parameters).map(([key, name]) => [key, searchParams.get(name)]);
    this.view.restore(Object.fromEntries(entries));
  }

  listen() {
    if (this.parameters) listening = this;
  }

  press(event) {
    if (listening === this) this.view.press(event);
  }

  remember(state, isElsewhere) {
    // A view that is about to be replaced must not name its errors in the address of the next.
    if (!this.isBound || (this.document ? this.isWaiting() : !this.isCurrent())) return;
    const patch = Object.entries(state).map(([key, value]) => [this.parameters[key], value || null]);
    const wasAway = !this.document && this.isWaiting(); // The server is drawing another page of the list.
    this.isRemembering = true;
    navigate(Object.fromEntries(patch), { replace: true, quiet: !isElsewhere && !wasAway });
    this.isRemembering = false;
  }

  judged(card) {
    return this.parameters && card.mistake && judgedNode(card.mistake);
  }

  /**
   * For an error's card: a link that brings its passage to the page Your text. It takes the corpus
   * and the runs of the link `inText` to its document, which need not be the chosen ones.
   */
  editLink(card, document, inText = this.editAt) {
    if (!this.parameters || !card.mistake) return null;
    const { searchParams } = patched({}, inText);
    const choice = Object.fromEntries(["corpus", "runs", "a", "b"].map((name) => [name, searchParams.getAll(name)]));
    const { search } = patched({ ...choice, edit: document, error: `${card.ids[0]}@${card.runs[0]}` }, this.editAt);
    return el("a.action", { href: `./text${search}` }, "Edit and rerun");
  }

  showJudged() {
    this.parent.querySelectorAll(".judged").forEach(fillJudged);
    this.view?.measure();
  }

  chose(card) {
    if (this.parameters) offerForJudging(this, card);
  }

  destroy() {
    this.observer.disconnect();
    if (listening === this) dropKeys();
    if (judging.host === this) offerForJudging(null, null);
    this.view.destroy();
  }
}

export default function ({ parentElement, data }) {
  if (!hosted.has(parentElement)) hosted.set(parentElement, new Host(parentElement));
  const host = hosted.get(parentElement);
  host.show(data);
  return () => host.destroy();
}
