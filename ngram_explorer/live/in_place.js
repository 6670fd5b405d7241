// During a drag, most frames only move marks that Plotly has already drawn. Moving them in place takes about a
// millisecond, where Plotly.react lays out the axes again. Any other change is left to Plotly.

const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);

function colourAt(scale, share) {
  const channels = (colour) =>
    colour[0] === "#"
      ? [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)).concat(255)
      : colour.match(/[\d.]+/g).map((value, at) => value * (at === 3 ? 255 : 1));
  const stops = scale.map(([at, colour]) => [at, channels(colour)]);
  return (value) => {
    const next = Math.max(1, stops.findIndex(([at]) => at >= share(value)));
    const [[from, low], [to, high]] = [stops[next - 1], stops[next]];
    return low.map((channel, at) => channel + ((high[at] - channel) * (share(value) - from)) / (to - from));
  };
}

// Safari blurs a stretched image, whatever its style says. There Plotly draws a heatmap at full size, as this does.
function atFullSize(cells, image) {
  const [width, height] = [image.width, image.height].map((length) => length.baseVal.value);
  const pen = Object.assign(element("canvas"), { width, height }).getContext("2d");
  pen.imageSmoothingEnabled = false;
  pen.drawImage(cells, 0, 0, width, height);
  return pen.canvas;
}

const MOVERS = {
  heatmap: {
    moves: ["z", "text"],
    suits: (trace) => !trace.reversescale,
    apply(group, { z, zmin, zmax, text }, drawn) {
      const colour = colourAt(drawn.colorscale, (value) => Math.min(1, Math.max(0, (value - zmin) / (zmax - zmin))));
      const canvas = Object.assign(element("canvas"), { width: z[0].length, height: z.length });
      const pixels = new ImageData(new Uint8ClampedArray(z.flat().flatMap(colour)), canvas.width);
      canvas.getContext("2d").putImageData(pixels, 0, 0);
      const image = group.querySelector("image");
      const picture = image.style.imageRendering ? canvas : atFullSize(canvas, image);
      image.setAttributeNS("http://www.w3.org/1999/xlink", "href", picture.toDataURL());
      const labels = text?.flat();
      for (const [at, label] of group.querySelectorAll("text").entries()) label.textContent = labels[at];
    },
  },
  bar: {
    moves: ["x", "y"],
    suits: (trace) => !trace.text && !trace.base,
    apply(group, { x, y, orientation }, drawn, { xaxis, yaxis }) {
      const [lengths, bars] = [orientation ? x : y, [...group.querySelectorAll(".point > path")]];
      const corners = bars.map((bar) => bar.getAttribute("d").match(/^M([^,]+),([^V]+)V([^H]+)H([^V]+)V/));
      if (bars.length !== lengths.length || corners.includes(null)) return false;
      bars.forEach((bar, at) => {
        let [, left, bottom, top, right] = corners[at];
        if (orientation) right = xaxis.d2p(lengths[at]);
        else top = yaxis.d2p(lengths[at]);
        bar.setAttribute("d", `M${left},${bottom}V${top}H${right}V${bottom}Z`);
      });
    },
  },
  scatter: {
    moves: ["x", "y"],
    suits: (trace) => !trace.text && !trace.y.includes(null),
    apply(group, { x, y }, drawn, { xaxis, yaxis }) {
      const places = x.map((value, at) => `${xaxis.d2p(value)},${yaxis.d2p(y[at])}`);
      if (x.length !== drawn.x.length) return false;
      group.querySelector(".js-line")?.setAttribute("d", `M${places.join("L")}`);
      group.querySelectorAll(".point").forEach((point, at) => point.setAttribute("transform", `translate(${places[at]})`));
    },
  },
};

// True if `plot`, which shows `before`, now shows `after`. Hover labels catch up at the next Plotly.react.
function moveInPlace(plot, before, after) {
  if (before.data.length !== after.data.length || !same(before.layout, after.layout)) return false;
  return after.data.every((trace, index) => {
    const [old, way] = [before.data[index], MOVERS[trace.type]];
    const changed = Object.keys({ ...old, ...trace }).filter((key) => key !== "hovertext" && !same(old[key], trace[key]));
    if (!changed.length) return true;
    const group = plot.calcdata[index][0].node3?.node();
    if (!group || !way.suits(old) || !way.suits(trace) || !changed.every((key) => way.moves.includes(key))) return false;
    return way.apply(group, trace, plot._fullData[index], plot._fullLayout) !== false;
  });
}
