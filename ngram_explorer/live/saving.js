// A cell as a picture for slides. It is drawn again out of sight, at a slide's size, and copied into an SVG.

const SLIDE = { width: 1120, height: 630 };
const SLIDE_FONT = "Arial, Helvetica, sans-serif"; // a picture cannot use the page's web font

function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// As a plain colour and an opacity, which is all that presentation programs read.
function fillOf([red, green, blue, alpha]) {
  return alpha ? { fill: `rgb(${red},${green},${blue})`, "fill-opacity": (alpha / 255).toFixed(2) } : null;
}

function paint(colour) {
  ruler.clearRect(0, 0, 1, 1);
  ruler.fillStyle = colour;
  ruler.fillRect(0, 0, 1, 1);
  return fillOf(ruler.getImageData(0, 0, 1, 1).data);
}

// A text node's characters, grouped by the line that the browser put them on.
function linesOf(node) {
  const [range, lines] = [document.createRange(), []];
  for (const { segment, index } of new Intl.Segmenter().segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const [box, last] = [[...range.getClientRects()].at(-1), lines.at(-1)];
    if (!box || segment === "\n") continue;
    if (!last || Math.abs(box.top - last.top) > box.height / 2) {
      lines.push({ text: segment, left: box.left, right: box.right, top: box.top, height: box.height });
    } else {
      Object.assign(last, { text: last.text + segment, left: Math.min(last.left, box.left), right: Math.max(last.right, box.right) });
    }
  }
  return lines;
}

function* shapesOf(node, origin) {
  if (node.nodeType === Node.TEXT_NODE) {
    const { color, fontSize, fontWeight, fontFamily, direction } = getComputedStyle(node.parentElement);
    const font = { "font-size": fontSize, "font-weight": fontWeight, "font-family": fontFamily, direction };
    for (const { text, left, right, top, height } of linesOf(node)) {
      const place = { x: (left + right) / 2 - origin.left, y: top + 0.8 * height - origin.top, "text-anchor": "middle" };
      yield svgElement("text", { ...place, ...font, ...paint(color), "xml:space": "preserve" }, text.replace(/\p{Cc}/gu, " "));
    }
    return;
  }
  if (node.matches(".figure") || !node.getClientRects().length) return;
  const style = getComputedStyle(node);
  const [fill, rule] = [paint(style.backgroundColor), node.matches("td, th") && paint(style.borderBottomColor)];
  for (const { left, top, width, height } of node.getClientRects()) {
    const [x, y] = [left - origin.left, top - origin.top];
    if (fill) yield svgElement("rect", { x, y, width, height, rx: node.matches(".live-slide") ? 0 : 3, ...fill });
    if (rule) yield svgElement("rect", { x, y: y + height, width, height: 1, ...rule });
  }
  for (const child of node.childNodes) yield* shapesOf(child, origin);
}

// Safari may leave an image inside an SVG out of a PNG, and many programs blur one, so a heatmap's becomes squares.
async function squaresOf(image, { z }) {
  const source = Object.assign(new Image(), { src: image.href.baseVal });
  await source.decode();
  const [columns, rows] = [z[0].length, z.length];
  const pen = Object.assign(element("canvas"), { width: columns, height: rows }).getContext("2d");
  pen.imageSmoothingEnabled = false;
  pen.drawImage(source, 0, 0, columns, rows);
  const pixels = pen.getImageData(0, 0, columns, rows).data;
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => image.getAttribute(name));
  const transform = `translate(${x},${y}) scale(${width / columns},${height / rows})`;
  const squares = svgElement("g", { transform, "shape-rendering": "crispEdges" });
  for (let at = 0; at < columns * rows; at++) {
    const fill = fillOf(pixels.subarray(4 * at));
    if (fill) squares.append(svgElement("rect", { x: at % columns, y: Math.floor(at / columns), width: 1, height: 1, ...fill }));
  }
  return squares;
}

async function slideOf(cell) {
  const { panel, content } = cell;
  const template = structuredClone(panel.template);
  template.layout.font.family = SLIDE_FONT;
  const stage = panel.node.appendChild(element("div", content.figure ? "live-slide charted" : "live-slide"));
  Object.assign(stage.style, { width: `${SLIDE.width}px`, fontFamily: SLIDE_FONT, background: panel.background });
  stage.style.setProperty("--slide-height", `${SLIDE.height}px`);
  const copy = new CellView(cell.name, { plotly: panel.plotly, template, data: { inside: {} }, magnified: true });
  stage.append(copy.node, element("footer", "", panel.data.caption));
  try {
    copy.draw({ ...content, hint: "", actions: [], box: null, switch: null });
    const origin = stage.getBoundingClientRect();
    const [width, height] = [origin.width, Math.ceil(origin.height)];
    const picture = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, ...shapesOf(stage, origin));
    if (content.figure) {
      const box = copy.parts.figure.getBoundingClientRect();
      const source = await panel.plotly.toImage(copy.plot, { format: "svg", imageDataOnly: true });
      const chart = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
      chart.setAttribute("overflow", "visible");
      const heatmaps = content.figure.data.filter(({ type }) => type === "heatmap");
      for (const [at, image] of chart.querySelectorAll(".hm image").entries()) image.replaceWith(await squaresOf(image, heatmaps[at]));
      picture.append(svgElement("g", { transform: `translate(${box.left - origin.left},${box.top - origin.top})` }, chart));
    }
    return { source: new XMLSerializer().serializeToString(picture), width, height };
  } finally {
    copy.remove();
    stage.remove();
  }
}

async function saveCell(cell, format) {
  const { source, width, height } = await slideOf(cell);
  let file = new Blob([source], { type: "image/svg+xml" });
  if (format === "png") {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
    await image.decode();
    const scale = Math.min(2, 16_000 / height); // browsers limit a canvas's height
    const canvas = Object.assign(element("canvas"), { width: scale * width, height: scale * height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    file = await new Promise((resolve) => canvas.toBlob(resolve));
  }
  window.livePost.save(file, `${cell.panel.data.names[cell.name]}.${format}`);
}
