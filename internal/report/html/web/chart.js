import { colourOf } from "./theme.js";

export const chartFont = '12px system-ui, "Segoe UI", "Liberation Sans", sans-serif';

/** @param {import("uplot").Axis} own @returns {import("uplot").Axis} */
export function themedAxis(own) {
  const rule = () => colourOf("rule");
  return {
    stroke: () => colourOf("faint"),
    font: chartFont,
    labelFont: chartFont,
    grid: { stroke: rule, width: 1 },
    ticks: { stroke: rule, width: 1, size: 4 },
    gap: 3,
    ...own,
  };
}

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @param {string} text */
export function widthOf(text) {
  ruler.font = chartFont;
  return ruler.measureText(text).width;
}

/** Cuts the middle out of a text that is too wide. @param {string} text @param {number} width */
export function fitted(text, width) {
  const letters = [...text];
  let shown = text;
  for (let kept = letters.length - 2; kept > 1 && widthOf(shown) > width; kept--) {
    shown = `${letters.slice(0, kept >> 1).join("")}…${letters.slice(-((kept + 1) >> 1)).join("")}`;
  }
  return shown;
}

/**
 * Makes a chart that follows its container's width and the theme.
 * @param {HTMLElement} container @param {Omit<import("uplot").Options, "width">} options @param {import("uplot").AlignedData} data
 */
export function newChart(container, options, data) {
  const chart = new uPlot({ width: container.clientWidth, legend: { show: false }, ...options }, data, container);
  new ResizeObserver(() => {
    if (container.clientWidth !== chart.width) chart.setSize({ width: container.clientWidth, height: options.height });
  }).observe(container);
  document.addEventListener("themechange", () => chart.redraw(false));
  return chart;
}
