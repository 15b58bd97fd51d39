// The geometry of handles. A knob is a part of a handle that the reader can take hold of.
//
// A knob is made for one value of its handle, which is a list of numbers: a position, an angle, a
// quaternion, or a position and then a quaternion. Its methods return new values.

import { AXES, add, axisAngle, clamp, distance2D, dot } from "./vectors.js";
import { multiply, rotate, scale, subtract } from "./vectors.js";

const DISTANCE_PER_KEY = 3; // printer's points, for a handle with no step
const TURN_PER_KEY = Math.PI / 36;
const SEARCH_ANGLE = Math.PI / 720; // how finely a ring follows the pointer
// Keeps a drag finite when the line or plane that the point may move in is seen edge on.
const DAMPING = 1e-6;

export function knobsOf(handle, value, pane) {
  const knobs = [];
  if (handle.point) knobs.push(new PointKnob(handle, value, pane));
  if (handle.angle) knobs.push(new AngleKnob(handle, value, pane));
  if (handle.rotation) knobs.push(...[0, 1, 2].map((i) => new AxisKnob(handle, value, pane, i)));
  return knobs;
}

/** A handle's value in words. */
export function wording({ point, angle, rotation }, value) {
  const rounded = (number) => Number(Number(number.toFixed(12)).toPrecision(3));
  if (angle) return `${Number(((value[0] * 180) / Math.PI).toFixed(1))}°`;
  const position = point && `(${value.slice(0, point.low.length).map(rounded).join(", ")})`;
  const quaternion = rotation && `(${value.slice(-4).map((x) => Number(x.toFixed(2))).join(", ")})`;
  return point && rotation ? `at ${position}, orientation ${quaternion}` : position || quaternion;
}

const inWholeSteps = (change, step) => (step ? Math.round(change / step) * step : change);

class Knob {
  constructor(handle, value, pane) {
    Object.assign(this, { handle, value, pane, label: handle.label });
  }

  /** From the coordinates of the handle's parent to the world's. */
  toWorld(point) {
    const { position, orientation } = this.handle.frame;
    return add(position, rotate(orientation, point));
  }
}

class PointKnob extends Knob {
  kind = "point";
  help = "Drag to move. Keys: arrows, Page Up and Page Down. Home resets.";
  colour = this.handle.point.colour;

  get place() {
    return this.#placeOf(this.value);
  }

  /** A function from the pointer's place to the value that puts the knob nearest to it. */
  startDrag() {
    const directions = this.#directions();
    const [across, up] = [0, 1].map((i) => directions.map((direction) => direction[i]));
    const [a, b, d] = [dot(across, across) + DAMPING, dot(across, up), dot(up, up) + DAMPING];
    const start = this.pane.toView(this.toWorld(this.#position(this.value)));
    return (place) => {
      // The least movement that does it, by damped least squares.
      const [x, y] = subtract(this.pane.pictureToView(this.pane.nearestInside(place)), start);
      const weights = scale([d * x - b * y, a * y - b * x], 1 / (a * d - b * b));
      return this.#movedBy(add(scale(across, weights[0]), scale(up, weights[1])));
    };
  }

  afterKey(key, count) {
    const directions = this.#directions();
    const freeOrZ = (axis) => (directions[axis].some(Boolean) ? axis : 2);
    const moves = {
      ArrowRight: [freeOrZ(0), 0, 1],
      ArrowLeft: [freeOrZ(0), 0, -1],
      ArrowUp: [freeOrZ(1), 1, -1],
      ArrowDown: [freeOrZ(1), 1, 1],
      PageUp: [2, null, 1],
      PageDown: [2, null, -1],
    };
    if (!moves[key]) return null;
    const [axis, pictureAxis, sign] = moves[key];
    if (axis >= directions.length) return this.value;
    const [here, further] = [0, DISTANCE_PER_KEY].map((shift) =>
      this.pane.pictureToView(add(this.place, [shift, -shift])),
    );
    const perKey = subtract(further, here);
    const step = this.handle.point.step ?? Math.abs(perKey[axis % 2]);
    // An arrow key moves the knob its own way in the picture, even on a reversed axis.
    const slope = [directions[axis][0] * perKey[0], -directions[axis][1] * perKey[1]][pictureAxis];
    const change = count * step * (slope < 0 ? -sign : sign);
    const value = this.#movedBy(directions.map((_, i) => (i === axis ? change : 0)));
    const outside = (place) => distance2D(place, this.pane.nearestInside(place));
    return outside(this.#placeOf(value)) <= outside(this.place) + 1e-6 ? value : this.value;
  }

  #position(value) {
    return [value[0], value[1], value[2] ?? 0];
  }

  #placeOf(value) {
    return this.pane.toPicture(this.toWorld(this.#position(value)));
  }

  /** For each coordinate, the way that it moves the point in the view: zero if it is fixed. */
  #directions() {
    const { point, frame } = this.handle;
    return point.low.map((low, i) => {
      const isFixed = low !== null && low === point.high[i];
      return isFixed ? [0, 0, 0] : this.pane.directionToView(rotate(frame.orientation, AXES[i]));
    });
  }

  #movedBy(change) {
    const { point, start } = this.handle;
    const position = change.map((part, i) => {
      let moved = this.value[i] + part;
      if (point.step) {
        // Rounded, so that six steps of 0.05 make 0.3.
        const stepped = start[i] + inWholeSteps(moved - start[i], point.step);
        moved = Number(stepped.toFixed(clamp(9 - Math.floor(Math.log10(point.step)), 0, 100)));
      }
      return clamp(moved, point.low[i], point.high[i]);
    });
    return [...position, ...this.value.slice(position.length)];
  }
}

/** A knob on a circle. A subclass gives `centre`, `axis`, `arm`, `step`, `turnedBy` and `zero`. */
class RingKnob extends Knob {
  kind = "ring";
  help = "Drag to turn, double-click for no rotation. Keys: arrows, 0. Home resets.";

  get place() {
    return this.placeAfter(0);
  }

  placeAfter(angle) {
    const arm = rotate(axisAngle(this.axis, angle), this.arm);
    return this.pane.toPicture(this.toWorld(add(this.centre, arm)));
  }

  /** The knob slides towards the pointer, so it counts whole turns and works on a ring edge on. */
  startDrag() {
    let angle = 0;
    return (place) => {
      const gap = (turn) => distance2D(this.placeAfter(turn), place);
      const way = gap(angle + SEARCH_ANGLE) < gap(angle - SEARCH_ANGLE) ? 1 : -1;
      while (gap(angle + way * SEARCH_ANGLE) < gap(angle)) angle += way * SEARCH_ANGLE;
      return this.turnedBy(angle);
    };
  }

  afterKey(key, count) {
    const sign = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[key];
    if (sign) return this.turnedBy(sign * count * (this.step ?? TURN_PER_KEY));
    return key === "0" ? this.zero() : null;
  }
}

class AngleKnob extends RingKnob {
  constructor(handle, value, pane) {
    super(handle, value, pane);
    const { centre, axis, arm, step, colour } = handle.angle;
    Object.assign(this, { centre, axis, step, colour });
    this.arm = rotate(axisAngle(axis, value[0]), arm);
  }

  turnedBy(angle) {
    const [start] = this.handle.start;
    return this.#limited(start + inWholeSteps(this.value[0] + angle - start, this.step));
  }

  zero() {
    return this.#limited(0);
  }

  #limited(angle) {
    return [clamp(angle, this.handle.angle.low[0], this.handle.angle.high[0])];
  }
}

/** Turns a body about its own axis number `index`. The knob lies on the next axis. */
class AxisKnob extends RingKnob {
  alwaysShowsRing = true;

  constructor(handle, value, pane, index) {
    super(handle, value, pane);
    const { centre, radius, step, colours } = handle.rotation;
    [this.position, this.orientation] = [value.slice(0, -4), value.slice(-4)];
    Object.assign(this, { index, step, centre: centre ?? this.position, colour: colours[index] });
    this.label = `${handle.label}, about its ${"xyz"[index]} axis`;
    this.axis = rotate(this.orientation, AXES[index]);
    this.arm = rotate(this.orientation, scale(AXES[(index + 1) % 3], radius));
  }

  turnedBy(angle) {
    const turn = axisAngle(AXES[this.index], inWholeSteps(angle, this.step));
    return [...this.position, ...multiply(this.orientation, turn)];
  }

  zero() {
    return [...this.position, 1, 0, 0, 0];
  }
}
