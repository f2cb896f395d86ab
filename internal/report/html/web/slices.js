// What the cursor finds in a panel of bins. The reader knows them as slices.
import { bytesOf } from "./dom.js";
import { formatShare, formatTime } from "./format.js";
import { reasonInWords } from "./waits.js";

/** Shares are stored in 255ths, so anything much smaller than this may be rounding. */
const smallestDescribedShare = 0.015;
/** As in package html: two for the number of a reason, and one for its share. */
const bytesPerLeading = 3;

/**
 * Returns a function that gives the slices of a row. It makes them when they are first asked for.
 * @param {Timeline} timeline
 * @param {Panel} panel
 * @param {import("./bins.js").BinShares} bins
 */
export function slicesOf(timeline, panel, bins) {
  const leading = new DataView(bytesOf(panel.leading ?? "").buffer);
  /** @type {Item[][]} */
  const byRow = [];

  /** @param {number} row @param {number} bin */
  function leadingReason(row, bin) {
    if (!panel.reasons) return undefined;
    const offset = (row * timeline.bins + bin) * bytesPerLeading;
    const reason = panel.reasons[leading.getUint16(offset, true) - 1];
    const share = leading.getUint8(offset + 2) / 255;
    return reason && share > smallestDescribedShare ? { ...reason, share } : undefined;
  }

  /** @param {number} row @param {number} bin @returns {Item} */
  function sliceAt(row, bin) {
    const reason = leadingReason(row, bin);
    const start = bin / timeline.bins;
    const untilEnd = Math.min(1, (panel.ends[row] - start) * timeline.bins);
    const describe = () => describeSlice(timeline, panel, bins.mean(row, bin, bin + 1), untilEnd, reason);
    const findCause = () => {
      if (!reason || reason.row < 0) return undefined;
      const slices = itemsOf(reason.row);
      return { row: reason.row, item: slices[Math.min(bin, slices.length - 1)] };
    };
    return { start, end: (bin + 1) / timeline.bins, describe, findCause: reason && findCause };
  }

  /** @param {number} row @returns {Item[]} */
  function itemsOf(row) {
    const length = Math.min(Math.ceil(panel.ends[row] * timeline.bins), timeline.bins);
    byRow[row] ??= Array.from({ length }, (_, bin) => sliceAt(row, bin));
    return byRow[row];
  }
  return itemsOf;
}

/**
 * Lists what a slice's time goes to, the most first. The leading cause follows the waiting.
 * @param {Timeline} timeline
 * @param {Panel} panel
 * @param {Float32Array} shares
 * @param {number} untilEnd the share of the slice that lies before its row has finished
 * @param {{ waiter: number, cause: number, origin: number, share: number }} [reason]
 */
function describeSlice(timeline, panel, shares, untilEnd, reason) {
  const percent = (/** @type {number} */ share) => formatShare(Math.round(100 * share) / 100);
  const parts = timeline.keys.map((key, channel) => ({ name: key.name, share: shares[channel], remark: "" }));
  const busy = parts.reduce((sum, part) => sum + part.share, 0);

  const gap = { name: panel.isSummary ? "Delays or queueing" : timeline.gap, share: untilEnd - busy, remark: "" };
  if (reason) {
    const { names } = timeline;
    const words = reasonInWords(timeline, { waiter: names[reason.waiter], cause: names[reason.cause], origin: names[reason.origin] });
    const isAll = gap.share - reason.share < smallestDescribedShare;
    gap.remark = isAll ? `, ${words}` : `, led by ${percent(reason.share)} ${words}`;
  }
  parts.push(gap);
  parts.sort((a, b) => b.share - a.share);
  parts.push({ name: "On the critical path", share: shares[timeline.keys.length], remark: "" });

  const described = parts.filter((part) => part.share > smallestDescribedShare);
  const length = `In a slice of ${formatTime(timeline.length / timeline.bins, timeline.unit)}`;
  return [...described.map((part) => `${part.name}: ${percent(part.share)}${part.remark}`), length];
}
