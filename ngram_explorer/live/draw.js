// Draws one cell from what Python sent. Text goes in through textContent only.

function element(tag, className, text) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  if (text !== undefined) node.textContent = text;
  return node;
}

function button(text, onclick, label) {
  const node = Object.assign(element("button", "", text), { type: "button", onclick });
  if (label) node.title = node.ariaLabel = label;
  return node;
}

function loadPlotly(version) {
  window.livePlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(element("script"), { src: `live/plotly.js?${version}`, onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  });
  return window.livePlotly;
}

const PLOT_CONFIG = { displayModeBar: false, typesetMath: false, doubleClick: false, showTips: false };

class CellView {
  constructor(name, panel) {
    Object.assign(this, { name, panel, drawn: {} });
    this.node = element("section", "live-cell");
    this.node.dataset.cell = this.node.style.gridArea = name;
    this.parts = { title: element("h3"), actions: element("div", "actions"), switch: element("div"), tools: element("div", "tools") };
    const header = element("header");
    header.append(...Object.values(this.parts));
    this.node.append(header);
    for (const part of ["box", "readouts", "figure", "lines", "table", "note"]) {
      this.node.append((this.parts[part] = element("div", part)));
    }
    this.plot = this.parts.figure.appendChild(element("div", "plot"));
    // Plotly covers the page while a button is down, so the release is heard on the window.
    this.plot.onpointerdown = (down) => {
      const isClick = (up) => down.button === 0 && Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < 8;
      window.addEventListener("pointerup", (up) => isClick(up) && this.clicked(down), { once: true });
    };
    this.parts.figure.onkeydown = (event) => this.keyPressed(event);
    this.sizer = new ResizeObserver(() => this.content && this.drawFigure(this.content.figure));
    this.sizer.observe(this.parts.figure);
  }

  // Each part is rebuilt only if it differs from what is on screen. The figure comes last, to fill what is left.
  draw(content, moving) {
    const isSettling = !moving || this.content?.awaits; // unlike a drag, text that streams in is followed
    this.content = content;
    const { inside } = this.panel.data;
    const menu = content.switch?.[0] in inside ? [content.switch, inside[content.switch[0]]] : null;
    const tools = content.title && !this.panel.magnified ? [content.data] : null;
    const parts = { ...content, tools, switch: menu, note: `${content.note} ${content.hint}`.trim() };
    if (content.box?.setting in inside) this.drawBox(content.box);
    else this.parts.box.replaceChildren();
    for (const part of ["title", "note", "actions", "switch", "tools", "readouts", "lines", "table"]) {
      if (this.changed(part, parts[part])) this.parts[part].replaceChildren(...this[part](parts[part]));
    }
    const focus = this.parts.lines.querySelector(".chip.focus");
    if (focus && isSettling) this.parts.lines.scrollTop = focus.offsetTop + focus.offsetHeight + 1 - this.parts.lines.clientHeight;
    this.parts.figure.hidden = !content.figure;
    this.parts.figure.classList.toggle("clickable", Boolean(content.clicks));
    const hasKeys = content.clicks?.x ?? content.clicks?.y;
    const ariaLabel = hasKeys ? `${content.title}. Choose with the arrow keys.` : content.title;
    Object.assign(this.parts.figure, { ariaLabel, role: hasKeys ? "application" : "img" });
    if (hasKeys) this.parts.figure.tabIndex = 0;
    else this.parts.figure.removeAttribute("tabindex");
    if (isSettling) this.chosen = content.chosen;
    if (!(moving && this.moveFigure(content.figure))) this.drawFigure(content.figure);
  }

  changed(part, value) {
    const before = this.drawn[part];
    return (this.drawn[part] = JSON.stringify(value)) !== before;
  }

  title(text) {
    return text ? [text] : [];
  }

  note(text) {
    return this.title(text);
  }

  // Buttons are kept and relabelled, so that one holds the keyboard's focus when pressed again and again.
  actions(actions) {
    const kept = [...this.parts.actions.children];
    const focused = kept.indexOf(document.activeElement);
    queueMicrotask(() => this.parts.actions.children[focused]?.focus());
    return actions.map(([label, isEnabled], at) => {
      const onclick = () => this.panel.commit({}, { press: [this.name, label] });
      return Object.assign(kept[at] ?? button(), { textContent: label, onclick, disabled: !isEnabled });
    });
  }

  drawBox(box) {
    this.boxView ??= new BoxView(this.panel);
    if (!this.parts.box.firstChild) this.parts.box.append(...this.boxView.nodes);
    this.boxView.show(box, () => this.lines([box.keys]));
  }

  switch(menu) {
    const hadFocus = this.parts.switch.contains(document.activeElement);
    queueMicrotask(() => hadFocus && this.parts.switch.firstChild?.focus());
    return menu ? [switchMenu(...menu, this.panel)] : [];
  }

  tools(tools) {
    return tools ? cellTools(this, ...tools) : [];
  }

  readouts(readouts) {
    return readouts.map(([label, value, colour]) => {
      const isColour = colour.startsWith("#");
      const node = element("span", isColour ? "" : colour, `${label} `);
      if (isColour) node.prepend(Object.assign(element("i", "key"), { style: `background: ${colour}` }));
      node.append(element("b", "", value));
      return node;
    });
  }

  lines(lines) {
    return lines.map(({ spans, dir = "ltr" }) => {
      const line = Object.assign(element("p"), { dir });
      for (const [text, style, tip = this.content.tips?.[style], changes, tint] of spans) {
        const span = line.appendChild(element("span", style, text));
        if (tip) span.title = tip;
        if (tint) span.style.background = tint;
        if (!changes) continue;
        Object.assign(span, { role: "button", tabIndex: 0, onclick: () => this.panel.commit(changes) });
        span.onkeydown = (event) => {
          if (!["Enter", " "].includes(event.key)) return;
          event.preventDefault();
          span.click();
        };
      }
      return line;
    });
  }

  table(table) {
    if (!table) return [];
    const node = element("table");
    [table.columns, ...table.rows].forEach((values, index) => {
      const cells = values.map((text, at) => element(index ? "td" : "th", table.numeric[at] ? "numeric" : "", text));
      (index ? (node.tBodies[0] ?? node.createTBody()) : node.createTHead()).insertRow().append(...cells);
    });
    return [node];
  }

  moveFigure(figure) {
    if (!figure || !this.shown) return false;
    const before = this.shown;
    this.shown = figure;
    this.drawn.figure = null; // what is on screen is no longer what Plotly last drew
    return moveInPlace(this.plot, before, figure);
  }

  drawFigure(figure) {
    const { plotly } = this.panel;
    const { clientWidth: width, clientHeight: height } = this.parts.figure;
    const factor = this.panel.magnified || this.panel.enlarged ? Math.max(1, Math.min(width / 760, height / 360, 1.6)) : 1;
    if (!figure || !plotly || !width || !height || !this.changed("figure", [figure, this.panel.template, width, height])) return;
    const copies = JSON.parse(this.drawn.figure); // since Plotly writes to what it is given
    const [{ data, layout }, template] = factor > 1 ? magnified(copies, factor) : copies;
    fitLabels(data, layout, width, height, template.layout.font);
    // A new revision makes Plotly draw every mark again, even if it believes that nothing has changed.
    this.drawing = plotly.react(this.plot, data, { ...layout, template, width, height, datarevision: Math.random() }, PLOT_CONFIG);
    this.shown = figure;
  }

  // Plotly's own click event reports the last hover, which lags behind a quick hand and is missing under a finger.
  clicked({ clientX, clientY }) {
    const area = this.content.clicks && this.plot.querySelector(".nsewdrag")?.getBoundingClientRect();
    if (!area || clientX < area.left || clientX > area.right || clientY < area.top || clientY > area.bottom) return;
    const { xaxis, yaxis } = this.plot._fullLayout;
    if (this.content.clicks.point) {
      const [{ x, y }] = this.plot.data;
      const away = x.map((_, at) => Math.hypot(xaxis.d2p(x[at]) + area.left - clientX, yaxis.d2p(y[at]) + area.top - clientY));
      return this.panel.commit(this.content.clicks.point[away.indexOf(Math.min(...away))]);
    }
    const [x, y] = [xaxis.p2d(clientX - area.left), yaxis.p2d(clientY - area.top)].map(Math.round);
    this.choose(x, y);
  }

  keyPressed(event) {
    const by = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const { clicks } = this.content;
    if (!by || !clicks || !clicks[by[0] ? "x" : "y"]) return;
    event.preventDefault();
    const moved = (options, at) => Math.min(Math.max((this.chosen[at] ?? -by[at]) + by[at], 0), (options?.length ?? 1) - 1);
    this.choose(...[clicks.x, clicks.y].map(moved));
  }

  choose(x, y) {
    this.chosen = [x, y];
    this.panel.commit({ ...this.content.clicks.x?.[x], ...this.content.clicks.y?.[y] });
  }

  remove() {
    this.sizer.disconnect();
    this.drawing?.finally(() => this.panel.plotly.purge(this.plot)); // Plotly fails if purged while it is drawing
  }
}
