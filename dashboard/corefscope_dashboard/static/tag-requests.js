// The way from the tag bar to the disk. A request stays here until the server has answered it.

const RESEND = 4000; // Milliseconds. The server makes a change once, however often it is sent.
const UNDO_KEY = "corefscope.undo";
const MOST_UNDOS = 200;

/** They outlive the bar, so that a change of page drops none. */
const unanswered = (window.corefscopeUnanswered ??= new Map());

class Requests {
  /** `onAnswer(request, reply)` hears of each once; `onSilence()` when an answer is overdue. */
  constructor(onAnswer, onSilence) {
    Object.assign(this, { onAnswer, onSilence, page: location.pathname });
  }

  /** `sent` goes to the server, and `kept` stays with the request. */
  add(sent, kept = {}) {
    const id = [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("");
    unanswered.set(id, { sent: { ...sent, id }, ...kept });
    this.send();
    return id;
  }

  send() {
    clearTimeout(this.timer);
    if (!unanswered.size) return;
    const requests = [...unanswered.values()].map((request) => request.sent);
    // While another page is being drawn, a rerun of this bar would land in it. Its own bar sends them.
    if (location.pathname === this.page) this.setState("asked", { requests, time: Date.now() });
    this.timer = setTimeout(() => (this.onSilence(), this.send()), RESEND);
  }

  receive(replies, setState) {
    const isFirst = !this.setState;
    this.setState = setState;
    for (const [id, request] of unanswered) {
      if (!replies[id]) continue;
      unanswered.delete(id);
      this.onAnswer(request, replies[id]);
    }
    if (isFirst || !unanswered.size) this.send();
  }

  stop() {
    clearTimeout(this.timer);
  }
}

/** This tab's changes, so that undo never takes back another tab's. They survive a reload. */
function undoable(change = (steps) => steps) {
  const steps = change(JSON.parse(sessionStorage.getItem(UNDO_KEY) ?? "[]")).slice(-MOST_UNDOS);
  sessionStorage.setItem(UNDO_KEY, JSON.stringify(steps));
  return steps;
}
