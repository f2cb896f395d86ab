// The waits of a panel that has every span, and the words for any wait.
import { formatTime } from "./format.js";

/** A delay is told from this share of its wait on. Less may be rounding. */
const smallestToldDelay = 0.01;

/**
 * Goes on from a wait's length, as in "in MPI_Recv for regrid on rank0".
 * @param {Timeline} timeline
 * @param {{ waiter?: string, cause?: string, origin?: string, through?: string }} reason through is a row that passes the wait on
 */
export function reasonInWords({ waitsInCalls }, { waiter, cause, origin, through }) {
  const culprit = origin === undefined ? cause : `${cause} on ${origin}`;
  if (!waitsInCalls) {
    if (cause === undefined) return `before ${waiter} starts, after a delay that follows no work`;
    return `while ${waiter} waits for ${culprit}`;
  }

  const call = waiter === undefined ? "" : `in ${waiter} `;
  if (cause === undefined) return `${call}for a delay that follows no work`;
  return through === undefined ? `${call}for ${culprit}` : `${call}for ${through}, which waits for ${culprit}`;
}

/**
 * Puts the waits between the spans of each row.
 * @param {Item[][]} byRow
 * @param {Timeline} timeline
 * @param {Panel} panel
 * @param {Waits} waits
 */
export function addWaits(byRow, timeline, panel, waits) {
  for (const [wait, row] of waits.row.entries()) {
    byRow[row].push({
      start: waits.start[wait],
      end: waits.start[wait] + waits.duration[wait],
      describe: () => describeWait(timeline, panel, waits, wait),
      findCause: () => causeOfWait(byRow, timeline, waits, wait),
    });
  }
  for (const items of byRow) items.sort((a, b) => a.start + a.end - (b.start + b.end));
}

/** @param {Timeline} timeline @param {Panel} panel @param {Waits} waits @param {number} wait */
function describeWait(timeline, { rows }, waits, wait) {
  const timeOf = (/** @type {number} */ share) => formatTime(share * timeline.length, timeline.unit);
  const sender = waits.sender[wait];
  const reason = reasonInWords(timeline, {
    waiter: timeline.names[waits.waiter[wait]],
    cause: timeline.names[waits.cause[wait]],
    origin: rows[waits.origin[wait]],
    through: sender === waits.origin[wait] ? undefined : rows[sender],
  });

  const duration = waits.duration[wait];
  const lines = [`${timeline.waitsInCalls ? "Waits" : "Idle for"} ${timeOf(duration)} ${reason}`, `From ${timeOf(waits.start[wait])}`];
  if (sender >= 0 && waits.delay[wait] > smallestToldDelay * duration) {
    lines.push(`It goes on ${timeOf(waits.delay[wait])} after ${rows[sender]} is done`);
  }
  return lines;
}

/**
 * Returns the sender's last span of the function that is waited for. If the sender passes a wait on, it is its last wait.
 * It never lies before that wait, since the chain of causes goes through there.
 * @param {Item[][]} byRow
 * @param {Timeline} timeline
 * @param {Waits} waits
 * @param {number} wait
 */
function causeOfWait(byRow, timeline, waits, wait) {
  const row = waits.sender[wait];
  if (row < 0) return undefined;

  const sentAt = waits.start[wait] + waits.duration[wait] - waits.delay[wait];
  const before = byRow[row].filter((item) => (item.start + item.end) / 2 < sentAt);
  const lastWait = before.findLastIndex((item) => item.findCause);
  const cause = timeline.names[waits.cause[wait]];
  const named = row === waits.origin[wait] ? before.slice(lastWait + 1).findLast((item) => item.name === cause) : before[lastWait];
  const item = named ?? before.at(-1);
  return item && { row, item };
}
