// Small helpers for the page's elements.

/**
 * Finds the elements of one class, so that the type checker knows what they are.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T[]}
 */
export function findAll(parent, selector, kind) {
  return [...parent.querySelectorAll(selector)].flatMap((element) => (element instanceof kind ? [element] : []));
}

/** @param {ParentNode} parent @param {string} selector */
export function findOne(parent, selector) {
  return findAll(parent, selector, HTMLElement)[0];
}

/** Reads the JSON that a figure holds. @param {HTMLElement} figure */
export function dataOf(figure) {
  return JSON.parse(findOne(figure, "script").textContent ?? "");
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/**
 * Shows lines of text beside a point of the window, or nothing if there are none.
 * @param {string[]} lines
 */
export function showTip(lines, x = 0, y = 0) {
  const distance = 14;
  const margin = 4;
  const tip = findOne(document, "#tip");
  tip.hidden = lines.length === 0;
  tip.textContent = lines.join("\n");

  tip.style.left = "0"; // near the right edge its lines would wrap, and it would measure too narrow
  const rightmost = document.documentElement.clientWidth - tip.offsetWidth - margin;
  tip.style.left = `${clamp(x + distance, 0, rightmost)}px`;

  const fitsBelow = y + distance + tip.offsetHeight <= innerHeight;
  const top = fitsBelow ? y + distance : y - distance - tip.offsetHeight;
  tip.style.top = `${scrollY + top}px`;
}

export function hideTip() {
  showTip([]);
}
