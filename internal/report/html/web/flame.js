// The flame graph is plain HTML. This file adds tips and keys to it, and widens the frame that is chosen.
import { findAll, findOne } from "./dom.js";
import { hideTip, showTip } from "./tip.js";

/** @param {HTMLElement} figure */
export function setUpFlame(figure) {
  const links = findAll(figure, ".frame > a", HTMLAnchorElement);
  const measures = findAll(figure, ".measures span", HTMLElement).map((label) => label.textContent);

  for (const link of links) {
    link.tabIndex = link === links[0] ? 0 : -1; // The arrows lead to the others, of which there may be hundreds.
    link.addEventListener("pointerenter", (event) => describeFrame(link, measures, event.clientX));
    link.addEventListener("focus", () => describeFrame(link, measures, link.getBoundingClientRect().left));
    link.addEventListener("pointerleave", hideTip);
    link.addEventListener("blur", hideTip);
    link.addEventListener("click", (event) => {
      event.preventDefault();
      chooseFrame(link);
    });
    link.addEventListener("keydown", (event) => {
      if (!event.key.startsWith("Arrow")) return;
      event.preventDefault();
      neighbourOfFrame(link, links, event.key)?.focus();
    });
  }

  // A function that is widened may have no width at all by another measure.
  findOne(figure, ".measures").addEventListener("change", () => figure.querySelector(".widened")?.classList.remove("widened"));
}

/** @param {HTMLAnchorElement} link @param {(string | null)[]} measures @param {number} x */
function describeFrame(link, measures, x) {
  const values = findAll(link, "span", HTMLElement).map((value, i) => `${measures[i]}: ${value.textContent}`);
  const remarks = link.dataset.remark ? [link.dataset.remark] : [];
  const { top, bottom } = link.getBoundingClientRect();
  showTip([findOne(link, "b").textContent ?? "", ...values, ...remarks], x, top, bottom);
}

/** Widens a frame, and shows its code first below the graph. @param {HTMLAnchorElement} link */
function chooseFrame(link) {
  for (const element of findAll(document, ".widened, .code.chosen", HTMLElement)) element.classList.remove("widened", "chosen");
  link.parentElement?.classList.add("widened");
  const code = document.querySelector(link.hash);
  code?.classList.add("chosen");
  code?.scrollIntoView({ block: "nearest" });
}

/**
 * Up is the caller, and down the first callee. To the sides are the frames of the same row.
 * @param {HTMLAnchorElement} link
 * @param {HTMLAnchorElement[]} links in the order of the page, where a caller comes before its callees
 * @param {string} key
 */
function neighbourOfFrame(link, links, key) {
  const shown = links.filter((other) => other.offsetWidth > 0);
  const earlier = shown.slice(0, shown.indexOf(link));
  const later = shown.slice(shown.indexOf(link) + 1);
  const isInRow = (/** @type {HTMLElement} */ other) => other.offsetTop === link.offsetTop;

  if (key === "ArrowLeft") return earlier.findLast(isInRow);
  if (key === "ArrowRight") return later.find(isInRow);
  if (key === "ArrowUp") return earlier.findLast((other) => other.offsetTop < link.offsetTop);
  return later.find((other) => link.parentElement?.contains(other));
}
