// A plot of lines, such as a gain curve.
import { newChart, themedAxis, widthOf } from "./chart.js";
import { dataOf, findOne } from "./dom.js";
import { formatMemory, formatShare, formatTicks, formatTime, timeSteps } from "./format.js";
import { colourOf } from "./theme.js";
import { hideTip, showTip } from "./tip.js";

/** Processors, ranks and megabytes are whole, and mostly come in powers of two. So do the steps between their ticks. */
const countSteps = Array.from({ length: 51 }, (_, power) => 2 ** power);

/** This is how uPlot names a logarithmic scale. */
const logarithmicScale = 3;

/** @param {HTMLElement} figure */
export function setUpPlot(figure) {
  /** @type {Plot} */
  const plot = dataOf(figure);

  /** @type {Omit<import("uplot").Options, "width">} */
  const options = {
    height: 200,
    padding: [10, 20, 0, 0],
    series: [{}, ...plot.lines.map((line, index) => lineStyle(plot, line, index))], // the first is that of x
    scales: { x: horizontalScale(plot), y: verticalScale(plot) },
    axes: [
      plotAxis(plot.xAxis, { size: 24, space: plot.xAxis.kind === "time" ? 64 : 44 }),
      plotAxis(plot.yAxis, { space: 28, size: (_, labels) => roomFor(labels) }),
    ],
    cursor: { y: false, drag: { x: false, y: false } },
    hooks: {
      draw: [(chart) => drawMarks(chart, plot)],
      setCursor: [(chart) => describePoint(chart, plot)],
    },
  };
  newChart(findOne(figure, ".canvas"), options, [plot.x, ...plot.lines.map((line) => line.y)]);
}

/** @param {Plot} plot @returns {import("uplot").Scale} */
function horizontalScale({ xAxis }) {
  if (!xAxis.isLogarithmic) return { time: false };
  return { time: false, distr: logarithmicScale, range: (_, least, most) => [least, most] };
}

/** @param {Plot} plot @returns {import("uplot").Scale} */
function verticalScale({ yAxis, ceiling }) {
  if (yAxis.isLogarithmic) return { distr: logarithmicScale, range: (_, least, most) => [least / 1.5, most * 1.5] };
  return { range: (_, least, most) => [Math.min(least, 0), 1.08 * Math.max(most, ceiling ?? 0) || 1] };
}

/**
 * The first line is the subject, and is shaded below. Any others are dashed, unless they have too many steps for that.
 * @param {Plot} plot
 * @param {Key} line
 * @param {number} index
 */
function lineStyle(plot, line, index) {
  const isFirst = index === 0;
  const faintAlpha = "22";
  return {
    stroke: () => colourOf(line.colour),
    fill: () => (isFirst ? colourOf(line.colour) + faintAlpha : "transparent"),
    width: plot.isStepped ? 1.5 : 2.5,
    dash: isFirst || plot.isStepped ? [] : [6, 4],
    paths: plot.isStepped ? uPlot.paths.stepped?.({ align: 1 }) : uPlot.paths.linear?.(),
    points: { show: plot.showsPoints && isFirst, size: 6, fill: () => colourOf(line.colour) },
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
    if (axis.kind === "memory" || axis.isLogarithmic) return ticks.map((tick) => formatOn(axis, tick));
    return formatTicks(ticks, axis.unit);
  };
  const label = axis.isLogarithmic ? `${axis.name} (log scale)` : axis.name;
  const themed = themedAxis({ label, labelSize: 18, values: (_, ticks) => labelsOf(ticks), ...settings });
  if (axis.kind === "time") themed.incrs = timeSteps(axis.unit);
  if (axis.kind === "count" || axis.kind === "memory") themed.incrs = countSteps;
  if (axis.isLogarithmic) {
    themed.splits = (_, __, least, most) => logarithmicTicks(axis, least, most);
    themed.filter = (_, ticks) => ticks; // uPlot would label only the powers of ten
  }
  return themed;
}

/** @param {Axis} axis @param {number} least @param {number} most */
function logarithmicTicks(axis, least, most) {
  const mostTicks = axis.kind === "count" ? 9 : 5;
  const steps = axis.kind === "count" ? countSteps : timeSteps(axis.unit);
  const ratio = Math.max(2, (most / least) ** (1 / mostTicks));

  /** @type {number[]} */
  const ticks = [];
  for (const step of steps) {
    if (step >= least && step <= most && step >= ratio * (ticks.at(-1) ?? 0)) ticks.push(step);
  }
  return ticks;
}

/**
 * Draws the dashed lines at the limit and the ceiling, and the ring.
 * @param {Chart} chart
 * @param {Plot} plot
 */
function drawMarks(chart, plot) {
  const { ctx: context, bbox } = chart;
  const pixel = uPlot.pxRatio;
  context.save();

  context.strokeStyle = colourOf("ink");
  context.lineWidth = pixel;
  context.setLineDash([4 * pixel, 4 * pixel]);
  context.beginPath();
  if (plot.limit !== null) {
    const x = chart.valToPos(plot.limit, "x", true);
    context.moveTo(x, bbox.top);
    context.lineTo(x, bbox.top + bbox.height);
  }
  if (plot.ceiling !== null) {
    const y = chart.valToPos(plot.ceiling, "y", true);
    context.moveTo(bbox.left, y);
    context.lineTo(bbox.left + bbox.width, y);
  }
  context.stroke();

  if (plot.mark !== null) {
    const x = chart.valToPos(plot.mark[0], "x", true);
    const y = chart.valToPos(plot.mark[1], "y", true);
    context.lineWidth = 2 * pixel;
    context.setLineDash([]);
    context.beginPath();
    context.arc(x, y, 6 * pixel, 0, 2 * Math.PI);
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
  const { idx: nearest, left = 0, top = 0 } = chart.cursor;
  if (nearest === null || nearest === undefined) {
    hideTip();
    return;
  }

  // A step's value holds until the next one.
  const x = plot.isStepped ? chart.posToVal(left, "x") : plot.x[nearest];
  const index = x < plot.x[nearest] ? Math.max(nearest - 1, 0) : nearest;
  const lines = [`${plot.xAxis.name}: ${formatOn(plot.xAxis, x)}`];
  for (const line of plot.lines) {
    const name = plot.lines.length > 1 ? line.name : plot.yAxis.name;
    lines.push(`${name}: ${formatOn(plot.yAxis, line.y[index])}`);
  }
  const box = chart.over.getBoundingClientRect();
  showTip(lines, box.left + left, box.top + top);
}

/** @param {Axis} axis @param {number} value */
function formatOn(axis, value) {
  if (axis.kind === "memory") return formatMemory(value);
  return axis.kind === "share" ? formatShare(value) : formatTime(value, axis.unit);
}
