// The priority queue of the simulator.

/** @typedef {{ rank: number, time: number, tie: number, id: number }} Entry */

/**
 * Entries are ordered by rank, then by time, by tie, and then by id, so that no two tie.
 * @param {Entry} a
 * @param {Entry} b
 */
export function isBefore(a, b) {
  return (a.rank - b.rank || a.time - b.time || a.tie - b.tie || a.id - b.id) < 0;
}

/** A binary heap in the order of isBefore. The children of entry i are 2i + 1 and 2i + 2. */
export class Queue {
  /** @type {Entry[]} */
  #entries = [];

  /** @returns {Entry | undefined} */
  get first() {
    return this.#entries[0];
  }

  /** @param {number} time @param {number} id */
  add(time, id, rank = 0, tie = 0) {
    const entries = this.#entries;
    const entry = { rank, time, tie, id };

    // A hole opens at the end, and rises past every parent that comes after the new entry.
    let hole = entries.length;
    while (hole > 0) {
      const parent = (hole - 1) >> 1;
      if (!isBefore(entry, entries[parent])) break;
      entries[hole] = entries[parent];
      hole = parent;
    }
    entries[hole] = entry;
  }

  /** Removes and returns the first entry. There must be one. */
  take() {
    const entries = this.#entries;
    const first = entries[0];
    const lastIndex = entries.length - 1;
    const last = entries[lastIndex];

    // The hole at the top sinks past every child that comes before the last entry, which then fills it.
    let hole = 0;
    while (2 * hole + 1 < lastIndex) {
      let child = 2 * hole + 1;
      if (isBefore(entries[child + 1], entries[child])) child++;
      if (!isBefore(entries[child], last)) break;
      entries[hole] = entries[child];
      hole = child;
    }
    entries[hole] = last;
    entries.pop();
    return first;
  }
}
