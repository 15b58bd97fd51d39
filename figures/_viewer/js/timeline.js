// One clock for runs that may differ in time step and in length. The player shows recorded frames
// only and never blends them: in a book about time steps, a coarse step should look coarse.

const ROUNDING = 1e-9; // seconds

/** The index of the last of the sorted `times` that is not after `time`. */
export function frameAt(times, time) {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time + ROUNDING) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Whether the scene's runs have been simulated as far as `time`. */
export function reaches(scene, time) {
  return time <= (scene.simulatedTo ?? Infinity) + ROUNDING;
}

/** Every moment at which any of the panes has a frame, in order. */
export function momentsOf(panes) {
  const all = Float64Array.from(panes.flatMap((pane) => [...pane.times])).sort();
  return all.filter((time, i) => i === 0 || time > all[i - 1] + ROUNDING);
}
