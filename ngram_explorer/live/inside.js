// The controls inside a cell: its text box, its switch and its tools.

const TYPING_DELAY_MS = 250;
const ICONS = {
  save: "M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11",
  enlarge: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
};

function icon(name) {
  const style = { fill: "none", stroke: "currentColor", "stroke-width": 1.6, "stroke-linecap": "round" };
  return svgElement("svg", { viewBox: "0 0 16 16", width: 16, height: 16, ...style }, svgElement("path", { d: ICONS[name] }));
}

class BoxView {
  constructor(panel) {
    this.input = Object.assign(element("input"), { type: "text", dir: "auto", autocomplete: "off", autocapitalize: "off" });
    this.clear = button("Clear", () => panel.commit({ [this.box.setting]: "" }));
    this.keys = element("div", "keys");
    this.nodes = [this.input, this.clear, this.keys];
    const send = () => {
      this.timer = clearTimeout(this.timer);
      if (this.input.value !== this.sent) panel.commit({ [this.box.setting]: (this.sent = this.input.value) });
    };
    this.input.oninput = ({ isComposing }) => {
      clearTimeout(this.timer);
      this.timer = setTimeout(isComposing ? () => {} : send, TYPING_DELAY_MS);
    };
    this.input.onchange = this.input.onblur = send;
    this.input.addEventListener("compositionend", send);
  }

  // What is being typed, or was refused, is left alone: only a new value from elsewhere replaces it.
  show(box, keys) {
    if (box.value !== this.box?.value && !this.timer) this.input.value = this.sent = box.value;
    this.box = box;
    Object.assign(this.input, { placeholder: box.placeholder, ariaLabel: box.placeholder });
    this.input.dataset.setting = box.setting;
    this.clear.hidden = !box.value;
    const shown = JSON.stringify(box.keys);
    if (shown !== this.shownKeys) this.keys.replaceChildren(...keys());
    this.shownKeys = shown;
  }
}

function switchMenu([setting, label, options], value, panel) {
  const menu = Object.assign(element("select"), { ariaLabel: label, title: label });
  menu.append(...options.map((option) => new Option(option, option, false, option === value)));
  menu.onchange = () => panel.commit({ [setting]: menu.value });
  return menu;
}

function cellTools(cell, hasData) {
  const menu = element("details");
  const item = (text, act) => button(text, () => ((menu.open = false), act()), `Download as ${text}`);
  const summary = Object.assign(element("summary"), { title: "Download", ariaLabel: "Download" });
  const items = element("div");
  summary.append(icon("save"));
  items.append(...["png", "svg"].map((kind) => item(kind.toUpperCase(), () => cell.panel.afterChanges(() => saveCell(cell, kind)))));
  if (hasData) items.append(item("CSV", () => cell.panel.commit({}, { csv: cell.name })));
  menu.append(summary, items);
  menu.onkeydown = ({ key }) => {
    if (key === "Escape") menu.open = false;
  };
  const enlarge = button("", () => cell.panel.enlarge(cell), "Fill the screen, or go back");
  enlarge.append(icon("enlarge"));
  return [menu, enlarge];
}

// A chart for a large surface, with larger type and margins.
function magnified(part, factor, key = "") {
  if (Array.isArray(part)) return typeof part[0] === "object" ? part.map((each) => magnified(each, factor)) : part;
  if (!part || typeof part !== "object") return part;
  const scaled = ([name, value]) => {
    const isSize = typeof value === "number" && (key === "margin" || (name === "size" && key.endsWith("font")));
    return [name, isSize ? Math.round(value * factor) : magnified(value, factor, name)];
  };
  return Object.fromEntries(Object.entries(part).map(scaled));
}
