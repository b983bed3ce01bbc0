// The one writer of the address. Every link, control and key comes through `navigate`.
//
// The server only reads the address: Streamlit runs the script again on `popstate`.

const RETRY = 1000; // Milliseconds.

let live = new URL(location.href);
let retry = null;
const watchers = new Map();
const redraws = new WeakSet();

/** The address as it stands, which may be ahead of what the server has drawn. */
export function address() {
  return new URL(live);
}

export function read(name) {
  return live.searchParams.getAll(name);
}

/** `from` with a patch applied. A patch has a value, a list of values or null for each name. */
export function patched(patch, from = live) {
  const target = new URL(from, live);
  target.hash = "";
  for (const [name, values] of Object.entries(patch)) {
    target.searchParams.delete(name);
    for (const value of [values ?? []].flat()) target.searchParams.append(name, value);
  }
  return target;
}

/** Whether two addresses show the same, leaving aside the parameters in `but`. */
export function isSame(first, second, but = []) {
  const [a, b] = [first, second].map((each) => {
    const { pathname, searchParams } = patched(Object.fromEntries(but.map((name) => [name, null])), each);
    searchParams.sort();
    return `${pathname.replace(/\/overview$/, "/")}?${searchParams}`;
  });
  return a === b;
}

export function isOnPage(href) {
  const bare = (each) => Object.assign(new URL(each, live), { search: "" });
  return isSame(bare(href), bare(live));
}

/**
 * Changes the address, or with `from` opens that one instead. `replace` makes no step of the
 * history. `quiet` is for a change that the browser has drawn itself, and the server need not.
 */
export function navigate(patch, { from = live, replace = false, quiet = false } = {}) {
  const target = patched(patch, from);
  const [before, isNew] = [live, !isSame(target, live)];
  live = target;
  write(isNew && !replace ? "pushState" : "replaceState");
  if (!quiet) redraw();
  changed(before);
}

/** A link whose fragment names parameters (`address.here` in Python) is a patch of just those. */
export function targetOf(href) {
  const link = new URL(href, live);
  const names = new URLSearchParams(link.hash.slice(1)).get("set");
  if (names === null || !isOnPage(link)) return link;
  const changes = names.split(" ").map((name) => [name, link.searchParams.getAll(name)]);
  return patched(Object.fromEntries(changes));
}

export function follow(href) {
  navigate({}, { from: targetOf(href) });
}

/** Has the server draw the address as it stands. */
export function redraw() {
  const event = new PopStateEvent("popstate");
  redraws.add(event);
  if (location.hash) history.replaceState({}, "", patched({})); // Streamlit would see a mere jump.
  dispatchEvent(event);
}

/** Calls `onChange(before)` after each change of the address, for as long as `node` is on the page. */
export function watch(node, onChange) {
  watchers.set(node, onChange);
}

function changed(before) {
  for (const [node, onChange] of watchers) {
    if (node.isConnected) onChange(before);
    else watchers.delete(node);
  }
}

// Browsers refuse changes of address that come too fast, as from a key that is held down.
function write(method) {
  clearTimeout(retry);
  try {
    history[method]({}, "", live);
  } catch {} // Safari throws where the others ignore the call.
  if (location.href !== live.href) retry = setTimeout(() => (write(method), redraw()), RETRY);
}

addEventListener("popstate", (event) => {
  if (redraws.has(event)) return;
  clearTimeout(retry);
  const before = live;
  live = new URL(location.href);
  changed(before);
});

addEventListener("click", (event) => {
  const link = event.composedPath().find((node) => node.matches?.('a[href^="./"]'));
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  follow(link.href);
});
