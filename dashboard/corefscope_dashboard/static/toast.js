// Messages at the foot of the window, for what goes on whichever page is open.

import { el } from "./engine/dom.js";

const toasts = new Map();
const holder = document.body.appendChild(el("div.cs-toasts", { "aria-live": "assertive" }));

/** Shows `text` in place of the last on that `topic`, until it is closed. Empty text takes it away. */
export function toast(topic, text) {
  const old = toasts.get(topic);
  if (old?.isConnected && old.firstChild.data === text) return;
  old?.remove();
  if (!text) return;
  const onclick = () => toasts.get(topic).remove();
  toasts.set(topic, el("p", {}, text, el("button", { type: "button", "aria-label": "Close", onclick }, "×")));
  holder.append(toasts.get(topic));
}
