// Links between pages, followed without a reload: Streamlit reruns on `popstate`.

// What the server has yet to take up, and a link would overtake: what was typed, which is sent when
// its box loses the focus; and the use of a control, which may also turn out to change nothing.
window.unheard ??= (() => {
  const state = { typing: false, usedAt: 0, link: null };
  const app = document.querySelector("[data-test-script-state]");
  const noteUse = ({ target, key }) => {
    const mayChange = !key || /^(Arrow|Page|Home|End|Enter|Backspace| )/.test(key);
    const isControl = target.closest?.('[class*="st-key-control-"], [role=option]');
    if (mayChange && isControl) state.usedAt = Date.now();
  };
  for (const type of ["keydown", "pointerup"]) addEventListener(type, noteUse, true);
  addEventListener("input", ({ target }) => (state.typing = target.matches("textarea")));
  new MutationObserver(() => {
    if (app.dataset.testScriptState === "notRunning") state.typing = false;
    if (app.dataset.testScriptState === "running") state.usedAt = 0;
  }).observe(app, { attributeFilter: ["data-test-script-state"] });
  return state;
})();

function openAddress(href, patience = 40) {
  const target = new URL(href, location.href);
  const turnsPage = target.pathname !== location.pathname;
  // Streamlit sends the tag bar's request a moment later. Run behind a new page, it would blank it.
  const waits = unheard.typing || (turnsPage && window.corefscopeUnanswered?.size);
  if (waits && patience) return void setTimeout(openAddress, 50, href, patience - 1);
  unheard.typing = false;
  if (target.href !== location.href) {
    unheard.link = null;
    history.pushState({}, "", target);
  }
  dispatchEvent(new PopStateEvent("popstate"));
  if (turnsPage) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
}

function followLinks(root) {
  root.onclick = (event) => {
    const link = event.target.closest('a[href^="./"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (link.closest("td")) return openAddress(link.href); // It belongs to the figure that it shows.
    if (!link.ariaKeyShortcuts) dispatchEvent(new Event("corefscope-leaving"));
    followWhenRedrawn(root, (unheard.link = link));
  };
}

// A link holds the choices that it was drawn for. Followed just after another, it would undo that.
function followWhenRedrawn(root, link) {
  if (unheard.link !== link) return;
  const isDue = root.closest('[data-test-script-state="running"]') && isForAnotherAddress(root);
  const lags = isDue || root.closest('[data-stale="true"]') || Date.now() - unheard.usedAt < 1000;
  if (lags && root.isConnected) return void setTimeout(followWhenRedrawn, 20, root, link);
  unheard.link = null;
  openAddress((namesake(root, link) ?? link).href);
}

function isForAnotherAddress({ query }) {
  const [drawn, shown] = [query, location.search].map((text) => new URLSearchParams(text));
  for (const parameters of [drawn, shown]) parameters.sort();
  return `${drawn}` !== `${shown}`;
}

function namesake(root, link) {
  const nameOf = ({ ariaLabel, textContent }) => ariaLabel ?? textContent;
  const found = [...root.querySelectorAll("a")].filter((other) => nameOf(other) === nameOf(link));
  return found.length === 1 ? found[0] : null;
}

// A table is one stop for the Tab key; arrow keys move between its linked cells.
function roveThroughCells(table) {
  const links = [...table.querySelectorAll("td > a")];
  const current = links.find((link) => link.href === location.href);
  current?.setAttribute("aria-current", "true");
  for (const link of links) link.tabIndex = link === (current ?? links[0]) ? 0 : -1;
  table.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!step || !links.includes(event.target)) return;
    const column = event.target.parentElement.cellIndex;
    const vertical = event.key === "ArrowDown" || event.key === "ArrowUp";
    const line = vertical ? links.filter((link) => link.parentElement.cellIndex === column) : links;
    const next = line[line.indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  };
}

// The component's element, holding `html`. It is left alone while `html` stays the same.
function mount(parent, html) {
  const root = parent.querySelector(".cs-root");
  if (root.html === html) return root;
  const focused = root.querySelector("a:focus");
  root.innerHTML = root.html = html;
  if (focused) namesake(root, focused)?.focus({ preventScroll: true });
  return root;
}
