// A file is made by the page as it was last drawn. A press that also sends a filter, as by leaving
// its box, or that comes while the page is redrawn, waits for the new page's button.
window.saving ??= (() => {
  const state = { behind: false, pressed: null, wanted: null };
  const app = document.querySelector("[data-test-script-state]");
  const keyOf = (target) => {
    const holder = target.closest?.("[data-testid=stDownloadButton]")?.closest("[class*=st-key-]");
    const own = holder?.querySelectorAll("[data-testid=stDownloadButton]").length === 1;
    return own ? [...holder.classList].find((name) => name.startsWith("st-key-")) : null;
  };
  const isDrawing = () => state.behind || app.dataset.testScriptState !== "notRunning";
  const hold = (event) => {
    const key = state.pressed ?? keyOf(event.target);
    state.pressed = null;
    if (!key || !isDrawing()) return;
    event.stopPropagation();
    state.wanted = key;
  };
  addEventListener("pointerdown", ({ target }) => (state.pressed = keyOf(target)), true);
  addEventListener("click", hold, true);
  const release = () => {
    if (app.dataset.testScriptState !== "notRunning") return;
    const { wanted } = state;
    Object.assign(state, { behind: false, wanted: null });
    if (wanted) document.querySelector(`.${CSS.escape(wanted)} button`)?.click();
  };
  new MutationObserver(release).observe(app, { attributeFilter: ["data-test-script-state"] });
  addEventListener("popstate", () => {
    state.behind = true;
    clearTimeout(state.timer);
    state.timer = setTimeout(release, 2000); // A jump within the page draws nothing anew.
  });
  return state;
})();
