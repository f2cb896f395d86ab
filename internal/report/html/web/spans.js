// The content of a panel that has every span. The spans come in order of their start.
import { widthOf } from "./chart.js";
import { clamp } from "./dom.js";
import { formatTime } from "./format.js";
import { colourOf, inkOn } from "./theme.js";
import { addWaits } from "./waits.js";

// These are in the page's pixels.
const minWidthForBorder = 6;
const minHeightForLabel = 15;
const labelPadding = 4;
const minWidthPerHop = 6;

/** @param {Timeline} timeline @param {Panel} panel @param {Spans} spans @returns {Content} */
export function spanContent(timeline, panel, spans) {
  const labelOf = spanLabels(timeline, spans);
  const critical = new Set(spans.critical);

  /** @type {Item[][]} */
  const byRow = panel.rows.map(() => []);
  for (const [span, row] of spans.row.entries()) {
    const describe = () => describeSpan(timeline, spans, span, critical.has(span));
    byRow[row].push({ start: spans.start[span], end: endOfSpan(spans, span), name: timeline.types[spans.type[span]].name, describe });
  }
  if (panel.waits) addWaits(byRow, timeline, panel, panel.waits);

  return {
    draw(frame) {
      drawSpans(frame, timeline, spans, labelOf);
      drawCriticalPath(frame, spans);
    },
    itemsOf: (row) => byRow[row],
  };
}

/** @param {Spans} spans @param {number} span */
function endOfSpan(spans, span) {
  return spans.start[span] + spans.duration[span];
}

/**
 * Returns a function that gives a span's label. Measuring is slow, so it does that once.
 * @param {Timeline} timeline
 * @param {Spans} spans
 */
function spanLabels(timeline, spans) {
  const names = timeline.namesTasks ? timeline.names : timeline.types.map((key) => key.name);
  const nameOfSpan = timeline.namesTasks ? spans.task : spans.type;
  /** @type {{ text: string, width: number }[]} */
  const labels = [];
  return (/** @type {number} */ span) => {
    const name = nameOfSpan[span];
    labels[name] ??= { text: names[name], width: widthOf(names[name]) };
    return labels[name];
  };
}

/**
 * A span that is wide enough gets a border at its end, and one that has room for it gets its label.
 * @param {Frame} frame
 * @param {Timeline} timeline
 * @param {Spans} spans
 * @param {ReturnType<typeof spanLabels>} labelOf
 */
function drawSpans(frame, timeline, spans, labelOf) {
  const { context, barHeight } = frame;
  const pixel = uPlot.pxRatio;
  const colours = new Map(timeline.keys.map(({ colour }) => [colour, colourOf(colour)]));
  const paper = colourOf("paper");

  for (let span = 0; span < spans.row.length && spans.start[span] < frame.to; span++) {
    const end = endOfSpan(spans, span);
    if (end < frame.from) continue;

    // A span is cut just outside the view, so that its label stays in sight and its border does not.
    const left = Math.max(frame.x(spans.start[span]), frame.left - pixel);
    const right = Math.min(frame.x(end), frame.left + frame.width + pixel);
    const width = right - left;
    const top = frame.top + spans.row[span] * frame.rowHeight;
    const colour = colours.get(timeline.types[spans.type[span]].colour) ?? paper;
    context.fillStyle = colour;
    context.fillRect(left, top, width, barHeight);
    if (width < minWidthForBorder * pixel) continue;

    context.fillStyle = paper;
    context.fillRect(right - pixel / 2, top, pixel / 2, barHeight);

    const label = labelOf(span);
    if (barHeight < minHeightForLabel * pixel || width < (label.width + 2 * labelPadding) * pixel) continue;
    context.fillStyle = inkOn(colour);
    context.fillText(label.text, left + labelPadding * pixel, top + barHeight / 2);
  }
}

/**
 * Underlines the critical spans, and joins each to the next by a thin line.
 * @param {Frame} frame
 * @param {Spans} spans
 */
function drawCriticalPath(frame, spans) {
  const { context, rowHeight, barHeight } = frame;
  const pixel = uPlot.pxRatio;
  const thickness = clamp(rowHeight - barHeight - pixel, 2.5 * pixel, 4 * pixel);
  /** @param {number} span */
  const topOf = (span) => frame.top + spans.row[span] * rowHeight + Math.min(barHeight, rowHeight - thickness);

  context.fillStyle = colourOf("ink");
  context.strokeStyle = colourOf("ink");
  context.lineWidth = pixel;
  context.beginPath();

  const shown = criticalSpansInView(frame, spans);
  let hops = 0;
  for (const [place, span] of shown.entries()) {
    const left = frame.x(spans.start[span]);
    context.fillRect(left, topOf(span), frame.x(endOfSpan(spans, span)) - left, thickness);
    if (place === 0) continue;

    const previous = shown[place - 1];
    context.moveTo(frame.x(endOfSpan(spans, previous)), topOf(previous) + thickness / 2);
    context.lineTo(left, topOf(span) + thickness / 2);
    if (spans.row[previous] !== spans.row[span]) hops++;
  }

  // Too many lines from row to row would hide the spans.
  if (hops * minWidthPerHop * pixel < context.canvas.width) context.stroke();
}

/**
 * Has one more on either side, so that the lines to those leave the view.
 * @param {Frame} frame
 * @param {Spans} spans
 */
function criticalSpansInView(frame, spans) {
  return spans.critical.filter((span, place) => {
    const previous = spans.critical[place - 1] ?? span;
    const next = spans.critical[place + 1] ?? span;
    return spans.start[previous] < frame.to && endOfSpan(spans, next) > frame.from;
  });
}

/** @param {Timeline} timeline @param {Spans} spans @param {number} span @param {boolean} isCritical */
function describeSpan(timeline, spans, span, isCritical) {
  const type = timeline.types[spans.type[span]].name;
  const task = timeline.names[spans.task[span]];
  const duration = formatTime(spans.duration[span] * timeline.length, timeline.unit);
  const start = formatTime(spans.start[span] * timeline.length, timeline.unit);

  const lines = [type, `${duration}, from ${start}`];
  if (task !== type) lines.push(`Task ${task}`);
  if (isCritical) lines.push("On the critical path");
  return lines;
}
