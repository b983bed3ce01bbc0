// A strip under a column's name that stands for the whole document: where the errors are, where
// the lit entities are mentioned, and what is on screen.

import { el, svg } from "./dom.js";
import { entityColour, kindColour } from "./marks.js";

const STEPS = 300;

export class Ruler {
  constructor(scene, column, onJump) {
    Object.assign(this, { scene, column });
    this.window = el("div.window");
    this.errors = svg("g");
    this.entities = svg("g");
    const box = { viewBox: `0 0 ${STEPS} 10`, preserveAspectRatio: "none" };
    const onclick = (event) => {
      const { left, width } = this.node.getBoundingClientRect();
      onJump(scene.rowOf(((event.clientX - left) / width) * scene.length));
    };
    const title = "The whole document, from left to right. Click to go there.";
    const picture = svg("svg", box, this.errors, this.entities);
    this.node = el("div.ruler", { title, onclick, "aria-hidden": "true" }, this.window, picture);
  }

  showCards(cards) {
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

  ticks(words, colour) {
    const steps = new Set(words.map((word) => Math.floor((STEPS * word) / this.scene.length)));
    return svg("path", { d: [...steps].map((x) => `M${x + 0.5} 1v8`).join(""), "--tick": colour });
  }
}
