// The page's scripts draw the figures that plain HTML cannot: sliders, timelines and plots.
// Each figure holds its data as JSON, in the shapes of types.d.ts.
//
// The files are modules so that they can be checked. In the page they share one scope, so every top-level name must be unique.
import { findAll } from "./dom.js";
import { setUpPlot } from "./plot.js";
import { setUpSliders } from "./sliders.js";
import { setUpTheme } from "./theme.js";
import { setUpTimeline } from "./timeline.js";

/** The page calls this once, after all scripts. */
export function start() {
  setUpTheme();
  findAll(document, ".sliders", HTMLElement).forEach(setUpSliders);
  findAll(document, ".timeline", HTMLElement).forEach(setUpTimeline);
  findAll(document, ".plot", HTMLElement).forEach(setUpPlot);
}
