// The page's scripts draw the figures that plain HTML cannot: sliders, timelines and plots. They also zoom the flame graph.
// Each figure holds its data as JSON, in the shapes of types.d.ts.
//
// The files are modules so that they can be checked. In the page they share one scope, so every top-level name must be unique.
import { findAll } from "./dom.js";
import { setUpFlame } from "./flame.js";
import { setUpPlot } from "./plot.js";
import { setUpPrinting } from "./print.js";
import { setUpSliders } from "./sliders.js";
import { setUpTheme } from "./theme.js";
import { setUpTimeline, setUpTimelines } from "./timeline.js";
import { setUpTip } from "./tip.js";

/** The page calls this once, after all scripts. */
export function start() {
  setUpTheme();
  setUpTip();
  setUpPrinting();
  findAll(document, ".sliders", HTMLElement).forEach(setUpSliders);
  findAll(document, ".timeline:not(.option *)", HTMLElement).forEach(setUpTimeline);
  findAll(document, ".timelines", HTMLElement).forEach(setUpTimelines);
  findAll(document, ".flame", HTMLElement).forEach(setUpFlame);
  findAll(document, ".plot", HTMLElement).forEach(setUpPlot);
}
