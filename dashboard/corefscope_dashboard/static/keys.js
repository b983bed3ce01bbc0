// The keys that work from anywhere on a page with a document view, in the order they were typed.

const listening = []; // The hosts that take j and k from the whole page; the last has them now.
const queued = [];
const LONGEST_TURN = 5000; // Milliseconds.
let turnedAt = 0; // Until the document that was turned to is drawn, or Back is pressed.
addEventListener("popstate", ({ isTrusted }) => isTrusted && (turnedAt = 0));

// A drop-down list keeps the focus when it closes, and would take the next j for a search.
let closedList = null;
new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) {
    if (target.matches("[role=combobox]:focus")) closedList = oldValue === "true" ? target : null;
  }
}).observe(document.body, { subtree: true, attributeFilter: ["aria-expanded"], attributeOldValue: true });
document.addEventListener("focusout", () => (closedList = null));

function isForThePage(event) {
  const boxes = "input:not([type=checkbox], [type=radio]), textarea, select, [role=listbox]";
  if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return false;
  return isAfterList(event) || !event.composedPath()[0].closest?.(boxes);
}

function isAfterList({ target, key }) {
  return target === closedList && /^\S$/.test(key) && (listening.length > 0 || shortcut(key));
}

function press(event) {
  listening.at(-1)?.view.press(event);
  const judge = () => judging.bar?.press(event);
  if (listening.length) listening.at(-1).inTurn(judge);
  else judge();
}
document.addEventListener("keydown", (event) => isForThePage(event) && press(event));

// A turn waits for the pager's links, which are the server's, and any key for the turn's document.
function mustWait(key) {
  const isTurning = listening.length > 0 && Date.now() - turnedAt < LONGEST_TURN;
  return isTurning || (shortcut(key) && pagerLags());
}

function takeQueued() {
  while (queued.length && !mustWait(queued[0].key)) {
    const event = queued.shift();
    if (shortcut(event.key)) shortcut(event.key).click();
    else press(event);
  }
  if (queued.length) setTimeout(takeQueued, 20);
}

function queue(event, pressed = event) {
  event.preventDefault();
  event.stopPropagation();
  if (event.repeat && (queued.length || mustWait(event.key))) return;
  if (queued.push(pressed) === 1) takeQueued();
}

function catchKey(event) {
  if (!/^\S$/.test(event.key) || !isForThePage(event)) return;
  if (queued.length || mustWait(event.key) || shortcut(event.key) || isAfterList(event)) queue(event);
}
document.addEventListener("keydown", catchKey, true);

function catchClick(event) {
  const key = event.target.closest("a")?.ariaKeyShortcuts;
  if (!key || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (pagerLags()) queue(event, { key });
  else turnedAt = Date.now();
}
document.addEventListener("click", catchClick, true);

function pagerLinks() {
  return [...document.querySelectorAll("a[aria-keyshortcuts]")];
}

function shortcut(key) {
  return pagerLinks().find((link) => link.ariaKeyShortcuts === key);
}

function documentOf({ search }) {
  return new URLSearchParams(search).get("document");
}

function pagerLags() {
  return unheard.link || pagerLinks().some((link) => documentOf(link) === documentOf(location));
}
