/** @typedef {{ rank: number, time: number, id: number }} Entry */

/** @param {Entry} a @param {Entry} b */
export function isBefore(a, b) {
  return (a.rank - b.rank || a.time - b.time || a.id - b.id) < 0;
}

/** A binary heap in the order of isBefore. */
export class Queue {
  /** @type {Entry[]} */
  #entries = [];

  /** @returns {Entry | undefined} */
  get first() {
    return this.#entries[0];
  }

  /** @param {number} time @param {number} id */
  add(time, id, rank = 0) {
    const entry = { rank, time, id };
    let hole = this.#entries.length;
    for (; hole > 0 && isBefore(entry, this.#entries[(hole - 1) >> 1]); hole = (hole - 1) >> 1) {
      this.#entries[hole] = this.#entries[(hole - 1) >> 1];
    }
    this.#entries[hole] = entry;
  }

  take() {
    const entries = this.#entries;
    const [first, last] = [entries[0], entries[entries.length - 1]];
    let hole = 0;
    for (let child = 1; child < entries.length - 1; child = 2 * hole + 1) {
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
