import { dataOf, findAll, findOne } from "./dom.js";
import { formatShare, formatTime } from "./format.js";
import { sweep } from "./graph.js";
import { playQueues } from "./simulator.js";

// As in package reportdata: the ends of a narrower range count as one.
const NEGLIGIBLE_GAIN = 0.005;

/** @param {Model} model @param {number[]} shares */
function play({ work, edges, queues }, shares) {
  const scale = [1, ...shares.map((share) => 1 - share)];
  const durations = new Float64Array(work.end.length);
  for (let task = 1; task < work.end.length; task++) {
    for (let entry = work.end[task - 1]; entry < work.end[task]; entry++) durations[task] += work.time[entry] * scale[work.slider[entry]];
  }
  // A run without queues keeps its order, and so does one whose queues end in a deadlock.
  const throughQueues = queues && playQueues(queues, durations);
  return throughQueues ?? sweep(/** @type {Edges} */ (edges), durations);
}

/** Each path is its length, and then each slider's time on it. @param {number[][]} paths @param {number[]} shares */
function longestOf(paths, shares) {
  return Math.max(0, ...paths.map(([length, ...times]) => times.reduce((left, time, i) => left - time * shares[i], length)));
}

/**
 * Returns the share of each type that the model knows. The last slider may stand for the rest of the plan.
 * @param {Sliders} data
 * @param {number[]} shares by slider
 */
function sharesByType({ rest }, shares) {
  if (!rest) return shares;
  const done = shares[shares.length - 1];
  return [...shares.slice(0, -1), ...rest.map((planned) => done * planned)];
}

/** @param {Sliders} data @param {number[]} shares */
function predict(data, shares) {
  const { model, sliders, paths = [], sampling, atPlan, makespan } = data;
  if (model) return { time: play(model, sharesByType(data, shares)), isExact: true };
  if (shares.every((share, i) => share === sliders[i].planned)) return { time: atPlan, isExact: true };
  const moved = [...shares.keys()].filter((i) => shares[i] > 0);
  if (moved.length === 0) return { time: makespan, isExact: true };
  const sample = Math.round((100 * shares[moved[0]]) / sampling);
  const alone = sliders[moved[0]].alone?.[sample];
  if (moved.length === 1 && alone !== undefined && (sample * sampling) / 100 === shares[moved[0]]) return { time: alone, isExact: true };
  return { time: longestOf(paths, shares), isExact: false };
}

/** The shortest and the longest run, where threads deal their work in an unknown way.
 * @param {Sliders} data @param {number[]} shares @param {number} predicted */
function rangeOf({ ends }, shares, predicted) {
  const offStretches = (ends?.ends ?? []).map((stretches) => stretches.map((paths) => Math.max(0, 1 - longestOf(paths, shares))));
  const times = ends ? offStretches.map((off) => play(ends.model, shares.concat(off))) : [];
  return [Math.min(predicted, ...times), Math.max(predicted, ...times)];
}

/** @param {number} gain @param {boolean} isExact */
function describeGain(gain, isExact) {
  if (gain < -1e-9) return `a loss of ${isExact ? "" : "at least "}${formatShare(-gain)}`;
  return gain < 1e-9 ? "no gain" : `a gain of ${isExact ? "" : "at most "}${formatShare(gain)}`;
}

/** @param {HTMLElement} form */
export function setUpSliders(form) {
  /** @type {Sliders} */
  const data = dataOf(form);
  const inputs = findAll(form, "input", HTMLInputElement);
  const labels = findAll(form, ".share", HTMLElement);
  const echoes = findAll(form, ".echo", HTMLElement);
  const output = findOne(form, "output");
  const shares = inputs.map(() => 0); // a plan's shares lie between a slider's steps
  /** @param {number} [moved] the slider that repeats the result, since on a phone that may be out of sight */
  const update = (moved) => {
    const { time, isExact } = predict(data, shares);
    output.textContent = `${isExact ? "" : "at least "}${formatTime(time, data.unit)}`;
    output.dataset.time = String(time);
    findOne(form, ".change").textContent = describeGain(data.baseline > 0 ? 1 - time / data.baseline : 0, isExact);
    findOne(form, ".kind").textContent = isExact ? "exact" : "lower bound";
    const [shortest, longest] = rangeOf(data, sharesByType(data, shares), time);
    output.dataset.shortest = String(shortest);
    output.dataset.longest = String(longest);
    if (data.ends && longest - shortest >= NEGLIGIBLE_GAIN * data.baseline) {
      const gains = [longest, shortest].map((end) => formatShare(Math.max(0, 1 - end / data.baseline)));
      output.textContent = `${formatTime(shortest, data.unit)} to ${formatTime(longest, data.unit)}`;
      findOne(form, ".change").textContent = `a gain of ${gains.join(" to ")}`;
      findOne(form, ".kind").textContent = "range";
    }
    for (const [i, input] of inputs.entries()) {
      echoes[i].textContent = i === moved ? output.textContent : "";
      labels[i].textContent = formatShare(shares[i]);
      input.setAttribute("aria-valuetext", `${formatShare(shares[i])} off`);
    }
  };
  /** @param {number[]} all */
  const setAll = (all) => {
    for (const [i, input] of inputs.entries()) {
      shares[i] = all[i];
      input.valueAsNumber = 100 * all[i];
    }
    update();
  };
  for (const [i, input] of inputs.entries()) {
    input.addEventListener("input", () => {
      shares[i] = input.valueAsNumber / 100;
      update(i);
    });
  }
  findOne(form, "[name=plan]").addEventListener("click", () => setAll(data.sliders.map((slider) => slider.planned)));
  findOne(form, "[name=clear]").addEventListener("click", () => setAll(inputs.map(() => 0)));
  update();
}
