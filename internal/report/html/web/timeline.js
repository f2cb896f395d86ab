import { dataOf, findAll, findOne, showTip } from "./dom.js";
import { formatTime } from "./format.js";
import { newPanel } from "./panel.js";

/** @param {HTMLElement} figure */
export function setUpTimeline(figure) {
  /** @type {Timeline} */
  const timeline = dataOf(figure);
  const area = findOne(figure, ".panels");
  const view = { from: 0, to: 1 };
  const narrowest = timeline.bins > 0 ? 24 / timeline.bins : 2e-5;
  const plays = findAll(figure, ".canvas", HTMLElement).map((container, i) => newPanel(container, timeline, timeline.panels[i], view));

  /** @param {number} from @param {number} width */
  function show(from, width) {
    view.from = Math.max(0, Math.min(from, 1 - width));
    view.to = view.from + width;
    area.dataset.view = `${view.from} ${view.to}`;
    for (const { chart } of plays) chart.setScale("x", { min: view.from * timeline.length, max: view.to * timeline.length });
  }
  /** Keeps in place the time at a share of the view's width. @param {number} factor */
  function zoom(factor, at = 0.5) {
    const width = Math.max(narrowest, Math.min((view.to - view.from) / factor, 1));
    show(view.from + at * (view.to - view.from - width), width);
  }
  /** @param {number} share of the view's width */
  const pan = (share) => show(view.from + share * (view.to - view.from), view.to - view.from);

  /** @param {typeof plays[0]} play @param {number} row @param {number} at a share of the view's width */
  function describe({ chart, panel, content }, row, at) {
    const time = view.from + at * (view.to - view.from);
    const lines = panel.ends[row] === 0 ? ["Unused"] : content.describe(row, time);
    if (lines.length === 0) lines.push(time >= panel.ends[row] ? "Finished" : panel.isSummary ? "A delay, or queueing" : timeline.gap);
    const box = chart.over.getBoundingClientRect();
    const place = `${panel.rows[row]} at ${formatTime(time * timeline.length, timeline.unit)}`;
    showTip([...lines, place], box.left + at * box.width, box.top + ((row + 0.5) * box.height) / panel.rows.length);
  }

  for (const play of plays) {
    const { over } = play.chart;
    /** @param {MouseEvent} event */
    const across = (event) => Math.max(0, Math.min((event.clientX - over.getBoundingClientRect().left) / over.clientWidth, 1));
    /** @param {MouseEvent} event */
    const hover = (event) => {
      const rows = play.panel.rows.length;
      const row = Math.floor((rows * (event.clientY - over.getBoundingClientRect().top)) / over.clientHeight);
      describe(play, Math.max(0, Math.min(row, rows - 1)), across(event));
    };
    let heldAt = 0;
    over.addEventListener("pointerdown", (event) => {
      over.setPointerCapture(event.pointerId);
      heldAt = event.clientX;
      hover(event);
    });
    over.addEventListener("pointermove", (event) => {
      if (over.hasPointerCapture(event.pointerId)) pan((heldAt - event.clientX) / over.clientWidth);
      heldAt = event.clientX;
      hover(event);
    });
    over.addEventListener("pointerleave", (event) => event.pointerType === "touch" || showTip([]));
    over.addEventListener("dblclick", (event) => zoom(3, across(event)));
    over.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && document.activeElement !== area) return; // the reader is scrolling the page
        event.preventDefault();
        if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / over.clientWidth);
        else zoom(1.25 ** -Math.sign(event.deltaY), across(event));
        hover(event);
      },
      { passive: false },
    );
  }

  const rows = plays.flatMap((play) => play.panel.rows.map((_, row) => ({ play, row })));
  let inHand = -1;
  /** @type {Record<string, () => void>} */
  const actions = {
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(0.5),
    0: () => show(0, 1),
    ArrowLeft: () => pan(-0.1),
    ArrowRight: () => pan(0.1),
    ArrowUp: () => {
      inHand = Math.max(inHand - 1, 0);
    },
    ArrowDown: () => {
      inHand = Math.min(inHand + 1, rows.length - 1);
    },
    Escape: () => {
      inHand = -1;
    },
  };
  area.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
    if (inHand < 0) return showTip([]);
    describe(rows[inHand].play, rows[inHand].row, 0.5);
    findOne(document, "#tip").scrollIntoView({ block: "nearest" });
  });
  area.addEventListener("blur", () => showTip([]));
  for (const [name, key] of [
    ["in", "+"],
    ["out", "-"],
    ["all", "0"],
  ]) {
    findOne(figure, `[name=${name}]`).addEventListener("click", actions[key]);
  }
}
