// Hosts the document view in a page. Comes after its own script, links.js, judged.js and keys.js.
//
// The view never waits for the server. Its state goes to the address once the keys have rested.

const REST = 150; // Milliseconds. Browsers drop changes of address that come too fast.
const LONG_REST = 1000; // The server's answer redraws the page, so it hears of a step only then.
const hosted = new WeakMap();

// Controls and links use the address as the server last heard it, so a step must not be left untold.
function tellBeforeControl(event) {
  const isControl = event.composedPath()[0] === event.target && !event.target.closest("a");
  if (isControl) for (const host of listening) host.tellNow();
}
document.addEventListener("pointerdown", tellBeforeControl, true);
addEventListener("corefscope-leaving", () => {
  for (const host of listening) if (host.tellNow()) unheard.usedAt = Date.now();
});

function sameBut(parameters, ...addresses) {
  const [first, second] = addresses.map((address) => {
    const { pathname, searchParams } = new URL(address, location.href);
    for (const parameter of parameters) searchParams.delete(parameter);
    return `${pathname}?${searchParams}`;
  });
  return first === second;
}

class Host {
  constructor(parent) {
    this.parent = parent;
    this.timer = null;
    this.fetched = new Map();
    this.onHistory = () => this.draw();
    addEventListener("popstate", this.onHistory);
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

  show({ payload, parameters, height, keys, ahead }) {
    Object.assign(this, { sent: payload, parameters, keys, ahead });
    this.parent.host.style.setProperty("--viewer-height", height);
    this.draw();
    clearTimeout(this.fetching);
    this.fetching = setTimeout(() => this.fetchAhead(), REST);
  }

  async fetchAhead() {
    const fetched = new Map(this.ahead.map(([, from]) => [from, this.fetched.get(from)]));
    this.fetched = fetched;
    for (const [from, payload] of fetched) {
      if (payload) continue;
      fetched.set(from, await fetch(from).then((reply) => reply.text()).catch(() => ""));
      if (hosted.get(this.parent) === this && this.drawable() !== this.payload) this.draw();
    }
  }

  /** What the server sent, unless the address has moved on to a view that was fetched ahead. */
  drawable() {
    const isHere = ([address]) => sameBut(Object.values(this.parameters), address, location.href);
    return this.fetched.get(this.ahead.find(isHere)?.[1]) || this.sent;
  }

  draw() {
    const payload = this.drawable();
    const owed = payload !== this.payload && this.view?.owed();
    if (payload !== this.payload) {
      const focused = this.parent.activeElement;
      clearTimeout(this.timer);
      this.timer = null;
      this.payload = payload;
      this.view?.destroy();
      const parsed = JSON.parse(payload);
      const place = this.document === parsed.scene?.key && this.view?.place();
      this.document = parsed.scene?.key;
      this.view = mountView(this.parent, parsed, this);
      if (place) this.view.resume(place);
      if (!this.parameters) this.view.restore(parsed.address ?? {});
      if (focused) this.view.focus();
      this.listen();
    }
    if (this.document === documentOf(location)) turnedAt = 0;
    this.recall();
    for (const action of owed || []) this.inTurn(action);
  }

  /** At once, or else after the page of the list that is awaited, and the keys before it. */
  inTurn(action) {
    if (this.view.owed()) this.view.owed().push(action);
    else action(this.view);
  }

  listen() {
    this.stopListening();
    if (this.parameters) listening.push(this);
  }

  stopListening() {
    if (listening.includes(this)) listening.splice(listening.indexOf(this), 1);
  }

  recall() {
    if (!this.parameters || this.timer !== null) return;
    const query = new URLSearchParams(location.search);
    const entries = Object.entries(this.parameters).map(([key, name]) => [key, query.get(name)]);
    this.view.restore(Object.fromEntries(entries));
  }

  remember(address, atOnce) {
    if (!this.parameters) return;
    const page = location.href;
    this.write = () => {
      this.timer = null;
      if (location.href !== page) return this.recall();
      const target = new URL(page);
      for (const [key, value] of Object.entries(address)) {
        if (value) target.searchParams.set(this.parameters[key], value);
        else target.searchParams.delete(this.parameters[key]);
      }
      history.replaceState({}, "", target);
      this.tell = () => {
        clearTimeout(this.telling);
        this.tell = null;
        if (location.href === target.href) openAddress(target);
      };
      const stepped = !atOnce && sameBut([this.parameters.error], page, target);
      if (stepped) this.telling = setTimeout(this.tell, LONG_REST);
      else this.tell();
    };
    clearTimeout(this.timer);
    clearTimeout(this.telling);
    this.timer = setTimeout(this.write, atOnce ? 0 : REST);
  }

  /** Whether there was anything to tell. */
  tellNow() {
    const hasNews = this.timer !== null || Boolean(this.tell);
    clearTimeout(this.timer);
    if (this.timer !== null) this.write();
    this.tell?.();
    return hasNews;
  }

  judged(card) {
    return this.parameters && card.mistake && judgedNode(card.mistake);
  }

  chose(card) {
    if (this.parameters) offerForJudging(this, card);
  }

  follow(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    openAddress(event.currentTarget.href);
  }

  destroy() {
    clearTimeout(this.timer);
    clearTimeout(this.telling);
    clearTimeout(this.fetching);
    this.observer.disconnect();
    removeEventListener("popstate", this.onHistory);
    this.stopListening();
    queued.length = turnedAt = 0;
    if (judging.host === this) offerForJudging(null, null);
    this.view.destroy();
    hosted.delete(this.parent);
  }
}

export default function ({ parentElement, data }) {
  if (!hosted.has(parentElement)) hosted.set(parentElement, new Host(parentElement));
  const host = hosted.get(parentElement);
  host.show(data);
  return () => host.destroy();
}
