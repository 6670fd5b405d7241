// Frames from Python, several to a request: the one under the hand, and those that it will have reached by the reply.

const STOPS_AROUND = 3; // kept ready on either side of a hand at rest
const MOST_GUESSES = 16; // in one request
const SPEED_MS = 200; // the hand's speed is taken over this long
const PATIENCE_MS = 500; // a request that has taken longer is called off when the page moves on
const REFUSED = {}; // draws nothing; the page says why on release

class Frames {
  constructor(draw) {
    Object.assign(this, { draw, address: null, known: new Map(), unseen: [], hand: null, delay: 0, replyLength: MOST_GUESSES });
  }

  // The frame under the hand, until it has been drawn.
  get needed() {
    return this.unseen.at(-1);
  }

  reset(address) {
    this.known = new Map(); // the text behind an address can change, as a room's does
    if (address === this.address) return;
    Object.assign(this, { address, unseen: [], hand: null, isSlow: false });
    if (performance.now() - this.request?.started > PATIENCE_MS) this.request.stopper.abort();
    this.wake?.();
  }

  show(moved) {
    this.unseen.push(JSON.stringify(moved));
    this.wake?.();
    this.drawNewest(this.known);
    if (this.needed) this.fetchAll();
  }

  // The hand is at stop `at` of a slider, and `moved` holds the values that it has already changed.
  expect(moved, { setting, stops }, at) {
    const now = performance.now();
    const before = this.hand?.setting === setting ? this.hand.path.filter(({ time }) => now - time < SPEED_MS) : [];
    this.hand = { moved, setting, stops, at, path: [...before, { time: now, at }] };
    // After the paint, so that asking for the next frame does not delay this one.
    requestAnimationFrame(() => setTimeout(() => this.fetchAll()));
  }

  // A frame that the hand has passed is still newer than the screen, unless a later one has been shown.
  drawNewest(frames) {
    const newest = this.unseen.findLastIndex((key) => frames.has(key));
    if (newest < 0) return;
    const frame = frames.get(this.unseen[newest]);
    const isFinal = newest < this.unseen.length - 1 || !pauseFor(frame);
    this.unseen = this.unseen.slice(newest + isFinal);
    this.draw(frame);
  }

  guesses() {
    if (!this.hand || this.isSlow) return [];
    const { moved, setting, stops, at, path } = this.hand;
    const missing = (offsets) =>
      offsets
        .filter((by) => at + by in stops)
        .map((by) => JSON.stringify({ ...moved, [setting]: stops[at + by] }))
        .filter((key) => !this.known.has(key));
    const now = performance.now();
    const from = path.find(({ time }) => now - time < SPEED_MS) ?? path.at(-1);
    const direction = Math.sign(at - from.at);
    const run = (first, length) => Array.from({ length }, (_, index) => first + index);
    if (!direction) return this.isBusy ? [] : missing(run(1, STOPS_AROUND).flatMap((by) => [by, -by]));
    // Stops that the hand passes before the reply are no use. Ask again once the following reply would come too late.
    const passed = Math.round((this.delay * Math.abs(at - from.at)) / Math.max(now - from.time, SPEED_MS / 2));
    const ahead = (length) => missing(run(1 + passed, length).map((by) => by * direction));
    if (!ahead(passed + STOPS_AROUND).length) return [];
    // A busy server sends only the first few, so those are spread along the way.
    const wanted = ahead(2 * (passed + STOPS_AROUND));
    const gap = Math.max(1, Math.round(passed / this.replyLength));
    return wanted.filter((_, index) => (index + 1) % gap === 0).slice(0, MOST_GUESSES);
  }

  async fetchAll() {
    if (this.isFetching) return;
    this.isFetching = true;
    for (let keys; (keys = [...this.unseen.slice(-1), ...this.guesses()]).length; ) {
      // If the connection is down, the next move asks again, and a release is kept until it is back.
      if (await this.fetch(keys).catch((error) => error.name !== "AbortError")) break;
    }
    this.isFetching = false;
  }

  async fetch(keys) {
    const { address, known } = this;
    const { started, stopper } = (this.request = { started: performance.now(), stopper: new AbortController() });
    const moves = encodeURIComponent(`[${keys}]`);
    const response = await fetch(`${address}${address.includes("?") ? "&" : "?"}moves=${moves}`, stopper);
    const { frames, slow, busy } = response.ok ? await response.json() : { frames: [REFUSED], slow: true };
    this.request = undefined;
    if (known !== this.known) return;
    Object.assign(this, { isSlow: slow, isBusy: busy, delay: performance.now() - started });
    this.replyLength = frames.length < keys.length ? frames.length : Math.max(frames.length + 1, this.replyLength);
    const arrived = new Map(frames.map((frame, index) => [keys[index], frame]));
    for (const [key, frame] of arrived) {
      if (frame === REFUSED || pauseFor(frame) || Object.values(frame).some((content) => content.failed)) this.hand = null;
      else known.set(key, frame);
    }
    this.drawNewest(arrived);
    const pause = arrived.has(this.needed) && pauseFor(arrived.get(this.needed));
    if (pause) await new Promise((wake) => setTimeout((this.wake = wake), pause));
  }
}

// Milliseconds until it is worth asking again, if training or the transformer has not got there yet.
function pauseFor(frame) {
  const pauses = Object.values(frame).flatMap((content) => (content.awaits ? [1000 * content.pause] : []));
  return pauses.length ? Math.min(...pauses) : 0;
}
