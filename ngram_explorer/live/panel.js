// Ties sliders to cells. While a slider moves, frames come from Python's route.
// On release the value is posted to Streamlit, which reruns the page and updates the address.

const RELEASE_DELAY_MS = 120; // a held arrow key commits once
const LEAST_HEIGHT = 360;
const GREATEST_HEIGHT = 900;
const WINDOW_EVENTS = ["resize", "keydown", "pointerdown"];

class Panel {
  constructor(parent) {
    this.node = parent.appendChild(element("div", "live-panel"));
    this.sliderRow = this.node.appendChild(element("div", "live-sliders"));
    Object.assign(this, { cells: {}, sliders: [], moved: {}, uncommitted: false, whenSettled: [] });
    this.frames = new Frames((frame) => this.draw(frame, true));
    this.markBusy();
    this.resize = this.resize.bind(this);
    this.node.addEventListener("focusout", () => this.uncommitted && !this.held && this.commit({}));
    this.onWindow = this.onWindow.bind(this);
    for (const type of WINDOW_EVENTS) window.addEventListener(type, this.onWindow);
    this.pageSizer = new ResizeObserver(() => requestAnimationFrame(this.resize));
    this.pageSizer.observe(parent.closest('[data-testid="stMainBlockContainer"]') ?? parent);
  }

  async update(data) {
    this.data = data;
    this.layOut();
    this.frames.reset(`live/${data.view}/frames${data.query}`);
    // Until Python has seen the last move, what it sends is older than what is on screen.
    const settled = !this.uncommitted && (!this.awaited || this.awaited <= data.handled);
    if (settled) {
      Object.assign(this, { moved: {}, awaited: null });
      data.sliders.forEach((spec, index) => this.sliders[index].show(spec.value));
      this.draw(data.cells);
      const awaited = Object.values(data.cells).find((content) => content.awaits);
      if (awaited) this.frames.show(awaited.awaits);
    } else if (Object.keys(this.moved).length) {
      this.frames.show(this.moved);
    }
    for (const slider of this.sliders) if (slider.node.matches(":hover, :focus-within")) this.expect(slider);
    this.plotly = await loadPlotly(data.plotly);
    for (const cell of Object.values(this.cells)) cell.drawFigure(cell.content?.figure);
    this.markBusy();
    if (settled) for (const act of this.whenSettled.splice(0)) act();
  }

  layOut() {
    const { grid, sliders, cells, templates } = this.data;
    this.background = getComputedStyle(this.node).getPropertyValue("--st-background-color");
    this.template = templates[getComputedStyle(this.node).colorScheme === "dark" ? "dark" : "light"];
    this.node.style.gridTemplateAreas = grid.areas.map((row) => `"${row}"`).join(" ");
    this.node.style.setProperty("--columns", grid.columns);
    this.node.style.setProperty("--rows", grid.rows);
    this.resize();

    const sliderShape = JSON.stringify(sliders.map((spec) => ({ ...spec, value: null })));
    if (sliderShape !== this.sliderShape) {
      for (const slider of this.sliders) slider.pause();
      Object.assign(this, { sliderShape, uncommitted: false, moved: {} });
      this.sliders = sliders.map((spec) => new SliderView(spec, this));
      this.sliderRow.replaceChildren(...this.sliders.map((slider) => slider.node));
    }
    for (const name in cells) this.cells[name] ??= this.addCell(name);
  }

  addCell(name) {
    const cell = new CellView(name, this);
    this.node.append(cell.node);
    return cell;
  }

  // One cell fills the screen, with the sliders. Asking again, or Escape, brings the others back.
  enlarge(cell) {
    this.enlarged = this.enlarged ? null : cell;
    this.node.classList.toggle("enlarged", Boolean(this.enlarged));
    for (const each of Object.values(this.cells)) each.node.classList.toggle("chosen", each === this.enlarged);
  }

  onWindow({ type, key, target }) {
    if (type === "resize") this.resize();
    if (key === "Escape" && this.enlarged) this.enlarge();
    if (type !== "pointerdown") return;
    for (const menu of this.node.querySelectorAll("details[open]")) menu.open = menu.contains(target);
  }

  resize() {
    if (this.enlarged) return;
    const top = this.node.getBoundingClientRect().top + (this.node.closest("section")?.scrollTop ?? 0);
    const room = Math.min(Math.max(window.innerHeight - top - 12, LEAST_HEIGHT), GREATEST_HEIGHT);
    this.node.style.setProperty("--height", `${this.data.grid.height ?? Math.floor(room)}px`);
  }

  draw(contents, moving = false) {
    for (const [name, content] of Object.entries(contents)) this.cells[name]?.draw(content, moving);
    if (Object.values(contents).some((content) => content.failed)) for (const slider of this.sliders) slider.stop();
  }

  move(slider, value) {
    clearTimeout(this.releaseTimer);
    this.moved = { ...this.moved, [slider.spec.setting]: value };
    this.uncommitted = true;
    this.markBusy();
    this.expect(slider);
    this.frames.show(this.moved);
  }

  expect(slider) {
    this.frames.expect(this.moved, slider.spec, Number(slider.range.value));
  }

  release() {
    clearTimeout(this.releaseTimer);
    if (this.uncommitted && !this.held) this.releaseTimer = setTimeout(() => this.commit({}), RELEASE_DELAY_MS);
  }

  // `more` asks for a press or a download, which Python does after making the changes.
  commit(changes, more = {}) {
    clearTimeout(this.releaseTimer);
    const moved = this.uncommitted ? this.moved : {};
    this.uncommitted = false;
    this.awaited = window.livePost.send({ view: this.data.view, changes: { ...moved, ...changes }, ...more });
    this.markBusy();
  }

  // Once any value that was still being typed has been drawn.
  afterChanges(act) {
    this.whenSettled.push(act);
    this.commit({});
  }

  markBusy() {
    this.node.ariaBusy = String(Boolean(this.uncommitted || this.awaited || !this.plotly));
  }

  remove() {
    if (this.uncommitted) this.commit({});
    for (const type of WINDOW_EVENTS) window.removeEventListener(type, this.onWindow);
    this.pageSizer.disconnect();
    this.frames.reset(null);
    clearTimeout(this.releaseTimer);
    for (const slider of this.sliders) slider.pause();
    for (const cell of Object.values(this.cells)) cell.remove();
    this.node.remove();
  }
}

export default function ({ parentElement, data }) {
  const panel = (parentElement.livePanel ??= new Panel(parentElement));
  panel.update(JSON.parse(new TextDecoder().decode(data)));
  return () => {
    panel.remove();
    delete parentElement.livePanel;
  };
}
