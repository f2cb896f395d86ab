// The light and the dark theme. Their colours are in theme.css, and a canvas asks for them each time it draws.
import { findOne } from "./dom.js";
import { isPrinting } from "./print.js";

/**
 * Returns a colour of the style sheet as "#rrggbb".
 * @param {string | number} name its name, or the number of a key
 */
export function colourOf(name) {
  const property = typeof name === "number" ? `--c${name}` : `--${name}`;
  return getComputedStyle(document.documentElement).getPropertyValue(property).trim();
}

/**
 * Returns red, green and blue, from 0 to 255.
 * @param {string} hex a result of colourOf
 */
export function channelsOf(hex) {
  return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
}

/**
 * Returns black or white, whichever stands out more on a colour.
 * @param {string} hex
 */
export function inkOn(hex) {
  // This is close to the relative luminance of WCAG 2, by which both have the same contrast on 0.18.
  const [red, green, blue] = channelsOf(hex).map((channel) => (channel / 255) ** 2.2);
  const luminance = 0.21 * red + 0.72 * green + 0.07 * blue;
  return luminance > 0.18 ? "#000" : "#fff";
}

/** Follows the system's theme, and lets the button switch it. Paper is always white. */
export function setUpTheme() {
  const button = findOne(document, "#theme");
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  let systemWasDark = systemIsDark.matches;
  let isDark = systemWasDark;

  function apply() {
    document.documentElement.dataset.theme = isDark && !isPrinting() ? "dark" : "light";
    button.textContent = isDark ? "Light theme" : "Dark theme";
    document.dispatchEvent(new Event("themechange"));
  }

  apply();
  document.addEventListener("mediumchange", apply);
  systemIsDark.addEventListener("change", () => {
    // A browser prefers light on paper, and dark again afterwards. That must not undo the reader's choice.
    if (isPrinting() || systemIsDark.matches === systemWasDark) return;
    systemWasDark = systemIsDark.matches;
    isDark = systemWasDark;
    apply();
  });
  button.addEventListener("click", () => {
    isDark = !isDark;
    apply();
  });
}
