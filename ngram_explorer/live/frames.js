// Frames from Python's route, one request at a time: first the one under the hand, then those on either side.

const QUICK_FRAME_MS = 80; // slower frames are not fetched ahead, as a guess would hold up the one that is needed

class Frames {
  constructor(panel) {
    Object.assign(this, { panel, address: null, known: new Map(), needed: null, ahead: [], isQuick: true });
  }

  reset(address) {
    if (address !== this.address) Object.assign(this, { address, known: new Map(), needed: null, ahead: [], isQuick: true });
    else this.known.clear(); // the text behind an address can change, as a room's does
  }

  show(moved) {
    const key = JSON.stringify(moved);
    const frame = this.known.get(key);
    this.needed = frame ? null : key;
    this.wake?.();
    if (frame) this.panel.draw(frame, true);
    else this.fetchAll();
  }

  expect(likelyMoves) {
    this.ahead = likelyMoves.map((moved) => JSON.stringify(moved));
    // After the paint, so that asking for the next frame does not delay this one.
    requestAnimationFrame(() => setTimeout(() => this.fetchAll()));
  }

  next() {
    return this.needed ?? (this.isQuick ? this.ahead.find((key) => !this.known.has(key)) : null);
  }

  async fetchAll() {
    if (this.fetching) return;
    this.fetching = true;
    try {
      for (let key = this.next(); key; key = this.next()) await this.fetchOne(key);
    } catch {
      // The connection is down. The next move asks again, and a release is kept until it is back.
    } finally {
      this.fetching = false;
    }
  }

  async fetchOne(key) {
    const { address, needed } = this;
    const started = performance.now();
    const response = await fetch(`${address}${address.includes("?") ? "&" : "?"}moved=${encodeURIComponent(key)}`);
    const frame = response.ok ? await response.json() : {};
    if (address !== this.address) return;
    this.isQuick = performance.now() - started < QUICK_FRAME_MS;
    const contents = Object.values(frame);
    const pauses = contents.filter((content) => content.awaits).map((content) => content.pause);
    const isEarly = pauses.length > 0; // training, or the transformer, has not got there yet
    if (isEarly || contents.some((content) => content.failed)) this.ahead = [];
    else this.known.set(key, frame);
    // A frame that the hand has passed is still newer than the screen, unless a later one has been shown.
    if (this.needed && (key === needed || key === this.needed)) this.panel.draw(frame, true);
    if (key !== this.needed) return;
    if (isEarly) await new Promise((wake) => setTimeout((this.wake = wake), 1000 * Math.min(...pauses)));
    else this.needed = null;
  }
}
