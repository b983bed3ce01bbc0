// A scrolling list of rows of any height, of which only those near the screen exist.

import { el } from "./dom.js";

const OVERSCAN = 250; // Pixels drawn beyond each edge.
const FIRST_SIGHT = 300; // Milliseconds in which only the rows on screen are drawn.

/** The last index of a sorted array whose value is at most `value`, or 0. */
export function floorIndex(sorted, value) {
  let low = 0;
  let high = sorted.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

export class VirtualList {
  /** `draw(item)` makes a row; `estimate(item, width)` guesses its height until it is drawn. */
  constructor(scroller, { draw, estimate, onDrawn }) {
    Object.assign(this, { scroller, draw, estimate, onDrawn });
    this.content = el("div.virtual");
    this.nodes = new Map();
    this.items = [];
    this.heights = new Float64Array(0);
    this.tops = new Float64Array(1);
    this.pending = null;
    this.revealed = null;
    this.overscan = 0;
    this.widening = setTimeout(() => {
      this.overscan = OVERSCAN;
      this.update();
    }, FIRST_SIGHT);
    scroller.append(this.content);
    scroller.addEventListener("scroll", () => this.update(), { passive: true });
    scroller.addEventListener("keydown", (event) => this.onKey(event));
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.resized()));
    this.observer.observe(scroller);
    document.fonts.ready.then(() => this.resized());
  }

  /** Replaces the rows, and puts row `index` at `offset` pixels from the top. */
  setItems(items, index = 0, offset = 0) {
    const width = this.scroller.clientWidth || 900;
    this.items = items;
    this.revealed = null;
    this.heights = Float64Array.from(items, (item) => this.estimate(item, width));
    this.nodes.clear();
    this.content.replaceChildren();
    this.sum();
    this.settle(index, offset);
  }

  /** Draws one row again, if it is near the screen. */
  redraw(index) {
    this.nodes.get(index)?.remove();
    this.nodes.delete(index);
    this.update();
  }

  /** The first row on screen, and its offset from the top. */
  position() {
    const index = this.indexAt(this.scroller.scrollTop);
    return [index, this.tops[index] - this.scroller.scrollTop];
  }

  offsetOf(index) {
    return this.tops[index] - this.scroller.scrollTop;
  }

  indexAt(y) {
    return Math.max(0, Math.min(floorIndex(this.tops, y), this.items.length - 1));
  }

  /** Scrolls as little as shows the whole row. */
  reveal(index, margin = 0) {
    const room = this.scroller.clientHeight;
    this.revealed = { index, margin, room };
    const lowest = () => Math.max(0, room - this.heights[index] - margin);
    if (!room || this.offsetOf(index) < margin) return this.settle(index, margin);
    if (this.offsetOf(index) <= lowest()) return;
    this.settle(index, lowest());
    this.settle(index, lowest()); // Its true height is known only now.
  }

  /** The browser would glide to where the end was guessed to be, and stop short of it. */
  onKey(event) {
    if (event.key !== "End" || event.target.matches("input, textarea")) return;
    event.preventDefault();
    this.settle(this.items.length, this.scroller.clientHeight);
  }

  /** A revealed row stays whole when the list shrinks, unless it has been scrolled away from. */
  resized() {
    const { index, margin, room } = this.revealed ?? {};
    const held = this.revealed && this.offsetOf(index) >= 0 && this.offsetOf(index) < room;
    this.update();
    if (held) this.reveal(index, margin);
  }

  update() {
    this.settle(...(this.pending ?? this.position()));
  }

  /** Draws around one row, and holds that row still while guesses give way to measurements. */
  settle(index, offset) {
    const hidden = !this.scroller.clientWidth;
    this.pending = hidden ? [index, offset] : null;
    if (hidden) return;
    for (let pass = 0; pass < 4; pass++) {
      const room = this.scroller.clientHeight;
      const top = Math.max(0, Math.min(this.tops[index] - offset, this.tops.at(-1) - room));
      this.drawRange(this.indexAt(top - this.overscan), this.indexAt(top + room + this.overscan));
      if (!this.measure()) break;
    }
    const top = this.tops[index] - offset;
    if (Math.abs(this.scroller.scrollTop - top) >= 1) this.scroller.scrollTop = top;
    this.onDrawn?.();
  }

  drawRange(first, last) {
    for (const [index, node] of this.nodes) {
      if (index >= first && index <= last) continue;
      // The keys must go on working when the focused row scrolls away.
      if (node.matches(":focus-within")) this.scroller.focus({ preventScroll: true });
      node.remove();
      this.nodes.delete(index);
    }
    let next = null;
    for (let index = Math.min(last, this.items.length - 1); index >= first; index--) {
      if (!this.nodes.has(index)) {
        this.nodes.set(index, this.content.insertBefore(this.draw(this.items[index], index), next));
      }
      next = this.nodes.get(index);
    }
    this.first = first;
    this.content.style.paddingTop = `${this.tops[first]}px`;
  }

  measure() {
    let changed = false;
    for (const [index, node] of this.nodes) {
      const { height } = node.getBoundingClientRect();
      if (Math.abs(height - this.heights[index]) < 0.25) continue;
      this.heights[index] = height;
      changed = true;
    }
    if (changed) {
      this.sum();
      this.content.style.paddingTop = `${this.tops[this.first]}px`;
    }
    return changed;
  }

  sum() {
    this.tops = new Float64Array(this.heights.length + 1);
    this.heights.forEach((height, i) => (this.tops[i + 1] = this.tops[i] + height));
    this.content.style.height = `${this.tops.at(-1)}px`;
  }

  destroy() {
    clearTimeout(this.widening);
    this.observer.disconnect();
  }
}
