// HTML that the server wrote. Its links and download buttons are heard on the window.

import { address, isSame, targetOf, watch } from "./address.js";

/** Leaves `root` alone while `html` stays the same, and otherwise keeps the focus on its link. */
export function fill(root, html) {
  if (root.html === html) return root;
  const focused = root.querySelector("a:focus")?.textContent;
  root.innerHTML = root.html = html;
  const same = [...root.querySelectorAll("a")].filter((link) => link.textContent === focused);
  if (same.length === 1) same[0].focus({ preventScroll: true });
  return root;
}

// A table is one stop for the Tab key; arrow keys move between its linked cells.
function roveThroughCells(table) {
  const links = [...table.querySelectorAll("td > a")];
  const current = links.find((link) => link.hash && isSame(targetOf(link.href), address(), ["error"]));
  for (const link of links) {
    link.ariaCurrent = link === current ? "true" : null;
    link.tabIndex = link === (current ?? links[0]) ? 0 : -1;
  }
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

export default function ({ parentElement, data }) {
  const root = fill(parentElement.querySelector(".cs-root"), data.html);
  const rove = () => root.querySelectorAll(".cs-table").forEach(roveThroughCells);
  rove();
  watch(root, (before) => isSame(before, address(), ["error"]) || rove());
}
