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

/** @param {string} base64 */
export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
}
