// A native range input over a list of stops, beside a box for an exact value.

const PLAY_INTERVAL_MS = 700;
const FILM_INTERVAL_MS = 130;

// "1,000" is a thousand, as under the track. Any other comma is a decimal one.
function typedNumber(text, whole) {
  const grouped = whole ? /^[1-9]\d{0,2}([,. ]\d{3})+$/ : /^[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?$/;
  if (grouped.test(text)) return Number(text.replace(whole ? /[,. ]/g : /[, ]/g, ""));
  return text ? Number(text.replace(",", ".")) : NaN;
}

class SliderView {
  constructor(spec, panel) {
    Object.assign(this, { spec, panel });
    this.node = element("div", `live-slider ${spec.tone}`);
    this.range = Object.assign(element("input"), { type: "range", max: spec.stops.length - 1, ariaLabel: spec.label });
    this.box = Object.assign(element("input"), { type: "text", inputMode: "decimal", ariaLabel: "Exact value" });
    this.box.title = `Type an exact value for ${spec.label}`;
    this.box.dataset.setting = spec.setting;

    const head = element("div", "head");
    head.append(element("b", "", spec.label), this.box);
    if (spec.playable) head.append(...this.playButtons());
    if (spec.trains) head.prepend(this.trainButton());
    head.append(element("span", spec.hint.length > 12 ? "hint long" : "hint", spec.hint));
    const marks = element("div", "marks");
    marks.ariaHidden = "true";
    for (const mark of spec.marks) {
      const label = marks.appendChild(element("span", "", mark.toLocaleString("en", { maximumFractionDigits: 6 })));
      label.style.left = `${(100 * spec.stops.indexOf(mark)) / this.range.max}%`;
    }
    this.node.append(head, this.range, marks);

    this.range.oninput = () => this.move(spec.stops[this.range.value]);
    this.range.onfocus = this.node.onpointerenter = () => panel.expect(this);
    this.range.onchange = () => panel.release();
    this.range.onpointerdown = () => {
      panel.held = true;
      this.pause();
    };
    this.range.onpointerup = this.range.onpointercancel = () => {
      panel.held = false;
      panel.release();
    };
    this.box.onchange = () => this.typed();
  }

  show(value) {
    if (value === this.value) return;
    const distances = this.spec.stops.map((stop) => Math.abs(stop - value));
    this.range.value = distances.indexOf(Math.min(...distances));
    this.box.value = this.range.ariaValueText = this.value = value;
    this.box.setCustomValidity("");
  }

  move(value) {
    this.show(value);
    this.panel.move(this, value);
  }

  typed() {
    const { limits: [low, high], whole } = this.spec;
    const text = this.box.value.trim();
    const value = typedNumber(text, whole);
    const valid = value >= low && value <= high && (!whole || Number.isInteger(value));
    this.box.setCustomValidity(valid ? "" : `Type a ${whole ? "whole " : ""}number from ${low} to ${high}.`);
    if (!this.box.reportValidity()) return;
    this.move(value);
    this.panel.commit({});
  }

  playButtons() {
    const step = (by) => {
      const value = this.spec.stops[Number(this.range.value) + by];
      if (value === undefined) return this.pause();
      this.move(value);
      this.panel.release();
    };
    this.play = button("Play", () => {
      if (this.timer) return this.pause();
      if (this.range.value === this.range.max) this.move(this.spec.stops[0]);
      this.timer = setInterval(step, PLAY_INTERVAL_MS, 1);
      this.play.textContent = "Pause";
    });
    return [button("Back", () => step(-1)), button("Step", () => step(1)), this.play];
  }

  // Each step waits for the one before to be drawn, so the film never runs ahead of the training.
  trainButton() {
    const advance = () => {
      if (this.panel.frames.needed) return;
      const value = this.spec.stops[Number(this.range.value) + 1];
      if (value === undefined) this.stop();
      else this.move(value);
    };
    this.train = button("Train", () => {
      if (this.timer) return this.stop();
      if (this.range.value === this.range.max) this.move(this.spec.stops[0]);
      else advance();
      this.timer = setInterval(advance, FILM_INTERVAL_MS);
      this.train.textContent = "Stop";
    });
    this.train.classList.add("train");
    return this.train;
  }

  stop() {
    if (!this.timer) return;
    this.pause();
    this.panel.release();
  }

  pause() {
    this.timer = clearInterval(this.timer);
    if (this.play) this.play.textContent = "Play";
    if (this.train) this.train.textContent = "Train";
  }
}
