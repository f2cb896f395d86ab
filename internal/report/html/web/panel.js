// One Gantt chart of a timeline: its axes, and the hatching for waiting. Its content comes from spans.js or bins.js.
import { binContent } from "./bins.js";
import { chartFont, fitted, newChart, themedAxis, widthOf } from "./chart.js";
import { clamp } from "./dom.js";
import { formatTicks, timeSteps } from "./format.js";
import { spanContent } from "./spans.js";
import { colourOf } from "./theme.js";

// These are in the page's pixels.
const timeAxisHeight = 26;
const panelPaddingTop = 8;
const usualPanelHeight = 420;
const maxRowHeight = 28;
const rowLabelHeight = 15;

/** A bar leaves the rest of its row to the line of the critical path. */
const barShareOfRow = 0.78;

/**
 * @typedef {object} DrawnPanel
 * @property {Chart} chart
 * @property {Panel} panel
 * @property {Content} content
 */

/**
 * @param {HTMLElement} container
 * @param {Timeline} timeline
 * @param {Panel} panel
 * @param {{ from: number, to: number }} view the times to show, as shares of the length; it is read at every drawing
 * @returns {DrawnPanel}
 */
export function newPanel(container, timeline, panel, view) {
  const content = panel.spans ? spanContent(timeline, panel, panel.spans) : binContent(timeline, panel);

  // Rows are as high in every panel, so that the panels can be compared. Only a summary keeps its rows large.
  const mostRows = panel.isSummary ? 1 : Math.max(...timeline.panels.map(({ rows }) => rows.length));
  const rowHeight = clamp(Math.floor(usualPanelHeight / mostRows), 1, maxRowHeight);

  /** @type {Omit<import("uplot").Options, "width">} */
  const options = {
    height: panel.rows.length * rowHeight + timeAxisHeight + panelPaddingTop,
    padding: [panelPaddingTop, 24, 0, 0],
    series: [{}, {}],
    scales: {
      x: { time: false, range: () => [view.from * timeline.length, view.to * timeline.length] },
      y: { dir: -1, range: () => [0, panel.rows.length] },
    },
    axes: [
      themedAxis({
        size: timeAxisHeight,
        space: 80,
        incrs: timeSteps(timeline.unit),
        values: (_, ticks) => formatTicks(ticks, timeline.unit),
      }),
      rowAxis(timeline, panel, rowHeight),
    ],
    cursor: { show: false },
    hooks: { draw: [(chart) => drawPanel(chart, timeline, panel, content)] },
  };

  // uPlot draws only the axes, but needs a series for that. This one has no points.
  const times = [0, timeline.length];
  const chart = newChart(container, options, [times, [null, null]]);
  return { chart, panel, content };
}

/**
 * Labels as many rows as there is room for. The axis is as wide in every panel, so that their times line up.
 * @param {Timeline} timeline
 * @param {Panel} panel
 * @param {number} rowHeight
 */
function rowAxis(timeline, panel, rowHeight) {
  const rowsPerLabel = Math.ceil(rowLabelHeight / rowHeight);
  const labelled = [...panel.rows.keys()].filter((row) => row % rowsPerLabel === 0);
  const widest = Math.max(...timeline.panels.flatMap(({ rows }) => rows.map(widthOf)));
  const labelWidth = (/** @type {Chart} */ chart) => Math.ceil(Math.min(widest, chart.width / 4.5));
  const middleOfBar = 0.4;
  return themedAxis({
    size: (chart) => Math.max(labelWidth(chart) + 8, 24),
    splits: () => labelled.map((row) => row + middleOfBar),
    values: (chart) => labelled.map((row) => fitted(panel.rows[row], labelWidth(chart))),
    grid: { show: false },
    ticks: { show: false },
    gap: 6,
  });
}

/**
 * Hatches each row up to its last span, and draws the content over that. What stays hatched is waiting.
 * @param {Chart} chart
 * @param {Timeline} timeline
 * @param {Panel} panel
 * @param {Content} content
 */
function drawPanel(chart, timeline, panel, content) {
  const frame = frameOf(chart, timeline, panel);
  const { context, left, top, rowHeight, barHeight } = frame;
  context.save();
  context.beginPath();
  context.rect(left, top, frame.width, chart.bbox.height);
  context.clip();

  context.fillStyle = hatching(barHeight < 12 * uPlot.pxRatio);
  for (const [row, end] of panel.ends.entries()) {
    if (end <= frame.from) continue;
    const right = frame.x(Math.min(end, frame.to));
    context.fillRect(left, top + row * rowHeight, right - left, barHeight);
  }

  context.font = chartFont(uPlot.pxRatio);
  context.textAlign = "left";
  context.textBaseline = "middle";
  content.draw(frame);
  context.restore();
}

/** @param {Chart} chart @param {Timeline} timeline @param {Panel} panel @returns {Frame} */
function frameOf(chart, timeline, panel) {
  const { left, top, width, height } = chart.bbox;
  const from = (chart.scales.x.min ?? 0) / timeline.length;
  const to = (chart.scales.x.max ?? 0) / timeline.length;
  const rowHeight = height / panel.rows.length;
  const hasRoomForGap = rowHeight >= 4 * uPlot.pxRatio;
  return {
    context: chart.ctx,
    from,
    to,
    left,
    top,
    width,
    rowHeight,
    barHeight: hasRoomForGap ? Math.round(barShareOfRow * rowHeight) : rowHeight,
    x: (time) => left + (width * (time - from)) / (to - from),
  };
}

/**
 * Returns diagonal stripes.
 * @param {boolean} isFaint for thin rows, on which full stripes would pass for work
 */
function hatching(isFaint) {
  const size = Math.round(6 * uPlot.pxRatio);
  const tile = document.createElement("canvas");
  tile.width = size;
  tile.height = size;

  const context = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  context.fillStyle = colourOf("gap");
  context.fillRect(0, 0, size, size);
  context.fillStyle = colourOf("hatch");
  context.globalAlpha = isFaint ? 0.4 : 1;
  for (let y = 0; y < size; y++) context.fillRect(size - 1 - y, y, uPlot.pxRatio, 1);
  return context.createPattern(tile, "repeat") ?? "transparent";
}
