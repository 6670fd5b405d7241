// Carries messages from the app's own components to Python, in order. Each is kept until a receipt covers it, so none
// is lost to a quick hand, a change of page or a dropped connection.

class Post {
  constructor() {
    Object.assign(this, { waiting: [], sent: 0, receipt: {}, downloaded: new Set() });
    this.notice = document.body.appendChild(Object.assign(document.createElement("p"), { className: "notice" }));
    this.notice.onclick = () => this.say("");
    keepSettingsOutOfHistory(() => this.receipt.address ?? location.search);
    onReconnect(() => this.send({}));
    document.addEventListener("click", ({ target }) => target.closest?.(".st-key-link button") && this.copyLink(), true);
    document.addEventListener("click", (event) => this.carryPress(event), true);
  }

  // See repeating_button in layout/widgets.py.
  carryPress(event) {
    const pressed = event.target.closest?.('[class*="st-key-repeating-"]');
    if (!pressed || !event.target.closest("button:enabled")) return;
    event.stopPropagation();
    this.send({ button: pressed.className.match(/st-key-repeating-(\w+)/)[1] });
  }

  // The number that a receipt will show once this is done.
  send(message, then) {
    this.waiting.push({ message: { ...message, number: ++this.sent }, then });
    this.flush();
    return this.sent;
  }

  flush() {
    document.body.ariaBusy = "true";
    this.deliver?.("messages", { to: this.receipt.session, all: this.waiting.map(({ message }) => message) });
  }

  received(receipt) {
    const isNewSession = receipt.session !== this.receipt.session;
    const done = this.waiting.filter(({ message }) => message.number <= receipt.handled);
    Object.assign(this, { receipt, waiting: this.waiting.slice(done.length) });
    if (isNewSession && this.waiting.length) this.flush();
    document.body.ariaBusy = String(this.waiting.length > 0);
    document.body.dataset.shown = receipt.address;
    for (const { then } of done) then?.();
    for (const download of receipt.downloads) this.download(download);
  }

  say(text, { isError = false, stays = isError } = {}) {
    clearTimeout(this.timer);
    Object.assign(this.notice, { textContent: text, role: isError ? "alert" : "status" });
    if (!stays) this.timer = setTimeout(() => this.notice.replaceChildren(), 3000);
  }

  async download({ id, url, name }) {
    if (this.downloaded.has(id)) return;
    this.downloaded.add(id);
    const slow = setTimeout(() => this.say(`Preparing ${name}…`, { stays: true }), 400);
    try {
      const response = await fetch(url);
      if (!response.ok) return this.say(await response.text(), { isError: true });
      this.save(await response.blob(), name);
      this.say("");
    } catch {
      this.say(`The connection failed, so ${name} was not downloaded. Try again.`, { isError: true });
    } finally {
      clearTimeout(slow);
    }
  }

  save(blob, download) {
    const href = URL.createObjectURL(blob);
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  // At once, while the browser still counts the press; and again if a value that was being typed changes the link.
  copyLink() {
    if (document.querySelector(".address")) return; // the press closes the box
    const first = this.receipt.link;
    this.copy();
    this.send({}, () => this.receipt.link === first || this.copy());
  }

  // navigator.clipboard does not exist on a plain-HTTP classroom address.
  copy() {
    this.say(location.origin + location.pathname + this.receipt.link);
    getSelection().selectAllChildren(this.notice);
    const write = (event) => {
      event.clipboardData.setData("text/plain", this.notice.textContent);
      event.preventDefault();
    };
    document.addEventListener("copy", write);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", write);
    getSelection().removeAllRanges();
    if (isCopied) this.say("The link is copied.");
    else this.say("This browser would not copy the link. Select it in the box, and copy it yourself.", { isError: true });
  }
}

export default function ({ data, setStateValue }) {
  const post = (window.livePost ??= new Post());
  if (data) post.received(data);
  else post.deliver = setStateValue;
}
