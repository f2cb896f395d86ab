import { isBefore, Queue } from "./queue.js";

/** @typedef {{ pool: number, cores: number, quota: number, clock: number, patient: Queue, waiting: Queue }} Line */
/** @typedef {{ free: number, lines: Line[], since: number, isChanged: boolean, alarm: number }} Pool */

const sameInstant = 1e-11;

/** The Dispatcher of package dispatch, step for step. That explains it. It plays once. */
export class Dispatcher {
  #now = 0;
  #makespan = 0;
  #events = new Queue();
  /** @type {number[]} */
  #changed = [];
  /** @type {Pool[]} */
  #pools;
  #jobs;
  #durations;
  #quotaLeft;
  #lineOf;
  #missing;

  /** @param {Engine} engine @param {Float64Array} durations by task */
  constructor({ poolCores, quotaJobs, jobs }, durations) {
    this.#jobs = jobs;
    this.#durations = durations;
    this.#pools = poolCores.map((free) => ({ free, lines: [], since: 0, isChanged: false, alarm: 0 }));
    this.#quotaLeft = [...quotaJobs];
    this.#missing = new Int32Array(jobs.length);
    for (const job of jobs) for (const next of job.a) this.#missing[next]++;
    this.#lineOf = jobs.map(({ p: pool, c: cores, q: quota }) => {
      const { lines } = this.#pools[pool];
      const known = lines.find((line) => line.cores === cores && line.quota === quota);
      if (known || cores === 0) return known;
      lines.push({ pool, cores, quota, clock: 0, patient: new Queue(), waiting: new Queue() });
      return lines.at(-1);
    });
  }

  run() {
    for (const [job, missing] of this.#missing.entries()) if (missing === 0) this.#offer(job);
    for (;;) {
      const horizon = this.#now * (1 + sameInstant);
      while (this.#events.first && this.#events.first.time <= horizon) this.#handle(this.#events.take());
      const pool = this.#changed.at(-1);
      if (pool === undefined) {
        if (!this.#events.first) return this.#makespan;
        this.#now = this.#events.first.time;
      } else if (!this.#startNext(pool)) {
        this.#pools[pool].isChanged = false;
        this.#changed.pop();
      }
    }
  }

  /** @param {number} job */
  #offer(job) {
    const line = this.#lineOf[job];
    if (!line) return this.#start(job);
    const { w: patience, r: rank } = this.#jobs[job];
    this.#touch(line.pool);
    if (patience > 0) line.patient.add(line.clock + patience, job);
    else line.waiting.add(this.#now, job, rank);
  }

  /** @param {number} index */
  #touch(index) {
    const pool = this.#pools[index];
    if (this.#now > pool.since) {
      for (const line of pool.lines) if (this.#fits(line)) line.clock += this.#now - pool.since;
      pool.since = this.#now;
    }
    if (!pool.isChanged) this.#changed.push(index);
    pool.isChanged = true;
  }

  /** @param {Line} line */
  #fits(line) {
    return line.cores <= this.#pools[line.pool].free && (line.quota < 0 || this.#quotaLeft[line.quota] > 0);
  }

  /** @param {Line} line @param {number} jobs */
  #book(line, jobs) {
    this.#pools[line.pool].free -= jobs * line.cores;
    if (line.quota >= 0) this.#quotaLeft[line.quota] -= jobs;
  }

  /** @param {number} job */
  #start(job) {
    const { t: task, u: unheld } = this.#jobs[job];
    const finish = this.#now + Math.max(this.#durations[task] - unheld, 0);
    this.#makespan = Math.max(this.#makespan, finish);
    this.#events.add(finish, job);
  }

  /** @param {import("./queue.js").Entry} event */
  #handle({ time, id }) {
    this.#now = Math.max(this.#now, time);
    if (id < 0) {
      this.#pools[~id].alarm = 0;
      return this.#touch(~id);
    }
    const line = this.#lineOf[id];
    if (line) {
      this.#touch(line.pool);
      this.#book(line, -1);
    }
    for (const next of this.#jobs[id].a) if (--this.#missing[next] === 0) this.#offer(next);
  }

  /** @param {number} index */
  #startNext(index) {
    const pool = this.#pools[index];
    /** @type {Line | undefined} */
    let next;
    let alarm = Infinity;
    for (const line of pool.lines.filter((line) => this.#fits(line))) {
      while (line.patient.first) {
        const left = line.patient.first.time - line.clock;
        if (left > sameInstant * this.#now) {
          alarm = Math.min(alarm, this.#now + left);
          break;
        }
        const job = line.patient.take().id;
        line.waiting.add(this.#now, job, this.#jobs[job].r);
      }
      if (line.waiting.first && (!next?.waiting.first || isBefore(line.waiting.first, next.waiting.first))) next = line;
    }
    if (next) {
      this.#book(next, 1);
      this.#start(next.waiting.take().id);
    } else if (alarm < Infinity && (pool.alarm === 0 || alarm < pool.alarm)) {
      pool.alarm = alarm;
      this.#events.add(alarm, ~index);
    }
    return next !== undefined;
  }
}
