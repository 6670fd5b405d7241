// Fits a chart's category labels to the room that it has: smaller, then turned, and at last only every few.

const LEAST_FONT = 9;
const ruler = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

function widest(labels, size, family) {
  ruler.font = `${size}px ${family}`;
  return Math.ceil(Math.max(...labels.map((label) => ruler.measureText(label).width)));
}

// Hidden labels stay in place, since hovering reads them.
function thin(axis, room, size, keep) {
  const every = Math.max(1, Math.ceil(size / room - 0.1));
  const isShown = (at) => (at - (keep ?? 0)) % every === 0;
  axis.ticktext = axis.ticktext.map((text, at) => (isShown(at) ? text : `<span style="opacity:0">${text}</span>`));
}

function fitLabels(data, layout, width, height, { family, size: themes }) {
  const { x, y, keep = [], untitled, labelSize: usual = themes } = layout.meta ?? {};
  const { margin, xaxis, yaxis } = layout;
  const within = (size, room) => Math.max(LEAST_FONT, Math.min(size, Math.floor(room)));
  const fitRows = () => {
    const room = (height - margin.t - margin.b) / y.length;
    const size = within(usual, Math.min(room * 1.05, (usual * 0.4 * width) / widest(y, usual, family)));
    margin.l = (untitled ? 8 : 2.2 * usual) + widest(y, size, family);
    yaxis.tickfont = { size };
    return [room, size];
  };
  if (!y && height < 150 && yaxis?.title) {
    Object.assign(yaxis, { title: null, nticks: 3 });
    if (yaxis.tickvals?.length > 4) thin(yaxis, 1, 2, yaxis.tickvals.length - 1);
    margin.l = 38;
  }
  if (y) fitRows();
  if (x) {
    const room = (width - margin.l - margin.r) / x.length;
    const flatSize = Math.min(usual, Math.floor((usual * (room - 2)) / widest(x, usual, family)));
    const isFlat = flatSize >= 12 || x.every((label) => [...label].length === 1);
    const size = within(usual, isFlat ? flatSize + 1 : room * 1.05);
    const angle = isFlat ? 0 : room > 1.6 * size ? 45 : 90;
    const reach = isFlat ? size : widest(x, size, family) * Math.sin((angle * Math.PI) / 180) + (angle < 90) * size * 0.7;
    const extent = Math.ceil(Math.min(reach, height * 0.4));
    if (xaxis.side === "top") margin.t = Math.max(3.3 * usual, 2.2 * usual + extent);
    else margin.b = usual + extent;
    Object.assign(xaxis, { tickangle: -angle, tickfont: { size } });
    for (const trace of data.filter(({ texttemplate }) => texttemplate)) {
      const fitting = (trace.textfont.size * (room - 3)) / widest(trace.text.flat(), trace.textfont.size, family);
      const rowRoom = (height - margin.t - margin.b) / trace.text.length;
      trace.textfont.size = Math.max(7, Math.floor(Math.min(trace.textfont.size, fitting, rowRoom)));
    }
    const barRoom = (0.8 * room) / data.filter(({ type }) => type === "bar").length;
    for (const { text, textfont } of data.filter(({ text, type, mode }) => text && (mode === "text" || type === "bar"))) {
      textfont.size = within(textfont.size, (textfont.size * barRoom) / widest(text, textfont.size, family));
    }
    thin(xaxis, room, size, keep[0]);
  }
  if (y) thin(yaxis, ...fitRows(), keep[1]);
  return layout;
}
