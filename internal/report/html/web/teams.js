/** @typedef {{ stack: number[], isFree: boolean, isListed: boolean, ready: number[] }} Member */
/** @typedef {(job: number) => number} Dice */
/** @typedef {{ fits: (job: number) => boolean, start: (job: number) => void, ready: Float64Array, dice?: Dice }} Stage */

const pauses = { ends: 0, forAny: 1, forDescendants: 2, forChildren: 3, ifQueueIsFull: 4 };
const races = { none: 0, thiefWon: 2 };
const fullSharedQueue = 64;
const fullOwnQueue = 256;
const mostSpareMembers = 4096;

/** The twin of teams.go and chance.go in Go's package queueing, which explain it: the crews whose tasks nest. */
export class Teams {
  #system;
  #nest;
  #stage;
  /** @type {Member[][]} */
  #members;
  #waiting;
  /** @type {(Member | undefined)[]} */
  #memberOf = [];
  /** @type {number[]} */
  #pauseOf = [];
  /** @type {(number | undefined)[]} */
  #nextJob = [];
  /** @type {(Member | undefined)[]} */
  #madeReadyBy = [];

  /** @param {Queues} system @param {Nest} nest @param {Stage} stage what the simulator offers */
  constructor(system, nest, stage) {
    this.#system = system;
    this.#nest = nest;
    this.#stage = stage;
    this.#waiting = nest.teams.map(() => 0);
    this.#members = nest.teams.map(() => []);
    for (const [team, { stock }] of nest.teams.entries()) {
      for (let spare = Math.min(system.stocks[stock], mostSpareMembers); spare > 0; spare--) this.#addMember(team);
    }
  }

  /** @param {number} team */
  #addMember(team) {
    /** @type {Member} */
    const added = { stack: [], isFree: true, isListed: false, ready: [] };
    this.#list(team, added);
    return added;
  }

  /** @param {number} team @param {Member} member */
  #list(team, member) {
    if (!member.isListed) this.#members[team].push(member);
    member.isListed = true;
  }

  /** @param {number} team */
  #dropBusy(team) {
    for (const member of this.#members[team]) member.isListed = member.isFree || member.ready.length > 0;
    this.#members[team] = this.#members[team].filter((member) => member.isListed);
  }

  /** @param {number} job @param {"takes" | "gives"} use */
  #countNeeds(job, use) {
    const { stock } = this.#nest.teams[this.#nest.team[job]];
    return this.#system.demands[this.#system.demand[job]][use].filter(([needed]) => needed === stock).length;
  }

  /** @param {number} job */
  waitInTeam(job) {
    const nest = this.#nest;
    const team = nest.team[job];
    if (team < 0 || this.#countNeeds(job, "takes") === 0) return false;
    if (!nest.isFirst[job]) {
      this.#nextJob[nest.task[job]] = job;
      return true;
    }

    const releaser = nest.teams[team].isShared ? undefined : this.#madeReadyBy[job];
    const home = releaser ?? this.#memberFor(team, nest.parent[nest.task[job]]);
    const { ready } = home;
    let at = ready.length;
    while (at > 0 && this.#isOlder(job, ready[at - 1])) at--;
    ready.splice(at, 0, job);
    this.#list(team, home);
    this.#waiting[team]++;
    return true;
  }

  /** @param {number} job @param {number} cause */
  noteReady(job, cause) {
    const nest = this.#nest;
    if (nest.isFirst[job] && nest.team[cause] === nest.team[job]) this.#madeReadyBy[job] = this.#memberOf[nest.task[cause]];
  }

  /** @param {number} team @param {number} task */
  #memberFor(team, task) {
    this.#memberOf[task] ??= Object.assign(this.#addMember(team), { stack: [task], isFree: false });
    return this.#memberOf[task];
  }

  /** @param {number} job @param {number} other */
  #isOlder(job, other) {
    const { ready } = this.#stage;
    if (ready[job] !== ready[other]) return ready[job] < ready[other];
    return (this.#system.tie?.[job] ?? 0) < (this.#system.tie?.[other] ?? 0);
  }

  /** @param {number} job */
  leaveTeam(job) {
    const pause = this.#nest.pause[job];
    if (pause < 0) return;
    const team = this.#nest.team[job];
    const task = this.#nest.task[job];
    const freed = this.#memberFor(team, task);
    freed.isFree = true;
    this.#list(team, freed);
    this.#pauseOf[task] = pause;
    if (pause === pauses.ends) freed.stack.pop();
    for (let further = this.#countNeeds(job, "gives") - 1; further > 0; further--) this.#addMember(team);
  }

  /** @param {number} queue */
  serveTeams(queue) {
    return (this.#nest.teamsOfQueue[queue] ?? []).some((team) => {
      this.#dropBusy(team);
      return this.#resumeIn(team) || (this.#waiting[team] > 0 && (this.#takeOwnIn(team) || this.#stealIn(team)));
    });
  }

  /** @param {Member} member */
  #innermost(member) {
    const task = member.stack.at(-1) ?? 0;
    return { task, pause: task === 0 ? pauses.forAny : this.#pauseOf[task] };
  }

  /** @param {number} team @param {Member} member */
  #isFull(team, member) {
    const { isShared, workers } = this.#nest.teams[team];
    return isShared ? this.#waiting[team] > fullSharedQueue * workers : member.ready.length > fullOwnQueue;
  }

  /** @param {number} team */
  #resumeIn(team) {
    for (const member of this.#members[team]) {
      const { task, pause } = this.#innermost(member);
      const job = this.#nextJob[task];
      if (!member.isFree || job === undefined || !this.#stage.fits(job)) continue;
      if (pause === pauses.ifQueueIsFull && this.#isFull(team, member) && this.#takeOwn(team, member)) return true;
      this.#nextJob[task] = undefined;
      this.#startOn(member, job);
      return true;
    }
    return false;
  }

  /** @param {number} team */
  #takeOwnIn(team) {
    return this.#members[team].some((member) => {
      const { pause } = this.#innermost(member);
      const looksAtOwn = pause !== pauses.ifQueueIsFull && (pause !== pauses.forAny || !this.#nest.teams[team].isShared);
      return member.isFree && looksAtOwn && this.#takeOwn(team, member);
    });
  }

  /** @param {number} team @param {Member} member */
  #takeOwn(team, member) {
    const at = this.#bestFor(team, member, member.ready, true);
    if (at >= 0) this.#begin(team, member, member, at);
    return at >= 0;
  }

  /** @param {number} team */
  #stealIn(team) {
    for (const thief of this.#members[team]) {
      const { pause } = this.#innermost(thief);
      if (!thief.isFree || pause === pauses.forChildren || pause === pauses.ifQueueIsFull) continue;
      /** @type {Member | undefined} */
      let victim;
      let best = -1;
      for (const other of this.#members[team]) {
        const at = this.#bestFor(team, thief, this.#inSight(team, other), false);
        if (at >= 0 && (!victim || this.#isStolenFirst(team, other.ready[at], victim.ready[best]))) {
          victim = other;
          best = at;
        }
      }
      if (victim) {
        this.#begin(team, thief, victim, best);
        return true;
      }
    }
    return false;
  }

  /** @param {number} job */
  #rankOf(job) {
    return this.#system.rank?.[job] ?? 0;
  }

  /** @param {number} job @param {Member} home */
  #isKept(job, home) {
    const { race, parent, task, thiefsOdds } = this.#nest;
    if (race[job] === races.none || home.isFree || this.#innermost(home).task !== parent[task[job]]) return false;
    const { dice } = this.#stage;
    return dice ? dice(job) >= thiefsOdds : race[job] !== races.thiefWon;
  }

  /** @param {number} team @param {Member} member */
  #inSight(team, member) {
    const newest = member.ready.at(-1);
    const seen = newest !== undefined && this.#isKept(newest, member) ? member.ready.slice(0, -1) : member.ready;
    return this.#nest.teams[team].isShared ? seen : seen.slice(0, 1);
  }

  /** @param {number} team @param {number} job @param {number} other */
  #isStolenFirst(team, job, other) {
    const { dice } = this.#stage;
    if (dice && !this.#nest.teams[team].isShared) return dice(job) < dice(other);
    return this.#rankOf(job) === this.#rankOf(other) ? this.#isOlder(job, other) : this.#rankOf(job) < this.#rankOf(other);
  }

  /** @param {number} team @param {Member} member @param {number[]} jobs @param {boolean} wantsNewest */
  #bestFor(team, member, jobs, wantsNewest) {
    let best = -1;
    for (const step of jobs.keys()) {
      const at = wantsNewest ? jobs.length - 1 - step : step;
      if ((best < 0 || this.#rankOf(jobs[at]) < this.#rankOf(jobs[best])) && this.#mayBegin(member, jobs[at])) best = at;
      if (best >= 0 && this.#rankOf(jobs[best]) === this.#nest.teams[team].bestRank) break;
    }
    return best;
  }

  /** @param {Member} member @param {number} job */
  #mayBegin(member, job) {
    const { task: taskOf, parent, entry, exit } = this.#nest;
    const { task: waiting, pause } = this.#innermost(member);
    const task = taskOf[job];
    const isDescendant = entry[task] > entry[waiting] && entry[task] < exit[waiting];
    const isInReach = pause === pauses.forAny || parent[task] === waiting || (pause === pauses.forDescendants && isDescendant);
    return isInReach && this.#stage.fits(job);
  }

  /** @param {number} team @param {Member} member @param {Member} from @param {number} at */
  #begin(team, member, from, at) {
    const [job] = from.ready.splice(at, 1);
    this.#waiting[team]--;
    this.#memberOf[this.#nest.task[job]] = member;
    member.stack.push(this.#nest.task[job]);
    this.#startOn(member, job);
  }

  /** @param {Member} member @param {number} job */
  #startOn(member, job) {
    member.isFree = false;
    this.#stage.start(job);
  }
}
