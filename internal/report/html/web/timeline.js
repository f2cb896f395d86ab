// A timeline is some panels that show the same stretch of time. This file has that stretch, and what moves it.
import { clamp, dataOf, findAll, findOne, hideTip, showTip } from "./dom.js";
import { formatTime } from "./format.js";
import { newPanel } from "./panel.js";

/** @typedef {import("./panel.js").DrawnPanel} DrawnPanel */

/** Zooming in ends where so few bins are left, */
const fewestBinsInView = 24;
/** or with spans at this share of the length, below which their times have too few digits. */
const narrowestViewOfSpans = 2e-5;

/** @param {HTMLElement} figure */
export function setUpTimeline(figure) {
  const view = new TimelineView(figure);
  for (const drawn of view.panels) followPointer(view, drawn);
  followKeyboard(view);
  findOne(figure, "[name=in]").addEventListener("click", () => view.zoom(2));
  findOne(figure, "[name=out]").addEventListener("click", () => view.zoom(0.5));
  findOne(figure, "[name=all]").addEventListener("click", () => view.show(0, 1));
}

/** The stretch in view. Its times are shares of the timeline's length, and a position is a share of the view's width. */
class TimelineView {
  from = 0;
  to = 1;

  /** @param {HTMLElement} figure */
  constructor(figure) {
    /** @type {Timeline} */
    this.timeline = dataOf(figure);
    this.area = findOne(figure, ".panels");
    this.narrowest = this.timeline.bins > 0 ? fewestBinsInView / this.timeline.bins : narrowestViewOfSpans;
    const containers = findAll(figure, ".canvas", HTMLElement);
    /** @type {DrawnPanel[]} */
    this.panels = containers.map((container, i) => newPanel(container, this.timeline, this.timeline.panels[i], this));
  }

  get width() {
    return this.to - this.from;
  }

  /** @param {number} from @param {number} width */
  show(from, width) {
    this.from = clamp(from, 0, 1 - width);
    this.to = this.from + width;
    this.area.dataset.view = `${this.from} ${this.to}`; // for the tests

    const { length } = this.timeline;
    for (const { chart } of this.panels) chart.setScale("x", { min: this.from * length, max: this.to * length });
  }

  /**
   * Keeps in place the time at a position.
   * @param {number} factor above 1 to zoom in
   */
  zoom(factor, position = 0.5) {
    const width = clamp(this.width / factor, this.narrowest, 1);
    this.show(this.from + position * (this.width - width), width);
  }

  /** @param {number} distance as a share of the view's width */
  pan(distance) {
    this.show(this.from + distance * this.width, this.width);
  }

  /**
   * Shows a tip on what a row does.
   * @param {DrawnPanel} drawn
   * @param {number} row
   * @param {number} position
   */
  describe(drawn, row, position) {
    const { rows } = drawn.panel;
    const time = this.from + position * this.width;
    const place = `${rows[row]} at ${formatTime(time * this.timeline.length, this.timeline.unit)}`;

    const box = drawn.chart.over.getBoundingClientRect();
    const x = box.left + position * box.width;
    const y = box.top + ((row + 0.5) * box.height) / rows.length;
    showTip([...this.activityAt(drawn, row, time), place], x, y);
  }

  /** @param {DrawnPanel} drawn @param {number} row @param {number} time */
  activityAt({ panel, content }, row, time) {
    if (panel.ends[row] === 0) return ["Unused"];
    const lines = content.describe(row, time);
    if (lines.length > 0) return lines;
    if (time >= panel.ends[row]) return ["Finished"];
    return [panel.isSummary ? "A delay, or queueing" : this.timeline.gap];
  }
}

/**
 * Hovering describes, dragging pans, and a double click or the wheel zooms.
 * @param {TimelineView} view
 * @param {DrawnPanel} drawn
 */
function followPointer(view, drawn) {
  const { over } = drawn.chart;
  const rows = drawn.panel.rows.length;
  let lastX = 0;

  /** @param {MouseEvent} event */
  function positionOf(event) {
    return clamp((event.clientX - over.getBoundingClientRect().left) / over.clientWidth, 0, 1);
  }

  /** @param {MouseEvent} event */
  function hover(event) {
    const row = Math.floor((rows * (event.clientY - over.getBoundingClientRect().top)) / over.clientHeight);
    view.describe(drawn, clamp(row, 0, rows - 1), positionOf(event));
  }

  /** @param {WheelEvent} event */
  function turnWheel(event) {
    const isScrollingThePage = !event.ctrlKey && document.activeElement !== view.area;
    if (isScrollingThePage) return;

    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      view.pan(event.deltaX / over.clientWidth);
    } else {
      view.zoom(1.25 ** -Math.sign(event.deltaY), positionOf(event));
    }
    hover(event);
  }

  over.addEventListener("pointerdown", (event) => {
    over.setPointerCapture(event.pointerId);
    lastX = event.clientX;
    hover(event);
  });
  over.addEventListener("pointermove", (event) => {
    if (over.hasPointerCapture(event.pointerId)) view.pan((lastX - event.clientX) / over.clientWidth);
    lastX = event.clientX;
    hover(event);
  });
  over.addEventListener("pointerleave", (event) => {
    // A finger leaves as soon as it is lifted, and only then can its tip be read.
    if (event.pointerType !== "touch") hideTip();
  });
  over.addEventListener("dblclick", (event) => view.zoom(3, positionOf(event)));
  over.addEventListener("wheel", turnWheel, { passive: false });
}

/**
 * The keys zoom and pan, and go through the rows of all panels, describing the middle of each.
 * @param {TimelineView} view
 */
function followKeyboard(view) {
  const allRows = view.panels.flatMap((drawn) => drawn.panel.rows.map((_, row) => ({ drawn, row })));
  const noRow = -1;
  let chosen = noRow;

  /** @param {number} index */
  function choose(index) {
    chosen = index;
  }

  const actions = new Map([
    ["+", () => view.zoom(2)],
    ["=", () => view.zoom(2)],
    ["-", () => view.zoom(0.5)],
    ["0", () => view.show(0, 1)],
    ["ArrowLeft", () => view.pan(-0.1)],
    ["ArrowRight", () => view.pan(0.1)],
    ["ArrowUp", () => choose(Math.max(chosen - 1, 0))],
    ["ArrowDown", () => choose(Math.min(chosen + 1, allRows.length - 1))],
    ["Escape", () => choose(noRow)],
  ]);

  view.area.addEventListener("keydown", (event) => {
    const action = actions.get(event.key);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();

    if (chosen === noRow) {
      hideTip();
      return;
    }
    view.describe(allRows[chosen].drawn, allRows[chosen].row, 0.5);
    findOne(document, "#tip").scrollIntoView({ block: "nearest" });
  });
  view.area.addEventListener("blur", hideTip);
}
