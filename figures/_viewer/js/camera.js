// A camera that orbits a target, and the matrices that look through it and from the sun.

export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const scaled = (v, factor) => v.map((component) => component * factor);
export const along = (point, direction, length) => point.map((p, i) => p + direction[i] * length);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function axesAt(azimuth, elevation) {
  const [sinA, cosA] = [Math.sin(azimuth), Math.cos(azimuth)];
  const [sinE, cosE] = [Math.sin(elevation), Math.cos(elevation)];
  return {
    right: [cosA, 0, -sinA],
    up: [-sinA * sinE, cosE, -cosA * sinE],
    back: [sinA * cosE, sinE, cosA * cosE],
  };
}

/** The column-major matrix whose row i gives directions[i] · (point - origin) + offsets[i]. */
function matrixOf(directions, origin, offsets) {
  const rows = directions.map((row, i) => [...row, offsets[i] - dot(row, origin)]);
  return [0, 1, 2, 3].flatMap((column) => rows.map((row) => row[column]));
}

export class Camera {
  constructor(home, look) {
    this.home = home;
    this.look = look;
    this.reset();
  }

  reset() {
    Object.assign(this, this.home);
    this.anchor = this.home; // Where it would be if the reader had neither panned nor zoomed
  }

  /** Go to a new home, and look from the direction that the reader chose. */
  refit() {
    const { azimuth, elevation } = this;
    this.reset();
    Object.assign(this, { azimuth, elevation });
  }

  /** Go a `share` of the way to a new anchor. The reader's pan and zoom are kept. */
  moveAnchor({ target, distance }, share) {
    const old = this.anchor;
    const shift = scaled(along(target, old.target, -1), share);
    const factor = (distance / old.distance) ** share;
    this.anchor = { target: along(old.target, shift, 1), distance: old.distance * factor };
    this.target = along(this.target, shift, 1);
    this.distance *= factor;
  }

  get axes() {
    return axesAt(this.azimuth, this.elevation);
  }

  get eye() {
    return along(this.target, this.axes.back, this.distance);
  }

  orbit(azimuth, elevation) {
    this.azimuth += azimuth;
    this.elevation = clamp(this.elevation + elevation, -Math.PI / 2, Math.PI / 2);
  }

  zoom(factor) {
    const home = this.home.distance;
    this.distance = clamp(this.distance * factor, home / 100, home * 100);
  }

  /** Slide the scene by these fractions of the picture's height. */
  pan(right, up) {
    const height = 2 * this.distance * Math.tan(this.look.field_of_view / 2);
    this.target = along(this.target, this.axes.right, -right * height);
    this.target = along(this.target, this.axes.up, -up * height);
  }

  /** From the world to clip space. */
  matrix(aspect) {
    const { right, up, back } = this.axes;
    const focal = 1 / Math.tan(this.look.field_of_view / 2);
    const [near, far] = [this.distance / 30, this.distance * 100];
    const depth = scaled(back, (near + far) / (near - far));
    const directions = [scaled(right, focal / aspect), scaled(up, focal), depth, scaled(back, -1)];
    return matrixOf(directions, this.eye, [0, 0, (2 * near * far) / (near - far), 0]);
  }

  /** From the world to the sun's clip space, which covers the neighbourhood of the target. */
  sunMatrix() {
    const [x, y, z] = this.look.towards_sun;
    const { right, up, back } = axesAt(Math.atan2(x, z), Math.asin(y));
    const across = 1 / (this.look.shadow_extent * this.distance);
    const directions = [scaled(right, across), scaled(up, across), scaled(back, -across / 8)];
    return matrixOf([...directions, [0, 0, 0]], this.target, [0, 0, 0, 1]);
  }
}
