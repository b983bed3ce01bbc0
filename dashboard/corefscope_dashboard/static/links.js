// Links between pages, followed without a reload: Streamlit reruns on `popstate`.

// What was typed is sent when its box loses the focus, and a page turned at once would overtake it.
// So a link waits until the server has taken it up.
window.typing ??= (() => {
  const state = { unsent: false };
  const app = document.querySelector("[data-test-script-state]");
  addEventListener("input", ({ target }) => (state.unsent = target.matches("textarea")));
  new MutationObserver(() => {
    if (app.dataset.testScriptState === "notRunning") state.unsent = false;
  }).observe(app, { attributeFilter: ["data-test-script-state"] });
  return state;
})();

function openAddress(href, patience = 40) {
  const target = new URL(href, location.href);
  const turnsPage = target.pathname !== location.pathname;
  // Streamlit sends the tag bar's request a moment later. Run behind a new page, it would blank it.
  const waits = typing.unsent || (turnsPage && window.corefscopeUnanswered?.size);
  if (waits && patience) return void setTimeout(openAddress, 50, href, patience - 1);
  typing.unsent = false;
  if (target.href !== location.href) history.pushState({}, "", target);
  dispatchEvent(new PopStateEvent("popstate"));
  if (turnsPage) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
}

function followLinks(root) {
  root.onclick = (event) => {
    const link = event.target.closest('a[href^="./"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    openAddress(link.href);
  };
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
  if (root.html !== html) root.innerHTML = root.html = html;
  return root;
}
