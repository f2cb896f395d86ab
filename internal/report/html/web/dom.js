/**
 * @template {Element} T
 * @param {ParentNode} parent @param {string} selector @param {new () => T} kind @returns {T[]}
 */
export function findAll(parent, selector, kind) {
  return [...parent.querySelectorAll(selector)].flatMap((element) => (element instanceof kind ? [element] : []));
}

/** @param {ParentNode} parent @param {string} selector */
export function findOne(parent, selector) {
  return findAll(parent, selector, HTMLElement)[0];
}

/** @param {HTMLElement} figure */
export function dataOf(figure) {
  return JSON.parse(findOne(figure, "script").textContent ?? "");
}

/** Shows lines of text beside a point of the window, or nothing if there are none. @param {string[]} lines */
export function showTip(lines, x = 0, y = 0) {
  const tip = findOne(document, "#tip");
  const gap = 14;
  tip.hidden = lines.length === 0;
  tip.textContent = lines.join("\n");
  tip.style.left = "0";
  const left = Math.min(x + gap, document.documentElement.clientWidth - tip.offsetWidth - 4);
  tip.style.left = `${Math.max(left, 0)}px`;
  tip.style.top = `${scrollY + (y + gap + tip.offsetHeight > innerHeight ? y - gap - tip.offsetHeight : y + gap)}px`;
}
