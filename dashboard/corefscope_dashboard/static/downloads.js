// Saves the file behind a button (see downloads.py), from the drawing of the address as it stands.

import { address, isSame, redraw } from "./address.js";
import { el } from "./engine/dom.js";
import { whenSent } from "./notes.js";
import { toast } from "./toast.js";

const TRIES = 3;
let drawing = null;
const waiting = [];

export function offerFiles(drawnFor, token) {
  drawing = { drawnFor, token };
  for (const resume of waiting.splice(0)) resume();
}

/** The token of a drawing of the address as it stands, other than one that has `failed`. */
async function currentToken(failed) {
  const isFit = () => drawing.token !== failed && isSame(drawing.drawnFor, address());
  if (!isFit()) redraw();
  while (!isFit()) await new Promise((resume) => waiting.push(resume));
  return drawing.token;
}

async function fetchFile(name) {
  await whenSent(); // A file may hold the tags.
  let token = null;
  for (let tries = 0; tries < TRIES; tries++) {
    token = await currentToken(token);
    const reply = await fetch(`./files/${token}?${new URLSearchParams({ name })}`).catch(() => null);
    if (reply?.ok) return reply.blob();
    if (reply?.status === 422) throw new Error(await reply.text());
    if (reply && reply.status !== 404) throw new Error("The terminal that started the dashboard has the details.");
  }
  throw new Error("The page has changed, and no longer offers this file.");
}

async function save(button) {
  const { file, saveAs } = button.dataset;
  button.ariaBusy = "true";
  toast("download", "");
  try {
    const href = URL.createObjectURL(await fetchFile(file));
    el("a", { href, download: saveAs }).click();
    setTimeout(URL.revokeObjectURL, 60_000, href);
  } catch (error) {
    toast("download", `${saveAs} was not saved. ${error.message}`);
  }
  button.ariaBusy = null;
}

addEventListener("click", ({ target }) => {
  const button = target.closest?.("button[data-file]");
  if (button && !button.ariaBusy) save(button);
});
