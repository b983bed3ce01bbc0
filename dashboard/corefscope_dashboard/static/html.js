// The answer to a control rewrites the address, even if a link was followed in the meantime. The
// page that the link asked for then comes under the control's address, and is drawn again for it.
function holdToAddress(root) {
  if (!window.lastAsked) {
    window.lastAsked = location.href;
    addEventListener("popstate", () => (window.lastAsked = location.href));
  }
  // On another path, Streamlit is only passing through a page that has since been left.
  const asked = new URL(window.lastAsked);
  const wasRewritten = asked.pathname === location.pathname && asked.search !== location.search;
  if (wasRewritten && isForAnotherAddress(root)) openAddress(location.href);
}

export default function ({ parentElement, data }) {
  const root = mount(parentElement, data.html);
  followLinks(root);
  root.query = data.query;
  if (root.querySelector(".cs-nav")) holdToAddress(root);
  root.querySelectorAll(".cs-table").forEach(roveThroughCells);
}
