import { isBefore, Queue } from "./queue.js";

/** @typedef {Demand & { clock: number, launching: Queue, waiting: Queue }} Line */
/** @typedef {{ lines: Line[], clocksSetAt: number, alarm: number, isChanged: boolean }} JobQueue */

const sameInstant = 1e-11;
const started = -1;

/**
 * The twin of the Simulator in Go's package queueing, which explains it. It repeats that step for step and under the same
 * names, so that even ties fall the same way. It plays once, and keeps only the makespan.
 */
export class Simulator {
  #system;
  #durations;
  #free;
  /** @type {Line[]} */
  #lines;
  /** @type {JobQueue[]} */
  #queues;

  #now = 0;
  #makespan = 0;
  #ended = 0;
  #ready;
  #finish;
  #missing;
  #events = new Queue();
  /** @type {number[]} */
  #unhindered = [];
  /** @type {number[]} */
  #changed = [];

  /** @param {Queues} system @param {Float64Array} durations by task */
  constructor(system, durations) {
    this.#system = system;
    this.#durations = durations;
    this.#free = [...system.stocks];
    this.#lines = system.demands.map((demand) => ({ ...demand, clock: 0, launching: new Queue(), waiting: new Queue() }));
    this.#queues = system.stocks.map(() => ({ lines: [], clocksSetAt: 0, alarm: 0, isChanged: false }));
    for (const line of this.#lines) {
      if (line.takes.length > 0) this.#queues[line.queue].lines.push(line);
    }

    this.#ready = new Float64Array(system.end.length);
    this.#finish = new Float64Array(system.end.length);
    this.#missing = new Int32Array(system.end.length);
    for (const job of system.to) this.#missing[job]++;
  }

  /** The makespan, or undefined after a deadlock. */
  run() {
    for (const [job, missing] of this.#missing.entries()) {
      if (missing === 0) this.#schedule(job);
    }
    this.#startUnhindered();
    while (this.#changed.length > 0 || this.#events.first) this.#step();
    return this.#ended === this.#missing.length ? this.#makespan * this.#system.stretch : undefined;
  }

  #step() {
    if (this.#changed.length === 0) this.#now = Math.max(this.#now, this.#events.first?.time ?? 0);
    const horizon = this.#now * (1 + this.#system.tolerance);
    while (this.#events.first && this.#events.first.time <= horizon) {
      this.#handle(this.#events.take());
      this.#startUnhindered();
    }

    const number = this.#changed.at(-1);
    if (number !== undefined && !this.#serve(number)) {
      this.#queues[number].isChanged = false;
      this.#changed.pop();
    }
  }

  /** @param {import("./queue.js").Entry} event */
  #handle({ time, id }) {
    this.#now = Math.max(this.#now, time);
    if (id < 0) {
      this.#queues[~id].alarm = 0;
      this.#touch(~id);
    } else if (this.#missing[id] === started) {
      this.#end(id);
    } else {
      this.#enqueue(id);
    }
  }

  /** @param {number} job @returns {Line | undefined} */
  #lineOf(job) {
    return this.#lines[this.#system.demand[job]];
  }

  /** @param {number} job */
  #schedule(job) {
    if (!this.#lineOf(job)?.takes.length) this.#unhindered.push(job);
    else if (this.#ready[job] <= this.#now) this.#enqueue(job);
    else this.#events.add(this.#ready[job], job);
  }

  #startUnhindered() {
    for (const job of this.#unhindered) this.#start(job, Math.max(this.#ready[job], this.#now));
    this.#unhindered = [];
  }

  /** @param {number} job */
  #enqueue(job) {
    const line = /** @type {Line} */ (this.#lineOf(job));
    this.#touch(line.queue);
    const launchDelay = this.#system.launchDelay?.[job] ?? 0;
    if (launchDelay > 0) line.launching.add(line.clock + launchDelay, job);
    else this.#wait(line, job);
  }

  /** @param {Line} line @param {number} job */
  #wait(line, job) {
    line.waiting.add(this.#now, job, this.#system.rank?.[job], this.#system.tie?.[job]);
  }

  /** @param {number} number */
  #touch(number) {
    const queue = this.#queues[number];
    if (this.#now > queue.clocksSetAt) {
      for (const line of queue.lines) {
        if (this.#fits(line)) line.clock += this.#now - queue.clocksSetAt;
      }
      queue.clocksSetAt = this.#now;
    }
    if (!queue.isChanged) this.#changed.push(number);
    queue.isChanged = true;
  }

  /** @param {Line} line */
  #fits(line) {
    return line.takes.every(([stock, amount]) => amount <= this.#free[stock]);
  }

  /** @param {number} number */
  #serve(number) {
    const queue = this.#queues[number];
    /** @type {Line | undefined} */
    let next;
    let alarm = Infinity;
    for (const line of queue.lines) {
      if (!this.#fits(line)) continue;
      alarm = Math.min(alarm, this.#launch(line));
      if (line.waiting.first && (!next?.waiting.first || isBefore(line.waiting.first, next.waiting.first))) next = line;
    }

    if (next) {
      for (const [stock, amount] of next.takes) this.#free[stock] -= amount;
      this.#start(next.waiting.take().id, this.#now);
      return true;
    }
    if (alarm < Infinity && (queue.alarm === 0 || alarm < queue.alarm)) {
      queue.alarm = alarm;
      this.#events.add(alarm, ~number);
    }
    return false;
  }

  /** @param {Line} line */
  #launch(line) {
    while (line.launching.first) {
      const left = line.launching.first.time - line.clock;
      if (left > sameInstant * this.#now) return this.#now + left;
      this.#wait(line, line.launching.take().id);
    }
    return Infinity;
  }

  /** @param {number} job @param {number} time */
  #start(job, time) {
    const { task, unheld } = this.#system;
    this.#missing[job] = started;
    this.#finish[job] = time + Math.max(this.#durations[task[job]] - (unheld?.[job] ?? 0), 0);
    if (this.#lineOf(job)) this.#events.add(this.#finish[job], job);
    else this.#end(job);
  }

  /** @param {number} job */
  #end(job) {
    const finish = this.#finish[job];
    this.#makespan = Math.max(this.#makespan, finish);
    this.#ended++;

    const line = this.#lineOf(job);
    if (line) {
      this.#touch(line.queue);
      for (const [stock, amount] of line.gives) this.#free[stock] += amount;
    }

    const { end, to, delay } = this.#system;
    for (let edge = end[job - 1] ?? 0; edge < end[job]; edge++) {
      const next = to[edge];
      this.#ready[next] = Math.max(this.#ready[next], finish + (delay?.[edge] ?? 0));
      this.#missing[next]--;
      if (this.#missing[next] === 0) this.#schedule(next);
    }
  }
}
