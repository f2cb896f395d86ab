// A plot of lines, such as a gain curve.
import { newChart, themedAxis, widthOf } from "./chart.js";
import { dataOf, findOne, hideTip, showTip } from "./dom.js";
import { formatShare, formatTicks, formatTime } from "./format.js";
import { colourOf } from "./theme.js";

/** Processors and ranks are whole, and mostly come in powers of two. So do the steps between their ticks. */
const countSteps = Array.from({ length: 18 }, (_, power) => 2 ** power);

/** @param {HTMLElement} figure */
export function setUpPlot(figure) {
  /** @type {Plot} */
  const plot = dataOf(figure);
  const spaceAbove = 1.08;

  /** @type {Omit<import("uplot").Options, "width">} */
  const options = {
    height: 200,
    padding: [10, 20, 0, 0],
    series: [{}, ...plot.lines.map(lineStyle)], // the first is that of x
    scales: {
      x: { time: false },
      y: { range: (_, least, most) => [Math.min(least, 0), spaceAbove * most || 1] },
    },
    axes: [plotAxis(plot.xAxis, { size: 24, space: 44 }), plotAxis(plot.yAxis, { space: 28, size: (_, labels) => roomFor(labels) })],
    cursor: { y: false, drag: { x: false, y: false } },
    hooks: {
      draw: [(chart) => drawMarks(chart, plot)],
      setCursor: [(chart) => describePoint(chart, plot)],
    },
  };
  newChart(findOne(figure, ".canvas"), options, [plot.x, ...plot.lines.map((line) => line.y)]);
}

/**
 * The first line is the subject, and is shaded below. Any others are dashed.
 * @param {Key} line
 * @param {number} index
 */
function lineStyle(line, index) {
  const isFirst = index === 0;
  const faintAlpha = "22";
  return {
    stroke: () => colourOf(line.colour),
    fill: () => (isFirst ? colourOf(line.colour) + faintAlpha : "transparent"),
    width: 2.5,
    dash: isFirst ? [] : [6, 4],
    points: { show: false },
  };
}

/**
 * Returns the width of a vertical axis.
 * @param {string[] | null} labels null before uPlot has laid them out
 */
function roomFor(labels) {
  const widest = Math.max(20, ...(labels ?? []).map(widthOf));
  return 12 + Math.ceil(widest);
}

/** @param {Axis} axis @param {import("uplot").Axis} settings */
function plotAxis(axis, settings) {
  /** @param {number[]} ticks */
  const labelsOf = (ticks) => {
    if (axis.kind === "share") return ticks.map((tick) => `${Number((100 * tick).toPrecision(6))}%`);
    return formatTicks(ticks, axis.unit);
  };
  const themed = themedAxis({ label: axis.name, labelSize: 18, values: (_, ticks) => labelsOf(ticks), ...settings });
  if (axis.kind === "count") themed.incrs = countSteps;
  return themed;
}

/**
 * Draws the dashed line at the limit, and the ring.
 * @param {Chart} chart
 * @param {Plot} plot
 */
function drawMarks(chart, plot) {
  const { ctx: context, bbox } = chart;
  const pixel = uPlot.pxRatio;
  context.save();

  if (plot.limit !== null) {
    const x = chart.valToPos(plot.limit, "x", true);
    context.strokeStyle = colourOf("faint");
    context.lineWidth = pixel;
    context.setLineDash([4 * pixel, 4 * pixel]);
    context.beginPath();
    context.moveTo(x, bbox.top);
    context.lineTo(x, bbox.top + bbox.height);
    context.stroke();
  }

  if (plot.mark !== null) {
    const x = chart.valToPos(plot.mark[0], "x", true);
    const y = chart.valToPos(plot.mark[1], "y", true);
    context.strokeStyle = colourOf("ink");
    context.lineWidth = 2 * pixel;
    context.setLineDash([]);
    context.beginPath();
    context.arc(x, y, 5 * pixel, 0, 2 * Math.PI);
    context.stroke();
  }
  context.restore();
}

/**
 * Shows the values at the point nearest to the pointer.
 * @param {Chart} chart
 * @param {Plot} plot
 */
function describePoint(chart, plot) {
  const { idx: index, left = 0, top = 0 } = chart.cursor;
  if (index === null || index === undefined) {
    hideTip();
    return;
  }

  const lines = [`${plot.xAxis.name}: ${formatOn(plot.xAxis, plot.x[index])}`];
  for (const line of plot.lines) {
    const name = plot.lines.length > 1 ? line.name : plot.yAxis.name;
    lines.push(`${name}: ${formatOn(plot.yAxis, line.y[index])}`);
  }
  const box = chart.over.getBoundingClientRect();
  showTip(lines, box.left + left, box.top + top);
}

/** @param {Axis} axis @param {number} value */
function formatOn(axis, value) {
  return axis.kind === "share" ? formatShare(value) : formatTime(value, axis.unit);
}
