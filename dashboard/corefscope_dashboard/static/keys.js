// The keys that work from anywhere on a page, in the order in which they were typed.
//
// After a turn to a document or to a page of a list, keys wait until the server has sent it.

import { address, isSame, watch } from "./address.js";
import { toast } from "./toast.js";

const FIELDS = "input:not([type=checkbox], [type=radio], [type=range], [readonly]), textarea, select";

const takers = new Map();
const queued = [];
let isReplaying = false;

/**
 * `taker.press(event)` hears the page's keys while `node` is on it, and calls `preventDefault` on
 * its own. It may have `isWaiting()`, to hold keys back, and `early`, keys that need not wait.
 */
export function takeKeys(node, taker) {
  takers.set(node, taker);
}

/** Replays the keys that waited. Those after a key that opens a text field are typed into it. */
export function resumeKeys() {
  if (isReplaying) return;
  isReplaying = true;
  let field = null;
  while (queued.length && (field || !mustWait(queued[0]))) {
    const [event, before] = [queued.shift(), focused()];
    if (field) typeInto(field, event);
    else press(event);
    field = (field || focused() !== before) && focused().matches(FIELDS) ? focused() : null;
  }
  isReplaying = false;
}

export function dropKeys() {
  const keys = queued.splice(0).map(({ key }) => (key.length > 1 ? ` ${key} ` : key));
  if (keys.length) toast("keys", `The page changed before these keys could be used: ${keys.join("")}`);
}

function present() {
  for (const node of takers.keys()) if (!node.isConnected) takers.delete(node);
  return [...takers.values()];
}

function mustWait({ key }) {
  return present().some((taker) => taker.isWaiting?.()) && !present().some((taker) => taker.early?.includes(key));
}

function press(event) {
  if (document.documentElement.hasAttribute("data-turning")) return;
  present().some((taker) => (taker.press(event), event.defaultPrevented));
}

function focused(root = document) {
  const node = root.activeElement ?? document.body;
  return node.shadowRoot?.activeElement ? focused(node.shadowRoot) : node;
}

function typeInto(field, event) {
  if (event.key === "Backspace") field.value = [...field.value].slice(0, -1).join("");
  else if (isCharacter(event)) field.value += event.key;
  else return void field.dispatchEvent(event);
  field.dispatchEvent(new Event("input"));
}

function isCharacter({ key }) {
  return [...key].length === 1;
}

function isForThePage(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return false;
  return !event.composedPath()[0].closest?.(`${FIELDS}, [role=dialog]`);
}

function holdBack(event) {
  if (!event.key || !isForThePage(event)) return;
  const isText = isCharacter(event) || ["Enter", "Backspace", "Escape"].includes(event.key);
  if (!(queued.length ? isText : /^\S$/.test(event.key) && mustWait(event))) return;
  event.preventDefault();
  event.stopPropagation();
  const { key, code, shiftKey, repeat } = event;
  if (!repeat) queued.push(new KeyboardEvent("keydown", { key, code, shiftKey, cancelable: true }));
}

addEventListener("keydown", holdBack, true);
addEventListener("keydown", (event) => isForThePage(event) && press(event));
watch(document.body, (before) => isReplaying || isSame(before, address()) || dropKeys());
