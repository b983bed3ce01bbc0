// The answer to a control rewrites the address, even if a link was followed in the meantime. The
// page that the link asked for then comes under the control's address, and is drawn again for it.
function holdToAddress(query) {
  if (!window.lastAsked) {
    window.lastAsked = location.href;
    addEventListener("popstate", () => (window.lastAsked = location.href));
  }
  const [drawn, shown] = [query, location.search].map((text) => new URLSearchParams(text));
  for (const parameters of [drawn, shown]) parameters.sort();
  // On another path, Streamlit is only passing through a page that has since been left.
  const asked = new URL(window.lastAsked);
  const wasRewritten = asked.pathname === location.pathname && asked.search !== location.search;
  if (wasRewritten && `${drawn}` !== `${shown}`) openAddress(location.href);
}

export default function ({ parentElement, data }) {
  const root = mount(parentElement, data.html);
  followLinks(root);
  if (typeof data.query === "string") holdToAddress(data.query);
  root.querySelectorAll(".cs-table").forEach(roveThroughCells);
}
