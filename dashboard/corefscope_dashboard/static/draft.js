// Keeps what is typed in a text area in the tab's own storage, so that neither a reload nor a
// restart of the server loses it. `key` is the Streamlit key of the text area.

const { set: setValue } = Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value");

export default function ({ data: { key } }) {
  const selector = `.st-key-${key} textarea`;
  const name = `corefscope-draft-${key}`;
  let restored = null;

  function save({ target }) {
    if (target.matches(selector)) sessionStorage.setItem(name, target.value);
  }

  // Streamlit may draw the text area later than this script runs, and may draw it anew.
  function restore() {
    const box = document.querySelector(selector);
    if (!box || box === restored) return;
    restored = box;
    const draft = sessionStorage.getItem(name);
    if (draft === null || draft === box.value) return;
    setValue.call(box, draft); // React ignores a plain assignment.
    box.dispatchEvent(new Event("input", { bubbles: true }));
    // Streamlit sends a text to the server when its box is left.
    setTimeout(() => box.dispatchEvent(new FocusEvent("focusout", { bubbles: true })));
  }

  const observer = new MutationObserver(restore);
  observer.observe(document.body, { childList: true, subtree: true });
  document.addEventListener("input", save);
  restore();
  return () => {
    observer.disconnect();
    document.removeEventListener("input", save);
  };
}
