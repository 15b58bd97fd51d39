// Vectors are [x, y, z], and quaternions are [w, x, y, z].

export const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const add = (a, b) => a.map((part, i) => part + b[i]);
export const subtract = (a, b) => a.map((part, i) => part - b[i]);
export const scale = (a, factor) => a.map((part) => part * factor);
export const dot = (a, b) => a.reduce((sum, part, i) => sum + part * b[i], 0);
export const clamp = (x, low, high) => Math.min(Math.max(x, low ?? -Infinity), high ?? Infinity);

/** The distance in the picture, which ignores depth. */
export const distance2D = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function cross([ax, ay, az], [bx, by, bz]) {
  return [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
}

export function axisAngle(axis, angle) {
  return [Math.cos(angle / 2), ...scale(axis, Math.sin(angle / 2))];
}

export function multiply([w1, ...u1], [w2, ...u2]) {
  return [w1 * w2 - dot(u1, u2), ...add(add(scale(u2, w1), scale(u1, w2)), cross(u1, u2))];
}

export const conjugate = ([w, ...u]) => [w, ...scale(u, -1)];
export const rotate = (q, v) => multiply(multiply(q, [0, ...v]), conjugate(q)).slice(1);
