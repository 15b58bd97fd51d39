// One pair of axes in a figure, with the three kinds of coordinates that it has.
//
// World: as the author gives them. View: rightwards, upwards and towards the eye, in the world's
// units. Picture: printer's points from the figure's top left corner.

import { clamp, cross, dot, subtract } from "./vectors.js";

/** The direction from which a sketch is seen. */
export class Camera {
  constructor(startAngles) {
    this.startAngles = startAngles;
    this.reset();
  }

  reset() {
    this.setAngles(...this.startAngles);
  }

  orbit(azimuth, elevation) {
    const limit = Math.max(Math.PI / 2, Math.abs(this.startAngles[1]));
    this.setAngles(this.azimuth + azimuth, clamp(this.elevation + elevation, -limit, limit));
  }

  setAngles(azimuth, elevation) {
    Object.assign(this, { azimuth, elevation });
    const [sin, cos, level] = [Math.sin(azimuth), Math.cos(azimuth), Math.cos(elevation)];
    this.right = [cos, 0, -sin];
    this.eye = [sin * level, Math.sin(elevation), cos * level];
    this.up = cross(this.eye, this.right);
  }
}

export class Pane {
  constructor(description, camera) {
    Object.assign(this, description, { camera });
  }

  directionToView(direction) {
    const { right, up, eye } = this.camera;
    return [dot(direction, right), dot(direction, up), dot(direction, eye)];
  }

  /** Depth is measured from the world's origin, as it is for a still. */
  toView(point) {
    const [x, y] = this.directionToView(subtract(point, this.centre));
    return [x, y, dot(point, this.camera.eye)];
  }

  viewToPicture(seen) {
    const [left, top, width, height] = this.box;
    return [left + width * this.#share(seen[0], 0), top + height * (1 - this.#share(seen[1], 1))];
  }

  toPicture(point) {
    return this.viewToPicture(this.toView(point));
  }

  pictureToView([x, y]) {
    const [left, top, width, height] = this.box;
    return [(x - left) / width, 1 - (y - top) / height].map((share, axis) => {
      const [low, high] = this.limits[axis];
      return this.log[axis] ? low * (high / low) ** share : low + (high - low) * share;
    });
  }

  /** The nearest place to this one that lies on the axes, in the picture's coordinates. */
  nearestInside([x, y]) {
    const [left, top, width, height] = this.box;
    return [clamp(x, left, left + width), clamp(y, top, top + height)];
  }

  #share(value, axis) {
    const [low, high] = this.limits[axis];
    if (this.log[axis]) return Math.log(value / low) / Math.log(high / low);
    return (value - low) / (high - low);
  }
}
