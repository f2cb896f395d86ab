/** Four significant digits, or all the whole ones, as on the command line. @param {number} value */
export function formatNumber(value) {
  return String(Math.abs(value) >= 1e4 ? Math.round(value) : Number(value.toPrecision(4)));
}

/** @param {number} value @param {string} unit */
export function formatTime(value, unit) {
  const [factor, name] = scaledUnit(Math.abs(value), unit);
  return `${formatNumber(value * factor)} ${name}`.trim();
}

/** @param {number} size @param {string} unit @returns {[number, string]} */
function scaledUnit(size, unit) {
  if (unit !== "s" || size === 0 || size >= 0.01) return [1, unit];
  return size < 1e-3 ? [1e6, "µs"] : [1e3, "ms"];
}

/** Ticks share a unit, and keep the digits that tell them apart. @param {number[]} times @param {string} unit */
export function formatTicks(times, unit) {
  const [factor, name] = scaledUnit(Math.max(...times), unit);
  return times.map((time) => {
    const value = Number((time * factor).toPrecision(10));
    return `${value >= 1e7 ? value.toExponential() : value} ${name}`.trim();
  });
}

/** @param {number} share */
export function formatShare(share) {
  return share > 0 && share < 0.0005 ? "<0.1%" : `${Number((100 * share).toFixed(1))}%`;
}
