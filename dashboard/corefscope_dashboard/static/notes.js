// The notes as the browser knows them, and their way to the disk (see saving.py).
//
// A change shows at once. It stays in the browser's own storage until the server has written it, so
// that neither a reload nor a restart of the server loses it.

import { redraw } from "./address.js";
import { toast } from "./toast.js";

const RESEND = 1000; // Milliseconds. The server makes a change once, however often it is sent.
const NOTHING = { judge: "", tags: [], note: "", answer: "" };

let store = null;
let disk = { revision: -1, said: {}, offered: [] };
let isFlushing = false;
let sending = null;
let recounts = false;
let lastTime = 0;
const unsent = [];
const listeners = new Map();

/** Sends what an earlier visit left unsent. */
export function openStore(id) {
  if (id === store) return;
  if (store) disk = { ...disk, revision: -1 };
  store = id;
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(keyOf({ id: "" })));
  unsent.splice(0, Infinity, ...keys.sort().map((key) => JSON.parse(localStorage.getItem(key))));
  recounts = unsent.length > 0;
  flush();
}

/** Takes the notes that came with a page, unless a later state is known already. */
export function learn(notes) {
  if (notes.revision <= disk.revision) return;
  disk = notes;
  tell({});
}

/** Calls `onChange({change, message, refusal, failure})` while `node` is on the page. */
export function watchNotes(node, onChange) {
  listeners.set(node, onChange);
}

/** Returns the change's id. With `recount`, the server draws the page again once all is saved. */
export function send(change, { recount = false } = {}) {
  const kept = keep(change);
  unsent.push(kept);
  recounts ||= recount;
  tell({});
  flush();
  return kept.id;
}

/** Stores a change without sending it, as a note while it is typed. A later visit would send it. */
export function keep(change) {
  const random = [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");
  lastTime = Math.max(lastTime + 1, Date.now()); // Ids sort in the order of their changes.
  const kept = { ...change, id: `${lastTime}-${random}` };
  try {
    localStorage.setItem(keyOf(kept), JSON.stringify(kept));
  } catch {} // Where the storage is full, the change still goes from memory.
  return kept;
}

export function forget(kept) {
  localStorage.removeItem(keyOf(kept));
}

/** Resolves once what was sent has been answered, be it with a failure. */
export function whenSent() {
  return sending;
}

export function isSaved() {
  return !unsent.length;
}

/** The owner's judgement, with what is still on its way. */
export function own(subject) {
  const judgement = { ...(disk.said[subject]?.find(({ judge }) => !judge) ?? NOTHING) };
  for (const change of standing().filter((change) => change.subject?.[0] === subject)) {
    const others = judgement.tags.filter((tag) => tag !== change.tag);
    if (change.do === "tag") judgement.tags = change.on ? [...others, change.tag] : others;
    if (change.do === "note") judgement.note = change.text.trim();
    if (change.do === "answer") judgement.answer = change.answer;
  }
  return judgement;
}

export function others(subject) {
  return disk.said[subject]?.filter(({ judge }) => judge) ?? [];
}

/** The tags that have a button, in the order of their number keys. */
export function offered() {
  const tags = new Set(disk.offered);
  for (const change of standing()) {
    if (change.do === "withdraw") tags.delete(change.tag);
    if (change.do === "tag" && change.on) tags.add(change.tag);
  }
  return [...tags];
}

function standing() {
  const undone = new Set(unsent.map((change) => change.step));
  return unsent.filter((change) => !undone.has(change.id));
}

function keyOf({ id }) {
  return `corefscope.unsent.${store}.${id}`;
}

function tell(news) {
  for (const [node, onChange] of listeners) {
    if (node.isConnected) onChange(news);
    else listeners.delete(node);
  }
}

async function post(changes) {
  const headers = { "Content-Type": "application/json" };
  try {
    const reply = await fetch("./notes", { method: "POST", headers, body: JSON.stringify({ store, changes }) });
    return reply.ok ? await reply.json() : { replies: [], failure: await reply.text() };
  } catch {
    return { replies: [], failure: "The server does not answer." };
  }
}

async function flush() {
  if (isFlushing || !store) return;
  isFlushing = true;
  let release;
  sending = new Promise((resolve) => (release = resolve));
  while (unsent.length) {
    const changes = [...unsent];
    const { replies, notes, failure } = await post(changes);
    if (notes) disk = notes;
    const done = changes.slice(0, replies.length);
    done.forEach(forget);
    unsent.splice(0, Infinity, ...unsent.filter((change) => !done.includes(change)));
    toast("unsent", failure && `Not saved yet. ${failure} This browser keeps your work, and tries again.`);
    replies.forEach((reply, index) => {
      if (reply.refusal) toast("refused", `Not saved. ${reply.refusal}`);
      tell({ ...reply, change: done[index] });
    });
    if (!failure) continue;
    tell({ failure });
    release();
    await new Promise((resume) => setTimeout(resume, RESEND));
  }
  isFlushing = false;
  release();
  if (recounts) redraw();
  recounts = false;
}

// The next dashboard may have another port, and so not see this one's storage.
addEventListener("beforeunload", (event) => unsent.length && event.preventDefault());
