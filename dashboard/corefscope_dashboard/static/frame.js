// What every page has: the navigation, and the browser's side of redirects, downloads and notes.

import { address, isOnPage, isSame, navigate, patched, read, redraw, watch } from "./address.js";
import { offerFiles } from "./downloads.js";
import { el } from "./engine/dom.js";
import { openStore } from "./notes.js";
import { inTurn } from "./plot.js";
import { toast } from "./toast.js";

const LEFT = "corefscope.left";
const AWAY =
  "The dashboard has stopped, or cannot be reached. You can go on judging. Once it runs again on " +
  "the same port, this page reconnects within a minute, or at once if you reload it.";
const redirected = new Set();

/** The corpus, runs and scoring for links to carry: the server's, while the address still has them. */
function choiceOf({ address: drawn, carried, choice }) {
  const { searchParams } = patched({}, drawn);
  const isDrawn = carried.every((name) => `${read(name)}` === `${searchParams.getAll(name)}`);
  return Object.fromEntries(carried.map((name) => [name, isDrawn ? choice[name] : read(name)]));
}

/** A page opens as it was left under the present choice. The open page's link starts it afresh. */
function pointLinks(links, data) {
  const [choice, here] = [choiceOf(data), address()];
  const subject = data.carried.filter((name) => !data.weights.includes(name)).map((name) => choice[name] ?? []);
  const left = JSON.parse(sessionStorage.getItem(LEFT) ?? "{}");
  left[here.pathname] = { subject: JSON.stringify(subject), href: here.href };
  sessionStorage.setItem(LEFT, JSON.stringify(left));
  data.pages.forEach(([href, , isOpen], index) => {
    const last = left[patched({}, href).pathname];
    const resumes = !isOnPage(href) && last?.subject === JSON.stringify(subject);
    links[index].href = href + patched(choice, resumes ? last.href : href).search;
    links[index].setAttribute("aria-current", isOpen ? "page" : "false");
  });
  document.documentElement.toggleAttribute("data-turning", !isOnPage(data.address));
}

// Streamlit drops a request that it cannot send, and a server that restarted has drawn nothing.
const app = document.querySelector("[data-test-connection-state]");
function onConnection() {
  const isConnected = app.dataset.testConnectionState === "CONNECTED";
  toast("connection", isConnected ? "" : AWAY);
  if (isConnected) redraw();
}
new MutationObserver(onConnection).observe(app, { attributeFilter: ["data-test-connection-state"] });

// From the request until the server has begun to draw it, which starts the line of progress.
let requested = null;
addEventListener("popstate", () => {
  requested = location.href;
  document.documentElement.toggleAttribute("data-requested", true);
});

// Streamlit's popovers and dialogs stand outside the app, and would take the light theme's colours.
const shareTheme = () => (document.body.style.colorScheme = getComputedStyle(app).colorScheme);
new MutationObserver(shareTheme).observe(app, { attributeFilter: ["class"] });
shareTheme();

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".cs-root");
  if (!root.firstChild) {
    const links = data.pages.map(([, title]) => el("a", {}, title));
    root.append(el("nav.cs-nav", { "aria-label": "Pages" }, el("b", {}, "corefscope"), links));
  }
  const links = root.querySelectorAll("a");
  watch(root, (before) => {
    pointLinks(links, data);
    if (!isOnPage(before)) document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  });
  pointLinks(links, data);
  root.dataset.drawnFor = data.address;
  if (requested && isSame(requested, data.address)) document.documentElement.removeAttribute("data-requested");
  const { id, source } = data.redirect ?? {};
  if (id && !redirected.has(id) && isSame(source, address())) {
    redirected.add(id);
    navigate({}, { from: data.address, replace: isOnPage(data.address) });
  }
  if (data.hasCharts) inTurn(() => {}); // Plotly loads while the server computes what to draw.
  offerFiles(data.address, data.files);
  openStore(data.store);
}
