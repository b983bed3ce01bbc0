// What each run weighed for one mention: its antecedents in their sentences, each with a bar.

import { el } from "./dom.js";
import { runTag } from "./marks.js";
import { directionOf, gapsBefore, typeset } from "./wording.js";

const WORDS_AROUND = 10;
const FEW = 3;
const WHAT_A_BAR_IS =
  "A percentage is the run's probability that this answer is right. Several antecedents can be " +
  "right at once, so they need not add up to 100%.";
const WHAT_A_RANK_IS = "A raw score. The bar is its rank among the run's links.";

let showsAll = false; // It holds from one mention to the next.

export class WeighedPane {
  constructor(scene) {
    this.scene = scene;
    this.node = el("div.weighed", { hidden: "", role: "group", "aria-label": "What was weighed" });
  }

  has(key) {
    return Object.hasOwn(this.scene.weighed?.mentions ?? {}, key);
  }

  /** Shows the mention with this key, and hides the pane if no run weighed anything for it. */
  show(key) {
    const { scene } = this;
    const [span, runs] = this.has(key) ? scene.weighed.mentions[key] : [];
    this.node.hidden = !span;
    if (!span) return;
    const mention = el("q", {}, el("bdi", {}, typeset(this.lineOf(span)[1])));
    const lists = runs.map((answers, i) => {
      const column = scene.weighed.columns[i];
      const name = runs.length > 1 && el("div.whose", {}, runTag(column), el("bdi", {}, column.name));
      const listed = typeof answers === "string" ? el("p.note", {}, answers) : this.drawAnswers(answers);
      return el("div.options", { "--run": `var(--cs-run-${column.position})` }, name, listed);
    });
    const onclick = () => {
      showsAll = !showsAll;
      this.show(key);
      this.node.querySelector("button").focus();
    };
    const folds = runs.some((answers) => Array.isArray(answers) && answers.length > FEW);
    const all = folds && el("button.step", { type: "button", onclick }, showsAll ? "Show fewer" : "Show the others");
    const title = el("span", {}, el("b", {}, "Antecedents weighed for "), mention);
    this.node.replaceChildren(el("div.about", {}, title, all), el("div.runs", {}, lists));
  }

  /** Folded, they are the chosen one, the best right one, and the runner-up. */
  drawAnswers(answers) {
    const right = answers.findIndex(([, isRight]) => isRight);
    const few = [...new Set([0, right, ...answers.keys()])].slice(0, FEW);
    return answers.map((answer, place) => (showsAll || few.includes(place)) && this.drawAnswer(answer, place));
  }

  drawAnswer([span, right, share, remark], place) {
    const isScore = typeof remark === "number";
    const figure = isScore ? `score ${+remark.toPrecision(3)}` : (remark ?? percent(share));
    const bar = el(
      "span.weight",
      { "--share": share ?? 0, title: share !== null && (isScore ? WHAT_A_RANK_IS : WHAT_A_BAR_IS) },
      figure,
    );
    const labels = el(
      "span.labels",
      {},
      place === 0 && el("span.picked", {}, "chosen"),
      right && el("span.right", { title: "The gold agrees" }, "✓ gold"),
    );
    const answer = el("div.option", {}, bar, span ? this.drawLine(span) : el("i", {}, "No antecedent"), labels);
    answer.classList.toggle("is-right", right);
    answer.classList.toggle("is-chosen", place === 0);
    return answer;
  }

  drawLine(span) {
    const line = this.lineOf(span);
    const [left, text, right] = line;
    const gap = (a, b) => gapsBefore([a.split(" ").at(-1), b.split(" ")[0], ""])[1];
    return el(
      "div.context",
      { dir: directionOf(line.join(" ").split(" ")), title: typeset(line.join(" ").trim()) },
      el("span.before", {}, el("span", {}, typeset(left), gap(left, text))),
      el("mark", {}, typeset(text)),
      el("span.after", {}, gap(text, right), typeset(right)),
    );
  }

  /** The words before a span, its own, and those after it. An excerpt brings them along. */
  lineOf([start, end]) {
    const given = this.scene.weighed.lines[`${start}-${end}`];
    if (given) return given;
    this.words ??= this.scene.rows.flatMap((row) => row.words);
    const edges = [Math.max(0, start - WORDS_AROUND), start, end + 1, end + 1 + WORDS_AROUND];
    return [0, 1, 2].map((i) => this.words.slice(edges[i], edges[i + 1]).join(" "));
  }
}

function percent(share) {
  if (share === null) return "";
  return share < 0.01 ? "<1%" : share > 0.99 ? ">99%" : `${Math.round(100 * share)}%`;
}
