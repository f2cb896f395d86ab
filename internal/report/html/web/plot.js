import { newChart, themedAxis, widthOf } from "./chart.js";
import { dataOf, findOne, showTip } from "./dom.js";
import { formatShare, formatTicks, formatTime } from "./format.js";
import { colourOf } from "./theme.js";

/** @param {Axis} axis @param {number} value */
function formatOn(axis, value) {
  return axis.kind === "share" ? formatShare(value) : formatTime(value, axis.unit);
}

/** @param {Axis} axis @param {import("uplot").Axis} own */
function plotAxis(axis, own) {
  const whole = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536, 131072];
  return themedAxis({
    label: axis.name,
    labelSize: 18,
    values: (_, ticks) => (axis.kind === "share" ? ticks.map((tick) => `${Number((100 * tick).toPrecision(6))}%`) : formatTicks(ticks, axis.unit)),
    ...(axis.kind === "count" && { incrs: whole }),
    ...own,
  });
}

/** @param {Chart} chart @param {Plot} plot */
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
  if (plot.mark) {
    context.strokeStyle = colourOf("ink");
    context.lineWidth = 2 * pixel;
    context.setLineDash([]);
    context.beginPath();
    context.arc(chart.valToPos(plot.mark[0], "x", true), chart.valToPos(plot.mark[1], "y", true), 5 * pixel, 0, 2 * Math.PI);
    context.stroke();
  }
  context.restore();
}

/** @param {Chart} chart @param {Plot} plot */
function describePoint(chart, plot) {
  const { idx: index, left = 0, top = 0 } = chart.cursor;
  if (index === null || index === undefined) return showTip([]);
  const box = chart.over.getBoundingClientRect();
  const values = plot.lines.map((line) => `${plot.lines.length > 1 ? line.name : plot.yAxis.name}: ${formatOn(plot.yAxis, line.y[index])}`);
  showTip([`${plot.xAxis.name}: ${formatOn(plot.xAxis, plot.x[index])}`, ...values], box.left + left, box.top + top);
}

/** @param {HTMLElement} figure */
export function setUpPlot(figure) {
  /** @type {Plot} */
  const plot = dataOf(figure);
  const lines = plot.lines.map((line, i) => ({
    stroke: () => colourOf(line.colour),
    fill: () => (i === 0 ? `${colourOf(line.colour)}22` : "transparent"),
    width: 2.5,
    dash: i > 0 ? [6, 4] : [],
    points: { show: false },
  }));
  newChart(
    findOne(figure, ".canvas"),
    {
      height: 200,
      padding: [10, 20, 0, 0],
      series: [{}, ...lines],
      scales: { x: { time: false }, y: { range: (_, least, most) => [Math.min(least, 0), 1.08 * most || 1] } },
      axes: [
        plotAxis(plot.xAxis, { size: 24, space: 44 }),
        plotAxis(plot.yAxis, { space: 28, size: (_, labels) => 12 + Math.ceil(Math.max(20, ...(labels ?? []).map(widthOf))) }),
      ],
      cursor: { y: false, drag: { x: false, y: false } },
      hooks: { draw: [(chart) => drawMarks(chart, plot)], setCursor: [(chart) => describePoint(chart, plot)] },
    },
    [plot.x, ...plot.lines.map((line) => line.y)],
  );
}
