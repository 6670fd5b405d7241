// Fits a chart's category labels to the room that it has: smaller, then turned, and at last only every few.

const LEAST_FONT = 9;
const ruler = document.createElement("canvas").getContext("2d");

function widest(labels, size, family) {
  ruler.font = `${size}px ${family}`;
  return Math.ceil(Math.max(...labels.map((label) => ruler.measureText(label).width)));
}

// Hidden labels stay in place, since hovering reads them.
function thin(axis, room, size, keep) {
  const every = Math.ceil(size / room - 0.1);
  const isShown = (at) => (at - (keep ?? 0)) % every === 0;
  axis.ticktext = axis.ticktext.map((text, at) => (isShown(at) ? text : `<span style="opacity:0">${text}</span>`));
}

function fitLabels(layout, width, height, family) {
  const { x, y, keep = [] } = layout.meta ?? {};
  const { margin, xaxis, yaxis } = layout;
  const within = (size, room) => Math.max(LEAST_FONT, Math.min(size, Math.floor(room)));
  const fitRows = () => {
    const room = (height - margin.t - margin.b) / y.length;
    const size = within(14, Math.min(room * 1.05, (14 * 0.4 * width) / widest(y, 14, family)));
    margin.l = 30 + widest(y, size, family);
    yaxis.tickfont = { size };
    return [room, size];
  };
  if (y) fitRows();
  if (x) {
    const room = (width - margin.l - margin.r) / x.length;
    const flatSize = Math.min(14, Math.floor((14 * (room - 2)) / widest(x, 14, family)));
    const isFlat = flatSize >= 12 || x.every((label) => [...label].length === 1);
    const size = within(14, isFlat ? flatSize + 1 : room * 1.05);
    const angle = isFlat ? 0 : room > 1.6 * size ? 45 : 90;
    const reach = isFlat ? size : widest(x, size, family) * Math.sin((angle * Math.PI) / 180) + (angle < 90) * size * 0.7;
    const extent = Math.ceil(Math.min(reach, height * 0.4));
    if (xaxis.side === "top") margin.t = Math.max(46, 30 + extent);
    else margin.b = 14 + extent;
    Object.assign(xaxis, { tickangle: -angle, tickfont: { size } });
    thin(xaxis, room, size, keep[0]);
  }
  if (y) thin(yaxis, ...fitRows(), keep[1]);
  return layout;
}
