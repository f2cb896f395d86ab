import { binContent } from "./bins.js";
import { chartFont, fitted, newChart, themedAxis, widthOf } from "./chart.js";
import { formatTicks } from "./format.js";
import { spanContent } from "./spans.js";
import { colourOf } from "./theme.js";

const axisHeight = 26;
const headroom = 8;

/** On thin rows, full stripes would pass for work. @param {boolean} isThin */
function hatching(isThin) {
  const tile = document.createElement("canvas");
  const size = Math.round(6 * uPlot.pxRatio);
  tile.width = tile.height = size;
  const context = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  context.fillStyle = colourOf("gap");
  context.fillRect(0, 0, size, size);
  context.fillStyle = colourOf("hatch");
  context.globalAlpha = isThin ? 0.4 : 1;
  for (let i = 0; i < size; i++) context.fillRect(size - 1 - i, i, 1, 1);
  return context.createPattern(tile, "repeat") ?? "transparent";
}

/** @param {Chart} chart @param {Timeline} timeline @param {Panel} panel @param {Content} content */
function drawPanel(chart, timeline, panel, content) {
  const { ctx: context, bbox } = chart;
  const rowHeight = bbox.height / panel.rows.length;
  const [from, to] = [chart.scales.x.min ?? 0, chart.scales.x.max ?? 0].map((time) => time / timeline.length);
  const barHeight = rowHeight < 4 * uPlot.pxRatio ? rowHeight : Math.round(0.78 * rowHeight);
  /** @param {number} time */
  const x = (time) => bbox.left + (bbox.width * (time - from)) / (to - from);
  context.save();
  context.beginPath();
  context.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  context.clip();
  context.fillStyle = hatching(barHeight < 12 * uPlot.pxRatio);
  for (const [row, end] of panel.ends.entries()) {
    if (end > from) context.fillRect(bbox.left, bbox.top + row * rowHeight, x(Math.min(end, to)) - bbox.left, barHeight);
  }
  context.font = chartFont.replace("12px", `${12 * uPlot.pxRatio}px`);
  context.textAlign = "left";
  context.textBaseline = "middle";
  content.draw({ context, from, to, left: bbox.left, top: bbox.top, width: bbox.width, rowHeight, barHeight, x });
  context.restore();
}

/** One play of a timeline. The view gives the times to show, as shares of the length. @param {HTMLElement} container @param {Timeline} timeline @param {Panel} panel @param {{ from: number, to: number }} view */
export function newPanel(container, timeline, panel, view) {
  const content = panel.spans ? spanContent(timeline, panel.spans) : binContent(timeline, panel);
  const mostRows = panel.isSummary ? 1 : Math.max(...timeline.panels.map(({ rows }) => rows.length));
  const rowHeight = Math.max(1, Math.min(28, Math.floor(420 / mostRows)));
  const every = Math.ceil(15 / rowHeight);
  const longest = Math.max(...timeline.panels.flatMap(({ rows }) => rows.map(widthOf)));
  const labelWidth = () => Math.ceil(Math.min(longest, container.clientWidth / 4.5));
  const labelled = [...panel.rows.keys()].filter((row) => row % every === 0);
  const chart = newChart(
    container,
    {
      height: panel.rows.length * rowHeight + axisHeight + headroom,
      padding: [headroom, 24, 0, 0],
      series: [{}, {}],
      scales: {
        x: { time: false, range: () => [view.from * timeline.length, view.to * timeline.length] },
        y: { dir: -1, range: () => [0, panel.rows.length] },
      },
      axes: [
        themedAxis({ size: axisHeight, space: 80, values: (_, ticks) => formatTicks(ticks, timeline.unit) }),
        themedAxis({
          size: () => Math.max(labelWidth() + 8, 24),
          splits: () => labelled.map((row) => row + 0.4),
          values: () => labelled.map((row) => fitted(panel.rows[row], labelWidth())),
          grid: { show: false },
          ticks: { show: false },
          gap: 6,
        }),
      ],
      cursor: { show: false },
      hooks: { draw: [(own) => drawPanel(own, timeline, panel, content)] },
    },
    [
      [0, timeline.length],
      [null, null],
    ],
  );
  return { chart, panel, content };
}
