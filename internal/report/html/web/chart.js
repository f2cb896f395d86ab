// What plots and timelines have in common. Both are charts of uPlot, which draws the axes.
import { isPrinting } from "./print.js";
import { colourOf } from "./theme.js";

/** @param {number} scale 1 for the page's pixels, or uPlot.pxRatio for those of a canvas */
export function chartFont(scale = 1) {
  return `${12 * scale}px system-ui, "Segoe UI", "Liberation Sans", sans-serif`;
}

/**
 * Colours are functions, so that uPlot asks for them anew when the theme changes.
 * @param {import("uplot").Axis} settings
 * @returns {import("uplot").Axis}
 */
export function themedAxis(settings) {
  const ruleColour = () => colourOf("rule");
  return {
    stroke: () => colourOf("faint"),
    font: chartFont(),
    labelFont: chartFont(),
    grid: { stroke: ruleColour, width: 1 },
    ticks: { stroke: ruleColour, width: 1, size: 4 },
    gap: 3,
    ...settings,
  };
}

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** Measures a label in the page's pixels. @param {string} text */
export function widthOf(text) {
  ruler.font = chartFont();
  return ruler.measureText(text).width;
}

/** Cuts the middle out of a text that is too wide. @param {string} text @param {number} width */
export function fitted(text, width) {
  const letters = [...text];
  let shown = text;
  for (let kept = letters.length - 2; kept > 1 && widthOf(shown) > width; kept--) {
    const head = letters.slice(0, Math.floor(kept / 2));
    const tail = letters.slice(-Math.ceil(kept / 2));
    shown = [...head, "…", ...tail].join("");
  }
  return shown;
}

/** This is the text's width on A4 and on US Letter, in the page's pixels. The style sheet scales a chart to any other. */
const paperWidth = 720;

/**
 * A browser lays out the paper only after the scripts have had their turn, so there a chart cannot measure its room.
 * @param {HTMLElement} container
 */
function widthOnPaper(container) {
  const sharesItsLine = container.matches(".plot:not(:only-child) .canvas");
  return sharesItsLine ? paperWidth / 2 : paperWidth;
}

/**
 * Makes a chart that follows its container's width, the theme, and the change from screen to paper.
 * @param {HTMLElement} container
 * @param {Omit<import("uplot").Options, "width">} options
 * @param {import("uplot").AlignedData} data
 */
export function newChart(container, options, data) {
  let widthOnScreen = container.clientWidth; // It is kept, since Firefox measures wrongly just after printing.
  const chart = new uPlot({ width: widthOnScreen, legend: { show: false }, ...options }, data, container);
  const resize = () => {
    const width = isPrinting() ? widthOnPaper(container) : widthOnScreen;
    if (width > 0 && width !== chart.width) chart.setSize({ width, height: options.height });
  };
  new ResizeObserver(() => {
    widthOnScreen = container.clientWidth;
    resize();
  }).observe(container);

  // A batch draws at once. Any later drawing would miss the paper.
  document.addEventListener("themechange", () => {
    chart.batch(() => {
      resize();
      chart.redraw(false);
    });
  });
  return chart;
}
