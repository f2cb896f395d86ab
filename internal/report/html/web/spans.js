import { widthOf } from "./chart.js";
import { formatTime } from "./format.js";
import { channelsOf, colourOf } from "./theme.js";

/** Black or white, whichever stands out more on a colour. @param {string} hex */
function inkOn(hex) {
  const [red, green, blue] = channelsOf(hex).map((channel) => (channel / 255) ** 2.2);
  return 0.21 * red + 0.72 * green + 0.07 * blue > 0.18 ? "#000" : "#fff";
}

/** A panel that has every span. @param {Timeline} timeline @param {Spans} spans @returns {Content} */
export function spanContent(timeline, { row, start, duration, type, task, critical }) {
  const isCritical = new Set(critical);
  const names = timeline.namesTasks ? timeline.tasks : timeline.types.map((key) => key.name);
  const nameOf = timeline.namesTasks ? task : type;
  /** @type {number[]} */
  const nameWidths = [];

  /** @param {Frame} frame */
  function drawSpans({ context, from, to, left, top, width, rowHeight, barHeight, x }) {
    const pixel = uPlot.pxRatio;
    const colours = new Map(timeline.keys.map(({ colour }) => [colour, colourOf(colour)]));
    const paper = colourOf("paper");
    for (let i = 0; i < row.length && start[i] < to; i++) {
      if (start[i] + duration[i] < from) continue;
      const [begin, end, y] = [Math.max(x(start[i]), left - pixel), Math.min(x(start[i] + duration[i]), left + width + pixel), top + row[i] * rowHeight];
      const colour = colours.get(timeline.types[type[i]].colour) ?? paper;
      context.fillStyle = colour;
      context.fillRect(begin, y, end - begin, barHeight);
      if (end - begin < 6 * pixel) continue;
      context.fillStyle = paper;
      context.fillRect(end - pixel / 2, y, pixel / 2, barHeight);
      nameWidths[nameOf[i]] ??= widthOf(names[nameOf[i]]);
      if (barHeight < 15 * pixel || end - begin < (nameWidths[nameOf[i]] + 8) * pixel) continue;
      context.fillStyle = inkOn(colour);
      context.fillText(names[nameOf[i]], begin + 4 * pixel, y + barHeight / 2);
    }
  }

  /** The path runs under its spans, and thinly from one to the next. @param {Frame} frame */
  function drawCritical({ context, from, to, top, rowHeight, barHeight, x }) {
    const pixel = uPlot.pxRatio;
    const thickness = Math.max(2.5 * pixel, Math.min(rowHeight - barHeight - pixel, 4 * pixel));
    /** @param {number} i */
    const yOf = (i) => top + row[i] * rowHeight + Math.min(barHeight, rowHeight - thickness);
    const shown = critical.filter((i, at) => start[critical[at - 1] ?? i] < to && start[critical[at + 1] ?? i] + duration[critical[at + 1] ?? i] > from);
    context.fillStyle = context.strokeStyle = colourOf("ink");
    context.beginPath();
    let hops = 0;
    for (const [at, i] of shown.entries()) {
      context.fillRect(x(start[i]), yOf(i), x(start[i] + duration[i]) - x(start[i]), thickness);
      const before = shown[at - 1];
      if (before === undefined) continue;
      context.moveTo(x(start[before] + duration[before]), yOf(before) + thickness / 2);
      context.lineTo(x(start[i]), yOf(i) + thickness / 2);
      if (row[before] !== row[i]) hops++;
    }
    context.lineWidth = pixel;
    if (hops * 6 * pixel < context.canvas.width) context.stroke(); // more would hide the spans
  }

  return {
    draw(frame) {
      drawSpans(frame);
      drawCritical(frame);
    },
    describe(at, time) {
      const i = row.findIndex((own, i) => own === at && start[i] <= time && time <= start[i] + duration[i]);
      if (i < 0) return [];
      const [name, id] = [timeline.types[type[i]].name, timeline.tasks[task[i]]];
      const times = `${formatTime(duration[i] * timeline.length, timeline.unit)}, from ${formatTime(start[i] * timeline.length, timeline.unit)}`;
      return [name, times, ...(id === name ? [] : [`Task ${id}`]), ...(isCritical.has(i) ? ["On the critical path"] : [])];
    },
  };
}
