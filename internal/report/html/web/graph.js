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
