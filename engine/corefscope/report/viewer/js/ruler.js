// A strip under a column's name that stands for the whole document: where the errors are, where
// the lit entities are mentioned, and what is on screen.

import { el, svg } from "./dom.js";
import { entityColour, kindColour } from "./marks.js";

const STEPS = 300;
const REACH = 4; // Pixels within which a click means a tick.

export class Ruler {
  constructor(scene, column, { onJump, onPick }) {
    Object.assign(this, { scene, column, cards: [] });
    this.window = el("div.window");
    this.errors = svg("g");
    this.entities = svg("g");
    const box = { viewBox: `0 0 ${STEPS} 10`, preserveAspectRatio: "none" };
    const onclick = (event) => {
      const { left, width } = this.node.getBoundingClientRect();
      const distance = (card) => Math.abs(left + (width * (this.stepOf(card.spans[0][0]) + 0.5)) / STEPS - event.clientX);
      const near = this.errors.matches(".hushed") ? [] : this.cards.filter((card) => distance(card) <= REACH);
      if (near.length) onPick(near.sort((a, b) => distance(a) - distance(b))[0]);
      else onJump(scene.rowOf(((event.clientX - left) / width) * scene.length));
    };
    const title = `The whole document, from left to right. Click to go there, or on a tick to open its ${scene.noun}.`;
    const picture = svg("svg", box, this.errors, this.entities);
    this.node = el("div.ruler", { title, onclick, "aria-hidden": "true" }, this.window, picture);
  }

  showCards(cards) {
    this.cards = cards;
    const byKind = Map.groupBy(cards, (card) => card.kinds[0]);
    const ticks = [...byKind].map(([kind, some]) => {
      return this.ticks(some.map((card) => card.spans[0][0]), kindColour(kind));
    });
    this.errors.replaceChildren(...ticks);
  }

  /** The lit entities take the place of the errors. */
  showEntities(entities) {
    const ticks = [...entities].map((entity) => {
      const starts = this.scene.mentionsOf(this.column, entity).map((mention) => mention.start);
      return this.ticks(starts, entityColour(this.scene.entities[entity]));
    });
    this.entities.replaceChildren(...ticks);
    this.errors.classList.toggle("hushed", ticks.length > 0);
  }

  showWindow(firstWord, lastWord) {
    this.window.hidden = firstWord === 0 && lastWord + 1 === this.scene.length;
    this.window.style.left = `${(100 * firstWord) / this.scene.length}%`;
    this.window.style.width = `${(100 * (lastWord + 1 - firstWord)) / this.scene.length}%`;
  }

  stepOf(word) {
    return Math.floor((STEPS * word) / this.scene.length);
  }

  ticks(words, colour) {
    const steps = new Set(words.map((word) => this.stepOf(word)));
    return svg("path", { d: [...steps].map((x) => `M${x + 0.5} 1v8`).join(""), "--tick": colour });
  }
}
