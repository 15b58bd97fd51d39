// Moves the camera with a body or with the action, as tracking.py does for a still.

import { along, dot } from "./camera.js";
import { rowOf } from "./unpack.js";

const [FIXED, KEEP_IN_VIEW] = ["fixed camera", "keep in view"];
const CAMERA_LAG = 0.25; // seconds; the action's box jumps when a body joins it or leaves it
const MAX_SMOOTH_JUMP = 0.5; // seconds of the run; after a longer jump the camera jumps too

const followChoice = (pane, body) => `follow ${pane.names[body] ?? `body ${body}`}`;

/** The bodies that a reader may follow: those with names, and the one that the figure chose. */
function followable(pane) {
  const named = Object.keys(pane.names).map(Number);
  return pane.followed === null ? named : [pane.followed, ...named];
}

export class Tracker {
  constructor({ panes: [pane], keepInView }) {
    this.choice = keepInView ? KEEP_IN_VIEW : FIXED;
    if (pane.followed !== null) this.choice = followChoice(pane, pane.followed);
  }

  choices({ panes: [pane] }) {
    const following = followable(pane).map((body) => followChoice(pane, body));
    return [...new Set([FIXED, KEEP_IN_VIEW, ...following, this.choice])];
  }

  move(view) {
    if (this.choice === FIXED) return;
    const points = view.scene.panes.flatMap((pane) => this.pointsToShow(pane, view.frameOf(pane)));
    if (!points.length || !points.flat().every(Number.isFinite)) return;
    const time = view.moments[view.moment];
    const elapsed = time - this.lastTime;
    this.lastTime = time;
    const isSmooth = view.playing && elapsed >= 0 && elapsed < MAX_SMOOTH_JUMP;
    const lags = isSmooth && this.choice === KEEP_IN_VIEW;
    const share = lags ? 1 - Math.exp(-elapsed / CAMERA_LAG) : 1;
    view.camera.moveAnchor(anchorFor(points, view.camera, view.scene.aspect), share);
  }

  pointsToShow(pane, frame) {
    if (this.choice === KEEP_IN_VIEW) {
      return [0, 1].map((corner) => rowOf(pane.action, 2 * frame + corner, 3));
    }
    const body = followable(pane).find((each) => followChoice(pane, each) === this.choice);
    return body === undefined ? [] : [rowOf(pane.positions, frame * pane.bodyCount + body, 3)];
  }
}

/** Looks at the middle of the points' bounding box, from further away if it would not fit. */
function anchorFor(points, { axes, home, look }, aspect) {
  const [lower, upper] = [Math.min, Math.max].map((extreme) =>
    [0, 1, 2].map((axis) => extreme(...points.map((point) => point[axis]))),
  );
  const half = along(upper, lower, -1).map((size) => size / 2);
  const slope = Math.tan(look.field_of_view / 2) / look.margin;
  const sides = [
    [axes.right, aspect * slope],
    [axes.up, slope],
  ];
  const needed = sides.flatMap(([across, steepness]) =>
    [1, -1].map((sign) => dot(half, along(axes.back, across, sign / steepness).map(Math.abs))),
  );
  return { target: along(lower, half, 1), distance: Math.max(home.distance, ...needed) };
}
