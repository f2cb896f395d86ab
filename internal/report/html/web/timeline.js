// A timeline is some panels that show the same stretch of time. This file has that stretch; pointer.js and keyboard.js move it.
import { Cursor } from "./cursor.js";
import { clamp, dataOf, findAll, findOne } from "./dom.js";
import { followKeyboard } from "./keyboard.js";
import { newPanel } from "./panel.js";
import { followPointer } from "./pointer.js";

/** Zooming in ends where so few bins are left, */
const fewestBinsInView = 24;
/** or with spans at this share of the length, below which their times have too few digits. */
const narrowestViewOfSpans = 2e-5;

/** @param {HTMLElement} figure */
export function setUpTimeline(figure) {
  const view = new TimelineView(figure);
  const cursor = new Cursor(view);
  for (const drawn of view.panels) followPointer(view, cursor, drawn);
  followKeyboard(figure, view, cursor);

  /** @param {string} name @param {() => void} action */
  function onButton(name, action) {
    const button = findOne(figure, `[name=${name}]`);
    button.addEventListener("click", () => {
      button.focus(); // Not every browser does that, and the keys should work next.
      action();
    });
  }
  onButton("in", () => view.zoom(2, cursor.position));
  onButton("out", () => view.zoom(0.5, cursor.position));
  onButton("all", () => view.show(0, 1));
  onButton("cause", () => cursor.followCause());
}

/**
 * Shows the one of several timelines that is chosen. Each is drawn when it is first shown.
 * @param {HTMLElement} group
 */
export function setUpTimelines(group) {
  const [select] = findAll(group, "select", HTMLSelectElement);
  const options = findAll(group, ".option", HTMLElement);

  function showChosen() {
    for (const [i, option] of options.entries()) option.hidden = i !== select.selectedIndex;
    const figure = findOne(options[select.selectedIndex], ".timeline");
    if (!figure.querySelector("canvas")) setUpTimeline(figure);
  }
  select.addEventListener("change", showChosen);
  showChosen();
}

/** The stretch in view. Its times are shares of the timeline's length, and a position is a share of the view's width. */
export class TimelineView {
  from = 0;
  to = 1;
  /** A click gives the wheel to the chart. The page has it back once all is in view again. */
  hasWheel = false;

  /** @param {HTMLElement} figure */
  constructor(figure) {
    /** @type {Timeline} */
    this.timeline = dataOf(figure);
    this.area = findOne(figure, ".panels");
    this.narrowest = this.timeline.bins > 0 ? Math.min(1, fewestBinsInView / this.timeline.bins) : narrowestViewOfSpans;
    const containers = findAll(figure, ".canvas", HTMLElement);
    this.panels = containers.map((container, i) => newPanel(container, this.timeline, this.timeline.panels[i], this));
  }

  get width() {
    return this.to - this.from;
  }

  /** @param {number} time */
  positionOf(time) {
    return (time - this.from) / this.width;
  }

  /** @param {number} from @param {number} width */
  show(from, width) {
    this.from = clamp(from, 0, 1 - width);
    this.to = this.from + width;
    if (width === 1) this.hasWheel = false;
    this.area.dataset.view = `${this.from} ${this.to}`; // for the tests

    const { length } = this.timeline;
    for (const { chart } of this.panels) chart.setScale("x", { min: this.from * length, max: this.to * length });
    this.area.dispatchEvent(new Event("viewchange"));
  }

  /**
   * Keeps in place the time at a position.
   * @param {number} factor above 1 to zoom in
   * @param {number} position
   */
  zoom(factor, position) {
    const rounding = 1e-9;
    const wanted = this.width / factor;
    const width = wanted > 1 - rounding ? 1 : Math.max(wanted, this.narrowest);
    this.show(this.from + position * (this.width - width), width);
  }

  /** @param {number} distance as a share of the view's width */
  pan(distance) {
    if (this.width < 1) this.show(this.from + distance * this.width, this.width);
  }

  /** Brings a time into the middle, unless it is in view. @param {number} time */
  reveal(time) {
    if (time < this.from || time > this.to) this.show(time - this.width / 2, this.width);
  }
}
