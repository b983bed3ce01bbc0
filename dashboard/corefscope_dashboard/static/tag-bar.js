// Tags and a note for the chosen error. Comes after dom.js, links.js, judged.js and tag-requests.js.
//
// Nothing shows as set, and the view does not move on, until the server says that it is on disk.

const NUMBER_KEYS = [..."1234567890"];
const RECOUNT = 1200; // Milliseconds of rest before the page around the bar counts tags again.
const bars = new WeakMap();

/** Notes that are typed and not yet on disk, by mistake: `{text, seen, sent}`. */
const drafts = (window.corefscopeDrafts ??= new Map());
window.onbeforeunload = () => (unanswered.size || drafts.size ? "Not saved yet" : undefined);

function ownJudgement(mistake) {
  return judging.said[mistake]?.find(({ judge }) => !judge) ?? { tags: [], note: "" };
}

function addressAt(name) {
  const target = new URL(location.href);
  target.searchParams.set(judging.host.parameters.error, name);
  return target.href;
}

class TagBar {
  constructor(root) {
    this.requests = new Requests(
      (request, reply) => this.answered(request, reply),
      () => this.say("Not saved yet: the server has not answered. Trying again.", true),
    );
    this.tags = el("div.tags", { role: "group", "aria-label": "Tags" });
    this.newTag = this.field("input.new", "New tag (t)", () => this.addTag());
    this.note = this.field("textarea", "Note (w)", () => this.note.blur());
    this.note.rows = 1;
    this.note.oninput = () => this.draft();
    this.note.onblur = () => this.leave();
    this.progress = el("span.progress");
    this.status = el("span.status", { role: "status" });
    const onclick = () => this.undo();
    this.undoButton = el("button.undo", { type: "button", onclick }, el("kbd", {}, "u"), "Undo");
    const rest = el("div.rest", {}, this.progress, this.note, this.status, this.undoButton);
    this.node = el("div.tag-bar", {}, this.tags, rest);
    root.append(this.node);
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

  update(data, setState) {
    this.data = data;
    showJudged(data.said);
    this.requests.receive(data.replies, setState);
    this.draw();
  }

  draw() {
    const { mistake } = judging.card ?? {};
    const { tags, note } = ownJudgement(mistake);
    const shown = [...new Set([...this.data.offered, ...tags])];
    const state = JSON.stringify([shown, this.data.offered, tags, !mistake]);
    if (state !== this.drawn) {
      const focused = this.node.getRootNode().activeElement?.dataset.tag;
      for (const old of this.tags.querySelectorAll(".choice")) old.remove();
      if (!this.newTag.parentNode) this.tags.append(this.newTag);
      this.newTag.before(...shown.map((tag) => this.drawTag(tag, tags.includes(tag), !mistake)));
      [...this.tags.querySelectorAll("[data-tag]")].find((b) => b.dataset.tag === focused)?.focus();
    }
    this.drawn = state;
    const text = drafts.get(mistake)?.text ?? note;
    if (this.note.value !== text) this.note.value = text;
    this.note.disabled = this.newTag.disabled = !mistake;
    this.note.placeholder = mistake ? "Note (w)" : "Choose an error to tag it";
    this.undoButton.disabled = !undoable().length;
    this.drawProgress();
  }

  drawTag(tag, on, disabled) {
    const key = NUMBER_KEYS[this.data.offered.indexOf(tag)];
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
    const onclick = () => this.ask({ do: "withdraw", tag });
    const hide = { type: "button", title: label, "aria-label": label, onclick };
    return el(
      "span.choice",
      {},
      el("button.tag", attributes, key && el("kbd", {}, key), el("bdi", {}, tag)),
      this.data.offered.includes(tag) && el("button.hide", hide, "×"),
    );
  }

  drawProgress() {
    const { sample } = this.data;
    const open = sample.filter(([mistake]) => !ownJudgement(mistake).tags.length);
    const done = sample.length - open.length;
    const onclick = () => openAddress(addressAt(open[0][1]));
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
    const tag = this.data.offered[plain < 0 ? shifted : plain];
    if (event.repeat) return;
    if (event.key === "u") this.undo();
    else if (!judging.card) return;
    else if (tag && plain >= 0) this.tag(tag, true, true);
    else if (tag) this.tag(tag, !ownJudgement(judging.card.mistake).tags.includes(tag));
    else if (event.key === "t") this.newTag.focus();
    else if (event.key === "w") this.note.focus();
    else return;
    event.preventDefault();
  }

  tag(tag, on, movesOn = false) {
    this.ask({ do: "tag", tag, on, mistake: judging.card.mistake }, { movesOn });
  }

  addTag() {
    if (this.newTag.value.trim()) this.tag(this.newTag.value, true);
    this.newTag.blur();
  }

  draft() {
    const { mistake } = judging.card;
    const { note } = ownJudgement(mistake);
    const { seen = note, sent, text } = drafts.get(mistake) ?? {};
    drafts.set(mistake, { seen: sent ? text.trim() : seen, text: this.note.value });
  }

  /** The note of the error that is being left goes to the disk. */
  leave() {
    const { mistake } = judging.card ?? {};
    const draft = drafts.get(mistake);
    if (!draft || draft.sent) return;
    draft.sent = true;
    this.ask({ do: "note", mistake, text: draft.text, seen: draft.seen });
  }

  undo() {
    if (unanswered.size) return void (this.undoesNext = true);
    const last = undoable().at(-1);
    if (last) this.ask({ do: "undo", step: last.step }, { href: last.href });
    else this.say("There is nothing to undo in this tab.");
  }

  ask(sent, kept) {
    clearTimeout(this.recount);
    const { ids, runs } = judging.card ?? {};
    const href = ids ? addressAt(`${ids[0]}@${runs[0]}`) : location.href;
    this.requests.add(sent, { href, ...kept });
    if (!this.status.matches(".failed")) this.say("Saving…");
  }

  answered({ sent, href, movesOn }, { failure, message, changed }) {
    const draft = sent.do === "note" && drafts.get(sent.mistake);
    if (failure) {
      if (draft) draft.sent = false;
      this.undoesNext = false;
      return this.say(`Not saved. ${failure}`, true);
    }
    if (draft?.text === sent.text) drafts.delete(sent.mistake);
    if (sent.tag === this.newTag.value) this.newTag.value = "";
    if (changed) undoable((steps) => [...steps, { step: sent.id, href }]);
    if (!unanswered.size) this.say(message || "Saved");
    if (sent.do === "undo") {
      undoable((steps) => steps.filter(({ step }) => step !== sent.step));
      openAddress(href);
    } else if (this.undoesNext && !unanswered.size) {
      this.undoesNext = false;
      this.undo();
    } else {
      if (movesOn && judging.card?.mistake === sent.mistake) judging.host.view.moveOn();
      const stayed = judging.card?.mistake === sent.mistake;
      if (stayed) this.recountAtRest();
    }
  }

  /** Sent before the server has answered a control, the old address would take its change back. */
  recountAtRest() {
    clearTimeout(this.recount);
    this.recount = setTimeout(() => {
      this.recount = null;
      if (document.querySelector("[data-test-script-state=notRunning]")) openAddress(location.href);
      else this.recountAtRest();
    }, RECOUNT);
  }

  say(text, failed = false) {
    this.status.textContent = text;
    this.status.classList.toggle("failed", failed);
  }

  destroy() {
    this.leave();
    this.requests.stop();
    clearTimeout(this.recount);
    this.node.remove();
    if (judging.bar === this) judging.bar = null;
  }
}

for (const use of ["pointerup", "keydown"]) {
  addEventListener(use, () => judging.bar?.recount && judging.bar.recountAtRest(), true);
}

export default function ({ parentElement, data, setStateValue }) {
  if (!bars.has(parentElement)) bars.set(parentElement, new TagBar(parentElement));
  const bar = (judging.bar = bars.get(parentElement));
  bar.update(data, setStateValue);
  return () => (bar.destroy(), bars.delete(parentElement));
}
