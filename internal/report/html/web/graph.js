import { Queue } from "./queue.js";

/** The makespan of a graph in a fixed order. @param {Edges} edges @param {Float64Array} durations */
export function sweep({ end, from, delay }, durations) {
  const finish = new Float64Array(end.length);
  for (let task = 1; task < end.length; task++) {
    for (let edge = end[task - 1]; edge < end[task]; edge++) {
      finish[task] = Math.max(finish[task], finish[from[edge]] + (delay?.[edge] ?? 0));
    }
    finish[task] += durations[task];
  }
  return finish[end.length - 1];
}

/** Farm.Deal of package dispatch, step for step. @param {Edges} edges @param {Farm} farm @param {Float64Array} durations */
export function dealFarm(edges, { requests, stretch }, durations) {
  const { end, from, delay } = edges;
  const farmOf = new Map(requests.flatMap((tasks, farm) => tasks.map((task) => [task, farm])));
  const successors = end.map(() => /** @type {number[]} */ ([]));
  const missing = end.map((last, task) => last - (end[task - 1] ?? 0));
  for (let task = 1; task < end.length; task++) {
    for (let edge = end[task - 1]; edge < end[task]; edge++) successors[from[edge]].push(task);
  }
  const finish = new Float64Array(end.length);
  const standIn = new Int32Array(end.length);
  const turns = requests.map(() => 0);
  const order = [0];
  const open = new Queue();
  /** @param {number} place @param {number} task */
  const release = (place, task) => {
    standIn[place] = task;
    for (const next of successors[place]) if (--missing[next] === 0) order.push(next);
  };
  release(0, 0);
  for (let done = 1; done < order.length || open.first; ) {
    if (done === order.length) {
      const task = open.take().id;
      const farm = farmOf.get(task) ?? 0;
      release(requests[farm][turns[farm]++], task);
      continue;
    }
    const task = order[done++];
    for (let edge = end[task - 1]; edge < end[task]; edge++) {
      finish[task] = Math.max(finish[task], finish[standIn[from[edge]]] + (delay?.[edge] ?? 0));
    }
    finish[task] += durations[task];
    if (farmOf.has(task)) open.add(finish[task], task);
    else release(task, task);
  }
  return order.length === end.length ? finish[end.length - 1] * stretch : sweep(edges, durations);
}
