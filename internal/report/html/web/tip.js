// The one box of text that follows the pointer or a cursor.
import { clamp, findOne } from "./dom.js";

/** How far the page was scrolled when the tip was placed. */
let scrollOfTip = 0;

/** The tip is fixed to the window, so it goes once the page has moved beneath it. */
export function setUpTip() {
  addEventListener("scroll", () => {
    if (scrollY !== scrollOfTip) hideTip();
  });
  addEventListener("resize", hideTip);
  addEventListener("pointerdown", hideTip, { capture: true }); // A finger never leaves as a mouse does.
}

/**
 * Shows a heading and further lines beside a place in the window: below its bottom if there is room, and else above its top.
 * @param {string[]} lines
 * @param {number} x
 * @param {number} top
 */
export function showTip([first, ...others], x, top, bottom = top) {
  const distance = 14;
  const margin = 4;
  const tip = findOne(document, "#tip");
  const heading = document.createElement("b");
  heading.textContent = first;
  tip.replaceChildren(heading, others.join("\n"));
  tip.hidden = false;
  scrollOfTip = scrollY;

  tip.style.left = "0"; // near the right edge its lines would wrap, and it would measure too narrow
  const rightmost = document.documentElement.clientWidth - tip.offsetWidth - margin;
  tip.style.left = `${clamp(x + distance, 0, rightmost)}px`;

  const fitsBelow = bottom + distance + tip.offsetHeight <= innerHeight;
  tip.style.top = `${Math.max(0, fitsBelow ? bottom + distance : top - distance - tip.offsetHeight)}px`;
}

export function hideTip() {
  findOne(document, "#tip").hidden = true;
}
