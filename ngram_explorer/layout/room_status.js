// Writes a room's counts as they change. If the page itself is out of date it asks for a rerun, one at a time.

const BETWEEN_MS = 40;
const RETRY_MS = 1000;
const SILENCE_MS = 30000; // the server replies within 20 s, even with no news
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

class RoomStatus {
  constructor(parent) {
    this.node = parent.appendChild(Object.assign(document.createElement("p"), { className: "room-counts" }));
    this.interrupt = () => this.request?.abort();
    document.addEventListener("visibilitychange", this.interrupt);
    this.listen();
  }

  write(counts) {
    const spans = counts.map(([number, words]) => {
      const span = document.createElement("span");
      span.append(Object.assign(document.createElement("b"), { textContent: number }), ` ${words}`);
      return span;
    });
    this.node.replaceChildren(...spans);
  }

  update({ drawn, counts }) {
    this.drawn = drawn;
    if (!this.stamps) this.write(counts);
    this.catchUp();
  }

  catchUp() {
    if (!this.stamps || !this.drawn || this.isRerunning || this.isRemoved) return;
    const [drawn, now] = [this.drawn, this.stamps].map((stamps) => Object.keys(this.drawn).map((name) => stamps[name]).join());
    if (now === this.askedFor) return;
    this.askedFor = now;
    if (now === drawn) return;
    this.isRerunning = true;
    window.livePost.send({}, () => {
      this.isRerunning = false;
      this.catchUp();
    });
  }

  // A hidden tab holds no request open, as a browser allows only six to one server.
  async listen() {
    let seen = "";
    while (!this.isRemoved) {
      const request = (this.request = new AbortController());
      const timer = setTimeout(this.interrupt, SILENCE_MS);
      try {
        const response = document.hidden ? null : await fetch(`live/room/status?seen=${seen}`, { signal: request.signal });
        if (response?.status === 200) {
          const reply = await response.json();
          [seen, this.stamps] = [reply.seen, reply.news.stamps];
          this.write(reply.news.counts);
          this.catchUp();
        }
        await pause(response?.ok ? BETWEEN_MS : RETRY_MS);
      } catch {
        if (!request.signal.aborted) await pause(RETRY_MS);
      }
      clearTimeout(timer);
    }
  }

  remove() {
    this.isRemoved = true;
    this.interrupt();
    document.removeEventListener("visibilitychange", this.interrupt);
    this.node.remove();
  }
}

export default function ({ parentElement, data }) {
  const status = (parentElement.roomStatus ??= new RoomStatus(parentElement));
  status.update(data);
  const call = (parentElement.latestCall = {}); // see live/panel_loader.js
  return () => {
    if (parentElement.latestCall !== call) return;
    status.remove();
    delete parentElement.roomStatus;
  };
}
