// What is typed is kept in the browser until Python says that it has saved the same text.

const TYPING_DELAY_MS = 900;
const AGAIN_MS = 3000;

class AnswerBox {
  constructor(parent, { key, label, rows }) {
    this.input = Object.assign(document.createElement(rows > 1 ? "textarea" : "input"), { rows, dir: "auto", autocomplete: "off" });
    Object.assign(this.input, { placeholder: label, ariaLabel: label });
    this.note = document.createElement("small");
    this.node = parent.appendChild(Object.assign(document.createElement("div"), { className: "answer-box" }));
    this.node.append(this.input, this.note);
    Object.assign(this, { key, draft: this.stored((drafts) => drafts.getItem(key)) ?? null });
    this.input.oninput = () => this.typed();
    this.input.onchange = () => this.send();
  }

  stored(act) {
    try {
      return act(localStorage);
    } catch {
      return null; // this browser keeps nothing for a page
    }
  }

  update(data, deliver) {
    Object.assign(this, { data, deliver });
    if (this.timer) this.show();
    else this.send(); // a draft from before a reload
  }

  typed() {
    Object.assign(this, { draft: this.input.value, isSent: false });
    this.stored((drafts) => drafts.setItem(this.key, this.draft));
    this.sendAfter(TYPING_DELAY_MS);
    this.show();
  }

  sendAfter(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), delay);
  }

  get isTooLong() {
    return [...(this.draft ?? "")].length > this.data.longest;
  }

  // The time makes each sending a change, also for a server that has restarted.
  send() {
    this.timer = clearTimeout(this.timer);
    if (this.draft !== null && !this.isTooLong) {
      this.deliver("typed", { text: this.draft, at: Date.now() });
      this.isSent = true;
      this.sendAfter(AGAIN_MS);
    }
    this.show();
  }

  show() {
    if (this.isSent && this.draft === this.data.saved) {
      this.draft = null;
      this.stored((drafts) => drafts.removeItem(this.key));
    }
    const text = this.draft ?? this.data.saved;
    if (this.input.value !== text) this.input.value = text;
    this.note.role = this.isTooLong ? "alert" : null;
    this.note.textContent = this.isTooLong ? this.data.tooLong : this.draft !== null ? "Saving…" : this.data.saved && "Saved";
  }

  remove() {
    clearTimeout(this.timer);
    this.node.remove();
  }
}

export default function ({ parentElement, data, setStateValue }) {
  const box = (parentElement.answerBox ??= new AnswerBox(parentElement, data));
  box.update(data, setStateValue);
  const call = (parentElement.latestCall = {}); // see live/panel_loader.js
  return () => {
    if (parentElement.latestCall !== call) return;
    box.remove();
    delete parentElement.answerBox;
  };
}
