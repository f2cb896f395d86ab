// Numbers as people read them. These follow package units, so that the page and the command line agree.

/** Longer times are given in minutes or hours. */
const MOST_PLAIN_SECONDS = 999.95;

/**
 * Keeps four significant digits, or all the whole ones.
 * @param {number} value
 */
export function formatNumber(value) {
  const rounded = Math.abs(value) >= 1e4 ? Math.round(value) : Number(value.toPrecision(4));
  return String(rounded);
}

/** @param {number} value @param {string} unit */
export function formatTime(value, unit) {
  if (unit === "s" && Math.abs(value) >= MOST_PLAIN_SECONDS) {
    const isUnderAnHour = Math.round(Math.abs(value)) < 3600;
    return isUnderAnHour ? inSixtieths(value, "min", "s") : inSixtieths(value / 60, "h", "min");
  }
  const { factor, name } = unitFor(Math.abs(value), unit);
  return `${formatNumber(value * factor)} ${name}`.trim();
}

/**
 * Writes a number of small units, of which sixty make a large one.
 * @param {number} value
 * @param {string} large
 * @param {string} small
 */
function inSixtieths(value, large, small) {
  const rounded = Math.round(Math.abs(value));
  const whole = `${Math.sign(value) * Math.floor(rounded / 60)} ${large}`;
  return rounded % 60 === 0 ? whole : `${whole} ${rounded % 60} ${small}`;
}

/**
 * Seconds turn into ms and µs where that is shorter. Any other unit stays.
 * @param {number} size
 * @param {string} unit
 */
function unitFor(size, unit) {
  if (unit !== "s" || size === 0 || size >= 0.01) return { factor: 1, name: unit };
  if (size >= 0.001) return { factor: 1e3, name: "ms" };
  return { factor: 1e6, name: "µs" };
}

/** Every power of ten that a time may have, times 1, 2, 2.5 and 5. */
const decimalSteps = Array.from({ length: 31 }, (_, i) => i - 15).flatMap((power) =>
  [1, 2, 2.5, 5].map((digits) => Number(`${digits}e${power}`)),
);

/**
 * Returns the distances that the ticks of an axis may have. Long ones in seconds are whole minutes or hours.
 * @param {string} unit
 */
export function timeSteps(unit) {
  if (unit !== "s") return decimalSteps;
  const minutes = [2, 5, 10, 15, 30].map((count) => 60 * count);
  const hours = decimalSteps.filter(Number.isInteger).map((count) => 3600 * count);
  return [...decimalSteps.filter((step) => step <= 100), ...minutes, ...hours];
}

/**
 * The ticks of an axis share a unit, and keep the digits that tell them apart.
 * @param {number[]} times
 * @param {string} unit
 */
export function formatTicks(times, unit) {
  const isInSixtieths = unit === "s" && times.every((time) => time % 60 === 0) && Math.max(...times) > 300;
  if (isInSixtieths) return times.map((time) => (time > 0 && time < 3600 ? `${time / 60} min` : formatTime(time, unit)));

  const { factor, name } = unitFor(Math.max(...times), unit);
  return times.map((time) => {
    const value = Number((time * factor).toPrecision(10)); // drops the rounding errors of the product
    const digits = value >= 1e7 ? value.toExponential() : value;
    return `${digits} ${name}`.trim();
  });
}

/** @param {number} mebibytes */
export function formatMemory(mebibytes) {
  if (mebibytes >= 1024 ** 2) return `${formatNumber(mebibytes / 1024 ** 2)} TB`;
  return mebibytes >= 1024 ? `${formatNumber(mebibytes / 1024)} GB` : `${formatNumber(mebibytes)} MB`;
}

/**
 * A share too small for one decimal is not passed off as zero.
 * @param {number} share
 */
export function formatShare(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return `${Number((100 * share).toFixed(1))}%`;
}
