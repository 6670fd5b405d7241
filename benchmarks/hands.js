// Hands on sliders, for the load benchmark. Each runs the browser's own frames.js, and counts what it would draw.
// A line of input describes a drag, and a line of output says how it went.

const TICK_MS = 1000 / 60;
const REACHING_MS = 200; // between touching the slider and moving it

globalThis.requestAnimationFrame = (act) => setTimeout(act, TICK_MS / 2);
const Frames = eval(`${require("fs").readFileSync(process.argv[2], "utf8")}; Frames`);
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
const hands = new Map();

// It speeds up and slows down as a reaching arm does: the path of least jerk.
const progress = (time) => time ** 3 * (10 - 15 * time + 6 * time ** 2);

function handOf(visitor) {
  const hand = { drawn: [], errors: 0 };
  hand.frames = new Frames((frame) => {
    hand.errors += !Object.keys(frame).length;
    hand.drawn.push(frame);
  });
  return hands.get(visitor) ?? hands.set(visitor, hand).get(visitor);
}

// With `from` equal to `to`, the hand only rests on the slider, as it does after a release.
async function drag({ visitor, address, slider, from, to, seconds }) {
  const hand = handOf(visitor);
  Object.assign(hand, { drawn: [], errors: 0 });
  hand.frames.reset(address);
  hand.frames.expect({}, slider, from);
  if (from === to) return { visitor };
  await sleep(REACHING_MS);
  let [at, passed] = [from, 0];
  for (const started = performance.now(); at !== to; await sleep(TICK_MS)) {
    const next = Math.round(from + (to - from) * progress(Math.min(1, (performance.now() - started) / 1000 / seconds)));
    if (next === at) continue;
    [at, passed] = [next, passed + 1];
    const moved = { [slider.setting]: slider.stops[at] };
    hand.frames.expect(moved, slider, at);
    hand.frames.show(moved);
  }
  return { visitor, passed, drawn: new Set(hand.drawn).size, errors: hand.errors };
}

require("readline")
  .createInterface({ input: process.stdin })
  .on("line", async (line) => console.log(JSON.stringify(await drag(JSON.parse(line)))))
  .on("close", () => process.exit());
