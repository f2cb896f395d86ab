import { isBefore, Queue } from "./queue.js";
import { Teams } from "./teams.js";

/** @typedef {Demand & { clock: number, launching: Queue, waiting: Queue }} Line */
/** @typedef {{ lines: Line[], clocksSetAt: number, alarm: number, isChanged: boolean }} JobQueue */

const sameInstant = 1e-11;
const inLine = -2;
const started = -1;
const closed = 2 ** 50;
const preferredRank = -(2 ** 31);

/**
 * The makespan as Go's package replay predicts it, or undefined after a deadlock.
 * @param {Queues} system @param {Float64Array} byTask each task's time
 */
export function playQueues(system, byTask) {
  const { task, unheld, stretch, trials = 0, disturbance = 0, luck = 0 } = system;
  const durations = task.map((own) => byTask[own]);
  const simulator = new Simulator(system, durations);
  const makespan = simulator.run();
  if (makespan === undefined) return undefined;
  if (trials === 0) return makespan * stretch;

  let sum = 0;
  for (let trial = 0; trial < trials; trial++) {
    const stray = (/** @type {number} */ time, /** @type {number} */ job) =>
      time + (time - (unheld?.[job] ?? 0)) * disturbance * noise(trial * durations.length + job);
    const dice = (/** @type {number} */ job) => (noise(~(trial * durations.length + job)) + 1) / 2;
    sum += new Simulator(system, durations.map(stray), dice).run() ?? makespan;
  }
  return Math.max(sum / trials + luck, simulator.floor()) * stretch;
}

/** @param {number} index */
function noise(index) {
  let hash = index + 1;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) / 2 ** 31;
}

/**
 * The twin of the Simulator in Go's package queueing, which explains it. It repeats that step for step and under the same
 * names, so that even ties fall the same way. It plays once, and keeps only the makespan. Its runs are small,
 * so it looks at every line where Go asks a tree of them.
 */
class Simulator {
  #system;
  #durations;
  #free;
  /** @type {Line[]} */
  #lines;
  /** @type {JobQueue[]} */
  #queues;
  /** @type {Teams | undefined} */
  #teams;

  #now = 0;
  #makespan = 0;
  #ended = 0;
  #ready;
  #finish;
  #missing;
  #events = new Queue();
  /** @type {number[]} */
  #order = [];
  /** @type {number[]} */
  #unhindered = [];
  /** @type {number[]} */
  #changed = [];
  /** @type {Map<number, {farm: number, isLate: boolean, free: number}>} */
  #standIns = new Map();
  /** @type {Map<number, number>} */
  #unseen = new Map();
  /** @type {Set<number>} */
  #owesJob = new Set();

  /** @param {Queues} system @param {number[]} durations by job @param {(job: number) => number} [dice] those of a trial */
  constructor(system, durations, dice) {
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

    const lineOf = (/** @type {number} */ job) => /** @type {Line} */ (this.#lineOf(job));
    if (system.nest) {
      this.#teams = new Teams(system, system.nest, {
        fits: (job) => this.#fits(lineOf(job)),
        start: (job) => this.#takeAndStart(lineOf(job), job),
        ready: this.#ready,
        dice,
      });
    }
  }

  /** The makespan, or undefined after a deadlock. */
  run() {
    for (const [job, missing] of this.#missing.entries()) {
      if (missing === 0) this.#schedule(job);
    }
    this.#startUnhindered();
    while (this.#changed.length > 0 || this.#events.first) this.#step();
    if (this.#ended < this.#missing.length) return undefined;
    const { unexplained } = this.#system;
    return Math.max(this.#makespan + unexplained, unexplained < 0 ? this.floor() : 0);
  }

  /** What no order can beat. It needs a run before it. */
  floor() {
    const { stocks, end, to, delay } = this.#system;
    const work = stocks.map(() => 0);
    const ready = new Float64Array(end.length);
    let floor = 0;
    for (const job of this.#order) {
      const held = this.#heldTime(job);
      floor = Math.max(floor, ready[job] + held);
      for (let edge = end[job - 1] ?? 0; edge < end[job]; edge++) {
        ready[to[edge]] = Math.max(ready[to[edge]], ready[job] + held + (delay?.[edge] ?? 0));
      }
      for (const [stock, amount] of this.#lineOf(job)?.holds ?? []) {
        work[stock] += held * amount;
        floor = Math.max(floor, work[stock] / stocks[stock]);
      }
    }
    return floor;
  }

  /** @param {number} job */
  #heldTime(job) {
    return Math.max(this.#durations[job] - (this.#system.unheld?.[job] ?? 0), 0);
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
    if (this.#teams?.waitInTeam(job)) return;
    const launchDelay = this.#system.launchDelay?.[job] ?? 0;
    if (launchDelay > 0) line.launching.add(line.clock + launchDelay, job);
    else this.#wait(line, job);
  }

  /** @param {Line} line @param {number} job */
  #wait(line, job) {
    this.#missing[job] = inLine;
    line.waiting.add(this.#now, job, this.#system.rank?.[job], this.#system.tie?.[job]);
  }

  /** @param {number} ended */
  #prefer(ended) {
    const job = this.#system.preferred?.[ended] ?? -1;
    if (this.#missing[job] !== inLine) return;
    const line = /** @type {Line} */ (this.#lineOf(job));
    this.#touch(line.queue);
    line.waiting.add(this.#now, job, preferredRank);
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
    if (this.#teams?.serveTeams(number)) return true;
    const queue = this.#queues[number];
    if (this.#alternate(queue)) return true;
    /** @type {Line | undefined} */
    let next;
    let alarm = Infinity;
    for (const line of queue.lines) {
      if (!this.#fits(line)) continue;
      alarm = Math.min(alarm, this.#launch(line));
      if (line.waiting.first && (!next?.waiting.first || isBefore(line.waiting.first, next.waiting.first))) next = line;
    }

    if (next) {
      const job = next.waiting.take().id;
      if (this.#system.polling?.[job].alternates) this.#owesJob.add(next.takes[0][0]);
      this.#takeAndStart(next, job);
      while (next.waiting.first && this.#missing[next.waiting.first.id] === started) next.waiting.take();
      return true;
    }
    if (this.#standIn(queue)) return true;
    if (alarm < Infinity && (queue.alarm === 0 || alarm < queue.alarm)) {
      queue.alarm = alarm;
      this.#events.add(alarm, ~number);
    }
    return false;
  }

  /** @param {Line} line @param {number} job */
  #takeAndStart(line, job) {
    for (const [stock, amount] of line.takes) this.#free[stock] -= amount;
    this.#start(job, this.#now);
  }

  /** @param {JobQueue} queue */
  #standIn(queue) {
    for (const line of queue.lines) {
      const jobEnd = this.#system.standInUntil?.[line.waiting.first?.id ?? -1] ?? -1;
      const [farm] = line.takes[0] ?? [];
      if (farm === undefined || !line.waiting.first || this.#free[farm] < -closed / 2) continue;
      const unseen = this.#unseen.get(farm) ?? 0;
      this.#unseen.delete(farm);
      this.#free[farm] += unseen;
      if (jobEnd < 0 && unseen > 0) return true;
      if (jobEnd < 0) continue;
      this.#beginStandIn(line, jobEnd);
      return true;
    }
    return false;
  }

  /** @param {JobQueue} queue */
  #alternate(queue) {
    if (this.#owesJob.size === 0) return false;
    for (const line of queue.lines) {
      if (!line.waiting.first || !this.#owesJob.delete(line.takes[0]?.[0])) continue;
      const jobEnd = this.#system.standInUntil?.[line.waiting.first.id] ?? -1;
      if (jobEnd < 0) continue;
      this.#beginStandIn(line, jobEnd);
      return true;
    }
    return false;
  }

  /** @param {Line} line @param {number} jobEnd */
  #beginStandIn(line, jobEnd) {
    const [farm] = line.takes[0];
    const turn = line.waiting.take().id;
    this.#free[farm] -= 1 + closed;
    this.#standIns.set(jobEnd, { farm, isLate: this.#system.polling?.[turn].late ?? false, free: this.#free[farm] });
    this.#start(turn, this.#now);
  }

  /** @param {number} job */
  #endStandIn(job) {
    const done = this.#standIns.get(job);
    if (!done) return;
    if (done.isLate) {
      this.#unseen.set(done.farm, (this.#unseen.get(done.farm) ?? 0) + this.#free[done.farm] - done.free - 1);
      this.#free[done.farm] = done.free + 1;
    }
    this.#free[done.farm] += closed;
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
    this.#missing[job] = started;
    this.#order.push(job);
    this.#finish[job] = time + this.#heldTime(job);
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
      this.#endStandIn(job);
      this.#prefer(job);
      this.#teams?.leaveTeam(job);
    }

    const { end, to, delay } = this.#system;
    for (let edge = end[job - 1] ?? 0; edge < end[job]; edge++) {
      const next = to[edge];
      this.#ready[next] = Math.max(this.#ready[next], finish + (delay?.[edge] ?? 0));
      this.#missing[next]--;
      if (this.#missing[next] > 0) continue;
      this.#teams?.noteReady(next, job);
      this.#schedule(next);
    }
  }
}
