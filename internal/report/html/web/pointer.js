// The mouse and the fingers on a timeline: hovering describes, dragging pans, and a pinch, a double click or the wheel zooms.
import { clamp } from "./dom.js";

/** Fingers count as at least so many pixels apart, or the zoom would leap as they cross. */
const narrowestPinch = 20;

/**
 * @param {import("./timeline.js").TimelineView} view
 * @param {import("./cursor.js").Cursor} cursor
 * @param {import("./panel.js").DrawnPanel} drawn
 */
export function followPointer(view, cursor, drawn) {
  const { over } = drawn.chart;
  const rows = drawn.panel.rows.length;
  /** The latest event of each pointer that is down. @type {Map<number, PointerEvent>} */
  const pressed = new Map();

  /** @param {number} x in the window */
  function positionAt(x) {
    return clamp((x - over.getBoundingClientRect().left) / over.clientWidth, 0, 1);
  }

  /** @param {MouseEvent} event */
  function hover(event) {
    const row = Math.floor((rows * (event.clientY - over.getBoundingClientRect().top)) / over.clientHeight);
    cursor.showAt({ drawn, row: clamp(row, 0, rows - 1), time: view.from + positionAt(event.clientX) * view.width });
  }

  /** Keeps the time that is under a pointer, or between two, where it is. @param {PointerEvent} event */
  function drag(event) {
    const before = gripOf([...pressed.values()]);
    pressed.set(event.pointerId, event);
    const after = gripOf([...pressed.values()]);
    if (pressed.size > 1) view.zoom(after.spread / before.spread, positionAt(before.x));
    view.pan((before.x - after.x) / over.clientWidth);
  }

  /** @param {WheelEvent} event */
  function turnWheel(event) {
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    const hasNothingToMove = view.width === 1 && (isSideways || event.deltaY > 0);
    if (hasNothingToMove) view.hasWheel = false;
    if (!view.hasWheel && !event.ctrlKey) return; // A pinch on a touchpad comes as the wheel with Ctrl.

    event.preventDefault();
    if (isSideways) {
      view.pan(event.deltaX / over.clientWidth);
    } else {
      view.zoom(1.25 ** -Math.sign(event.deltaY), positionAt(event.clientX));
    }
    hover(event);
  }

  over.addEventListener("pointerdown", (event) => {
    over.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    view.hasWheel = true;
    hover(event);
  });
  over.addEventListener("pointermove", (event) => {
    if (pressed.has(event.pointerId)) drag(event);
    if (pressed.size < 2) hover(event);
  });
  over.addEventListener("pointerup", (event) => pressed.delete(event.pointerId));
  over.addEventListener("pointercancel", (event) => {
    pressed.delete(event.pointerId);
    cursor.hide(); // The finger scrolls the page.
  });
  over.addEventListener("pointerleave", (event) => {
    // A finger leaves as soon as it is lifted, and only then can its tip be read.
    if (event.pointerType !== "touch") cursor.hide();
  });
  over.addEventListener("dblclick", (event) => view.zoom(3, positionAt(event.clientX)));
  over.addEventListener("wheel", turnWheel, { passive: false });
}

/** Returns the middle of the first two pointers, and how far they are apart. @param {PointerEvent[]} pointers */
function gripOf([first, second = first]) {
  const spread = Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);
  return { x: (first.clientX + second.clientX) / 2, spread: Math.max(spread, narrowestPinch) };
}
