// The keys of a timeline. They work on its buttons too.

/**
 * @param {HTMLElement} figure
 * @param {import("./timeline.js").TimelineView} view
 * @param {import("./cursor.js").Cursor} cursor
 */
export function followKeyboard(figure, view, cursor) {
  /** Changes the view, and shows the cursor in it. @param {() => void} change */
  const keepingCursor = (change) => () => {
    change();
    cursor.goTo(cursor.placeInView());
  };
  const zoomIn = keepingCursor(() => view.zoom(2, cursor.position));

  const actions = new Map([
    ["+", zoomIn],
    ["=", zoomIn],
    ["-", keepingCursor(() => view.zoom(0.5, cursor.position))],
    ["0", keepingCursor(() => view.show(0, 1))],
    ["PageUp", keepingCursor(() => view.pan(-0.5))],
    ["PageDown", keepingCursor(() => view.pan(0.5))],
    ["ArrowLeft", () => cursor.step(-1)],
    ["ArrowRight", () => cursor.step(1)],
    ["ArrowUp", () => cursor.moveDown(-1)],
    ["ArrowDown", () => cursor.moveDown(1)],
    ["c", () => cursor.followCause()],
    ["C", () => cursor.followCause()],
    ["Escape", () => cursor.hide()],
  ]);

  figure.addEventListener("keydown", (event) => {
    const action = actions.get(event.key);
    const scrollsThePage = event.key.startsWith("Page") && view.width === 1;
    if (!action || scrollsThePage || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  figure.addEventListener("focusout", (event) => {
    if (event.relatedTarget instanceof Node && figure.contains(event.relatedTarget)) return;
    view.hasWheel = false;
    cursor.hide();
  });
}
