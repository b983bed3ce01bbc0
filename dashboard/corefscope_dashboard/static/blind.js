// The questions of blind_judging.py. An answer shows the next at once; notes.js sees it to the disk.

import { el } from "./engine/dom.js";
import { fill } from "./html.js";
import { takeKeys } from "./keys.js";
import { learn, own, send, watchNotes } from "./notes.js";

function answer({ subject }, answer) {
  send({ do: "answer", subject, answer }, { recount: true });
}

function drawButton(selector, key, label, onclick) {
  const attributes = { type: "button", "aria-keyshortcuts": key, disabled: !onclick && "", onclick };
  return el(selector, attributes, el("kbd", {}, key), el("bdi", {}, label));
}

function drawQuestion(question) {
  const heading = el("h2", {}, "What does ", el("bdi", {}, question.mention), " refer back to?");
  const buttons = question.answers.map(([label, value], index) => {
    return drawButton("button", String(index + 1), label, value && (() => answer(question, value)));
  });
  return [
    el("div.cs-question", {}, heading, el("span", {}, question.place)),
    el("div.cs-answers", {}, buttons),
    fill(el("div"), question.html),
  ];
}

function draw(root, { questions, isLast }) {
  const open = questions.find(({ subject }) => !own(subject[0]).answer);
  const last = open ? questions[questions.indexOf(open) - 1] : questions.at(-1);
  const state = JSON.stringify([open, last?.subject, isLast && !open]);
  if (root.state === state) return;
  root.state = state;
  const waiting = isLast ? [] : [el("p.cs-note", { role: "status" }, "Waiting for the server to send the next link…")];
  const undo = last ? drawButton("button.cs-undo", "u", "Undo", () => answer(last, "")) : "";
  root.replaceChildren(...(open ? drawQuestion(open) : waiting), undo);
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".cs-root");
  root.classList.add("cs-blind");
  const press = (event) => {
    const button = [...root.querySelectorAll("button")].find((each) => each.ariaKeyShortcuts === event.key);
    if (!button || event.repeat) return;
    event.preventDefault();
    button.click();
  };
  takeKeys(root, { press });
  watchNotes(root, () => draw(root, data));
  learn(data.notes);
  draw(root, data);
}
