// Which body is under the pointer, and which bodies are outside the picture.

import { activeBodies } from "../../_viewer/js/batches.js";
import { along, dot } from "../../_viewer/js/camera.js";
import { conjugate, rotated } from "../../_viewer/js/joints.js";
import { isActive, rowOf } from "../../_viewer/js/unpack.js";

const NUMBERS_PER_VERTEX = 10;

const minus = (a, b) => along(a, b, -1);
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];

/** The ray from the eye through a pointer event. Its direction has a depth of 1. */
export function rayThrough({ clientX, clientY }, stage, camera) {
  const { left, top, width, height } = stage.getBoundingClientRect();
  const perPixel = (2 * Math.tan(camera.look.field_of_view / 2)) / height;
  const { right, up, back } = camera.axes;
  const sideways = along(minus([0, 0, 0], back), right, (clientX - left - width / 2) * perPixel);
  const direction = along(sideways, up, (top + height / 2 - clientY) * perPixel);
  return { origin: camera.eye, direction };
}

/**
 * The dynamic body that the ray meets first, with the point in its own frame, or null. Other
 * bodies stop the ray, unless they are planes or can be seen through.
 */
export function pick(pane, ray) {
  let nearest = { depth: Infinity };
  for (const group of pane.groups.filter((each) => !each.infinite)) {
    for (const { body, position, orientation, scale, opacity } of activeBodies(pane, group, 0)) {
      const isDynamic = pane.dynamicBodies.includes(body);
      if (!isDynamic && opacity < 1) continue;
      const inBody = (vector) => rotated(conjugate(orientation), vector);
      const [origin, direction] = [inBody(minus(ray.origin, position)), inBody(ray.direction)];
      const unscaled = (vector) => vector.map((value, axis) => value / scale[axis]);
      const depth = depthOfMesh(group.mesh, unscaled(origin), unscaled(direction));
      if (depth < nearest.depth) {
        nearest = { depth, body, isDynamic, grip: along(origin, direction, depth) };
      }
    }
  }
  return nearest.isDynamic ? nearest : null;
}

function depthOfMesh({ vertices, indices, extent }, origin, direction) {
  const closest = along(origin, direction, -dot(origin, direction) / dot(direction, direction));
  if (Math.hypot(...closest) > extent.radius) return Infinity;
  const corner = (i) => rowOf(vertices, indices[i], NUMBERS_PER_VERTEX).slice(0, 3);
  let depth = Infinity;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [i, i + 1, i + 2].map((index) => minus(corner(index), origin));
    // The ray enters the front of a triangle if it passes on the inner side of all three edges.
    const sides = [cross(a, b), cross(b, c), cross(c, a)].map((edge) => dot(edge, direction));
    if (sides.some((side) => side > 0)) continue;
    const normal = cross(minus(b, a), minus(c, a));
    const hit = dot(a, normal) / dot(direction, normal);
    if (hit > 0 && hit < depth) depth = hit;
  }
  return depth;
}

/** The dynamic bodies whose origins are not in the picture. */
export function bodiesOutside({ panes: [pane], aspect }, camera) {
  const { eye, axes } = camera;
  const slope = Math.tan(camera.look.field_of_view / 2);
  return pane.dynamicBodies.filter((body) => {
    const offset = minus(rowOf(pane.positions, body, 3), eye);
    const reach = -dot(offset, axes.back) * slope;
    const [x, y] = [dot(offset, axes.right), dot(offset, axes.up)].map(Math.abs);
    return isActive(pane, 0, body) && (x > aspect * reach || y > reach);
  });
}
