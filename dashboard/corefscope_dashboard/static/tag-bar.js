// Tags and a note for the chosen error. A key takes effect at once; notes.js sees it to the disk.

import { address, follow, navigate, patched, read } from "./address.js";
import { el } from "./engine/dom.js";
import { figure } from "./engine/viewer.js";
import { judging } from "./judged.js";
import { takeKeys } from "./keys.js";
import { forget, isSaved, keep, learn, offered, own, send, watchNotes } from "./notes.js";

const NUMBER_KEYS = [..."1234567890"];
const [OPEN, UNDO] = ["corefscope.judging", "corefscope.undo"];
const MOST_UNDOS = 200;
const bars = new WeakMap();

/** This tab's changes, so that undo never takes back another tab's. They survive a reload. */
function undoable(change) {
  const steps = JSON.parse(sessionStorage.getItem(UNDO) ?? "[]");
  if (change) sessionStorage.setItem(UNDO, JSON.stringify(change(steps).slice(-MOST_UNDOS)));
  return steps;
}

function subjectOf({ mistake, subject }) {
  return [mistake, ...subject];
}

/** The address of the chosen error, for undo to come back to. */
function placeOfCard() {
  const { card, host } = judging;
  return (card ? patched({ [host.parameters.error]: `${card.ids[0]}@${card.runs[0]}` }) : address()).href;
}

class TagBar {
  constructor(root, data) {
    this.data = data;
    this.draft = null; // The note that is being typed. It stays with its error, whatever the view does.
    this.used = new Set();
    this.tags = el("div.tags", { role: "group", "aria-label": "Tags" });
    this.newTag = this.field("input.new", "New tag (t)", () => this.addTag());
    this.note = this.field("textarea", "Note (w)", () => this.note.blur());
    this.note.rows = 1;
    this.note.maxLength = data.longest.note;
    this.newTag.maxLength = data.longest.tag;
    this.note.onfocus = () => this.beginNote();
    this.note.oninput = () => this.keepNote();
    this.note.onblur = () => this.sendNote();
    this.progress = el("span.progress");
    this.status = el("span.status", { role: "status" });
    const onclick = () => this.undo();
    this.undoButton = el("button.undo", { type: "button", onclick }, el("kbd", {}, "u"), "Undo");
    const rest = el("div.rest", {}, this.progress, this.note, this.status, this.undoButton);
    this.node = el("div.tag-bar", {}, this.tags, rest);
    root.append(this.node);
    takeKeys(root, this);
    watchNotes(root, (news) => this.hear(news));
  }

  field(selector, label, onEnter) {
    const onkeydown = (event) => {
      if (event.isComposing) return;
      if (event.key === "Escape") event.target.blur();
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      onEnter();
    };
    return el(selector, { placeholder: label, "aria-label": label, dir: "auto", onkeydown });
  }

  update(data) {
    this.data = data;
    learn(data.notes);
    judging.host?.showJudged();
    this.draw();
  }

  get isOpen() {
    return Boolean(this.data.sample) || sessionStorage.getItem(OPEN) === "true";
  }

  toggle(isOpen = !this.isOpen) {
    sessionStorage.setItem(OPEN, isOpen);
    this.draw();
  }

  draw() {
    const { mistake } = judging.card ?? {};
    const { tags, note } = own(mistake);
    this.node.getRootNode().host.toggleAttribute("data-folded", !this.isOpen);
    const opener = { hidden: Boolean(this.data.sample), ariaExpanded: String(this.isOpen) };
    if (judging.host) Object.assign(judging.host.opener, opener);
    const shown = [...new Set([...offered(), ...tags])];
    const state = JSON.stringify([shown, offered(), tags, !mistake]);
    if (state !== this.drawn) {
      const focused = this.node.getRootNode().activeElement?.dataset.tag;
      for (const old of this.tags.querySelectorAll(".choice")) old.remove();
      if (!this.newTag.parentNode) this.tags.append(this.newTag);
      this.newTag.before(...shown.map((tag) => this.drawTag(tag, tags.includes(tag), !mistake)));
      [...this.tags.querySelectorAll("[data-tag]")].find((b) => b.dataset.tag === focused)?.focus();
    }
    this.drawn = state;
    if (!this.draft && this.note.value !== note) this.note.value = note;
    this.newTag.disabled = !mistake;
    this.note.disabled = !mistake && !this.draft;
    this.note.placeholder = mistake ? "Note (w)" : "Choose an error to tag it";
    this.undoButton.disabled = !undoable().length;
    this.drawProgress();
  }

  drawTag(tag, on, disabled) {
    const key = NUMBER_KEYS[offered().indexOf(tag)];
    const keys = key && `${key} tags and moves on. Shift+${key} tags or untags, and stays.`;
    const attributes = {
      type: "button",
      title: [this.data.meanings.find(([name]) => name === tag)?.[1], keys].join(" ").trim(),
      "data-tag": tag,
      "aria-pressed": String(on),
      disabled: disabled && "",
      onclick: () => this.tag(tag, !on),
    };
    const label = `Hide the button “${tag}”. Errors keep the tag.`;
    const onclick = () => this.change({ do: "withdraw", tag });
    const hide = { type: "button", title: label, "aria-label": label, onclick };
    return el(
      "span.choice",
      {},
      el("button.tag", attributes, key && el("kbd", {}, key), el("bdi", {}, tag)),
      offered().includes(tag) && el("button.hide", hide, "×"),
    );
  }

  drawProgress() {
    const sample = (this.data.sample?.at(-1) ?? []).map((mistake, index) => [mistake, this.data.names[index]]);
    const open = sample.filter(([mistake]) => !own(mistake).tags.length);
    const done = sample.length - open.length;
    const onclick = () => navigate({ [judging.host.parameters.error]: open[0][1] });
    const isHere = open.some(([mistake]) => mistake === judging.card?.mistake);
    const parts = [
      el("progress", { max: sample.length, value: done, "aria-hidden": "true" }),
      el("b", {}, `${figure(done)} of ${figure(sample.length)} judged`),
      open.length && !isHere ? el("button.go", { type: "button", onclick }, "Go on") : "",
    ];
    this.progress.replaceChildren(...(sample.length ? parts : []));
  }

  press(event) {
    const plain = NUMBER_KEYS.indexOf(event.key);
    const shifted = event.shiftKey ? NUMBER_KEYS.indexOf(event.code.replace("Digit", "")) : -1;
    const tag = offered()[plain < 0 ? shifted : plain];
    const field = { t: this.newTag, w: this.note }[event.key];
    if (event.repeat || !(event.key === "u" || (judging.card && (tag || field)))) return;
    event.preventDefault();
    this.toggle(true);
    if (field) field.focus();
    else if (!tag) this.undo();
    else if (plain >= 0) this.tag(tag, true, true);
    else this.tag(tag, !own(judging.card.mistake).tags.includes(tag));
  }

  tag(tag, on, movesOn = false) {
    const { card, host } = judging;
    if (own(card.mistake).tags.includes(tag) !== on) {
      // A list that is filtered by tag would shift under the keys if it were recounted. Any other is
      // recounted at least at a tag's first use, so that the filters offer that tag.
      const isFiltered = read("tag").length || read("not_tag").length;
      const recount = !isFiltered && !(movesOn && this.used.has(tag));
      this.used.add(tag);
      this.change({ do: "tag", tag, on, subject: subjectOf(card), sample: this.data.sample }, { recount });
    }
    if (movesOn) host.view.moveOn();
  }

  addTag() {
    const tag = this.newTag.value.trim().replace(/\s+/g, " ");
    if (tag) this.tag(tag, true);
    this.newTag.value = "";
    this.newTag.blur();
  }

  beginNote() {
    const { card } = judging;
    this.draft ??= { subject: subjectOf(card), seen: own(card.mistake).note, href: placeOfCard() };
  }

  keepNote() {
    this.beginNote();
    const { subject, seen, kept } = this.draft;
    this.draft.kept = keep({ do: "note", subject, seen, text: this.note.value });
    if (kept) forget(kept);
  }

  sendNote() {
    const { kept, href } = this.draft ?? {};
    this.draft = null;
    if (kept && kept.text.trim() !== kept.seen) this.change(kept, { href });
    if (kept) forget(kept);
    this.draw();
  }

  change(change, { href = placeOfCard(), recount = false } = {}) {
    const step = send(change, { recount });
    undoable((steps) => [...steps, { step, href }]);
    this.draw();
  }

  undo() {
    const last = undoable((steps) => steps.slice(0, -1)).at(-1);
    if (!last) return void (this.status.textContent = "There is nothing to undo in this tab.");
    send({ do: "undo", step: last.step }, { recount: true });
    follow(last.href);
  }

  hear({ change, message, refusal, failure }) {
    if (refusal) undoable((steps) => steps.filter(({ step }) => step !== change.id));
    if (refusal && change.tag) this.newTag.value ||= change.tag;
    if (refusal || failure) this.status.textContent = refusal ? "Not saved" : "Not saved yet";
    else if (!isSaved()) this.status.textContent = "Saving…";
    else if (change) this.status.textContent = message || "Saved";
    this.status.classList.toggle("failed", this.status.textContent.startsWith("Not"));
    this.draw();
  }

  destroy() {
    this.sendNote();
    if (judging.bar !== this) return;
    judging.bar = null;
    if (judging.host) judging.host.opener.hidden = true;
  }
}

// A tab that is closed may never be opened again, so a note goes as soon as the tab is out of sight.
document.addEventListener("visibilitychange", () => document.hidden && judging.bar?.sendNote());

export default function ({ parentElement, data }) {
  if (!bars.has(parentElement)) bars.set(parentElement, new TagBar(parentElement, data));
  const bar = (judging.bar = bars.get(parentElement));
  bar.update(data);
  return () => bar.destroy();
}
