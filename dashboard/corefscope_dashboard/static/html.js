export default function ({ parentElement, data }) {
  const root = mount(parentElement, data.html);
  followLinks(root);
  root.querySelectorAll(".cs-table").forEach(roveThroughCells);
}
