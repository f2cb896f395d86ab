// The place in a timeline that is being read. It frames what is there, describes it, and draws an arrow from a wait to its cause.
import { clamp } from "./dom.js";
import { formatTime } from "./format.js";
import { hideTip, showTip } from "./tip.js";

/** @typedef {{ drawn: import("./panel.js").DrawnPanel, row: number, time: number }} Place */

/** A step goes at least this share of the view, so that it can be seen. */
const shortestStep = 0.01;

// These are in the page's pixels.
const narrowestFrame = 4;
const lowestFrame = 6;
const arrowHeadLength = 9;

/** @param {Item} item */
function middleOf(item) {
  return (item.start + item.end) / 2;
}

export class Cursor {
  /** It stays while the cursor is hidden, so that a button or a key goes on from there. @type {Place | undefined} */
  place;
  /** The item that followCause has left last. Two slices may be each other's leading cause. @type {Item | undefined} */
  cameFrom;

  /** @param {import("./timeline.js").TimelineView} view */
  constructor(view) {
    this.view = view;
    this.rows = view.panels.flatMap((drawn) => drawn.panel.rows.map((_, row) => ({ drawn, row })));
    this.mainPanel = view.panels.find(({ panel }) => !panel.isSummary) ?? view.panels[0];
    this.picture = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.picture.classList.add("cursor");
    view.area.addEventListener("viewchange", () => this.hide());
    addEventListener("resize", () => this.hide());
  }

  /** Where the view should zoom about. */
  get position() {
    const position = this.place ? this.view.positionOf(this.place.time) : -1;
    return position >= 0 && position <= 1 ? position : 0.5;
  }

  hide() {
    this.picture.remove();
    hideTip();
  }

  /** @param {Place} place @param {string[]} remarks */
  showAt(place, remarks = []) {
    this.place = place;
    const { drawn, row, time } = place;
    const item = this.itemAt(place);
    const cause = item?.findCause?.();
    this.draw(place, item, cause);

    const { length, unit } = this.view.timeline;
    const where = `${drawn.panel.title}: ${drawn.panel.rows[row]} at ${formatTime(time * length, unit)}`;
    const lines = [...(item?.describe() ?? [this.describeNothing(place)]), ...remarks, where];

    // The tip keeps clear of the arrow.
    const box = drawn.chart.over.getBoundingClientRect();
    const rowHeight = box.height / drawn.panel.rows.length;
    const top = box.top + Math.min(row, cause?.row ?? row) * rowHeight;
    const bottom = box.top + (Math.max(row, cause?.row ?? row) + 0.5) * rowHeight;
    showTip(lines, box.left + this.view.positionOf(time) * box.width, top, bottom);
  }

  /** Is showAt for a place that may be out of sight. @param {Place} place @param {string[]} [remarks] */
  goTo(place, remarks) {
    this.view.reveal(place.time);
    const room = 40;
    const box = place.drawn.chart.over.getBoundingClientRect();
    const y = box.top + ((place.row + 0.5) * box.height) / place.drawn.panel.rows.length;
    scrollBy(0, y - clamp(y, room, innerHeight - room));
    this.showAt(place, remarks);
  }

  /** Returns the place, brought into the view. Without one, it is the middle of the first row that is no summary. */
  placeInView() {
    return { ...(this.place ?? { drawn: this.mainPanel, row: 0 }), time: this.view.from + this.position * this.view.width };
  }

  /** Goes through the rows of all panels. @param {number} count */
  moveDown(count) {
    const { drawn, row, time } = this.placeInView();
    const index = this.rows.findIndex((other) => other.drawn === drawn && other.row === row);
    const next = this.place ? clamp(index + count, 0, this.rows.length - 1) : index;
    this.goTo({ ...this.rows[next], time });
  }

  /** Goes to the next span, wait or slice of the row. @param {1 | -1} direction */
  step(direction) {
    const place = this.placeInView();
    const items = place.drawn.content.itemsOf(place.row);
    const present = this.itemAt(place);
    const isBeyond = (/** @type {Item} */ item) =>
      item !== present && direction * (middleOf(item) - place.time) >= shortestStep * this.view.width;
    const next = direction > 0 ? (items.find(isBeyond) ?? items.at(-1)) : (items.findLast(isBeyond) ?? items[0]);
    this.goTo(next ? { ...place, time: middleOf(next) } : place);
  }

  /** Goes from a wait to its cause, and from work to the wait before it. Without a place that can wait, it starts where the run ends. */
  followCause() {
    const place = this.place && !this.place.drawn.panel.isSummary ? this.place : this.endOfRun();
    const present = this.itemAt(place);
    const cause = present?.findCause?.();
    const isNewPlace = cause && cause.item !== present && cause.item !== this.cameFrom;
    this.cameFrom = present;
    if (isNewPlace) {
      this.goTo({ ...place, row: cause.row, time: middleOf(cause.item) });
      return;
    }

    const items = place.drawn.content.itemsOf(place.row);
    const wait = items.findLast((item) => item.findCause && item !== present && middleOf(item) < place.time);
    if (wait) {
      this.goTo({ ...place, time: middleOf(wait) }, cause?.row === place.row ? ["The last cause was within this same row"] : []);
    } else {
      this.goTo(place, ["The chain begins on this row, which has not waited before"]);
    }
  }

  /** @returns {Place} */
  endOfRun() {
    const drawn = this.mainPanel;
    const time = Math.max(...drawn.panel.ends);
    return { drawn, row: drawn.panel.ends.indexOf(time), time };
  }

  /** Rounding lets very short items overlap their neighbours, so one that was stepped to comes first. @param {Place} place */
  itemAt({ drawn, row, time }) {
    const items = drawn.content.itemsOf(row);
    return items.find((item) => middleOf(item) === time) ?? items.find((item) => item.start <= time && time <= item.end);
  }

  /** @param {Place} place */
  describeNothing({ drawn: { panel }, row, time }) {
    if (panel.ends[row] === 0) return "Unused";
    if (time >= panel.ends[row]) return "Finished";
    return panel.isSummary ? "A delay, or queueing" : this.view.timeline.gap;
  }

  /** @param {Place} place @param {Item} [item] @param {{ row: number, item: Item }} [cause] */
  draw({ drawn, row, time }, item, cause) {
    const { over } = drawn.chart;
    const rowHeight = over.clientHeight / drawn.panel.rows.length;
    const xOf = (/** @type {number} */ at) => clamp(this.view.positionOf(at), 0, 1) * over.clientWidth;
    const yOf = (/** @type {number} */ at) => (at + 0.4) * rowHeight;

    const left = xOf(item?.start ?? time);
    const width = Math.max(xOf(item?.end ?? time) - left, narrowestFrame);
    const height = Math.max(0.8 * rowHeight, lowestFrame);
    const shapes = new Map([["place", `M${left},${yOf(row) - height / 2}h${width}v${height}h${-width}z`]]);
    if (cause) shapes.set("arrow", arrow(xOf(time), yOf(row), xOf(middleOf(cause.item)), yOf(cause.row)));

    const paths = [["halo", [...shapes.values()].join(" ")], ...shapes];
    this.picture.innerHTML = paths.map(([name, outline]) => `<path class="${name}" d="${outline}"/>`).join("");
    over.append(this.picture);
  }
}

/** Returns its outline for SVG. @param {number} fromX @param {number} fromY @param {number} toX @param {number} toY */
function arrow(fromX, fromY, toX, toY) {
  const back = Math.atan2(fromY - toY, fromX - toX);
  const [oneBarb, otherBarb] = [back - 0.5, back + 0.5].map(
    (angle) => `${toX + arrowHeadLength * Math.cos(angle)},${toY + arrowHeadLength * Math.sin(angle)}`,
  );
  return `M${fromX},${fromY}L${toX},${toY}M${oneBarb}L${toX},${toY}L${otherBarb}`;
}
