import { findAll } from "./dom.js";
import { setUpPlot } from "./plot.js";
import { setUpSliders } from "./sliders.js";
import { setUpTheme } from "./theme.js";
import { setUpTimeline } from "./timeline.js";

export function start() {
  setUpTheme();
  findAll(document, ".sliders", HTMLElement).forEach(setUpSliders);
  findAll(document, ".timeline", HTMLElement).forEach(setUpTimeline);
  findAll(document, ".plot", HTMLElement).forEach(setUpPlot);
}
