import { findOne } from "./dom.js";

/** A colour of the style sheet, by its name or number. @param {string | number} name */
export function colourOf(name) {
  return getComputedStyle(document.documentElement)
    .getPropertyValue(typeof name === "number" ? `--c${name}` : `--${name}`)
    .trim();
}

/** Follows the system's theme, until the button is pressed. */
export function setUpTheme() {
  const button = findOne(document, "#theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} isDark */
  const apply = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    button.setAttribute("aria-pressed", String(isDark));
    document.dispatchEvent(new Event("themechange"));
  };
  apply(system.matches);
  system.addEventListener("change", () => apply(system.matches));
  button.addEventListener("click", () => apply(document.documentElement.dataset.theme !== "dark"));
}

/** Red, green and blue from 0 to 255. @param {string} hex a result of colourOf */
export function channelsOf(hex) {
  return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
}
