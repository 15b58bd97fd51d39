// Places the segments that the Python package `joints` makes, as its drawing.py does for a still.

import { along } from "./camera.js";
import { rowOf } from "./unpack.js";

const MIN_PART_LENGTH = 1e-3; // of its radius, since a normal is divided by the scale
const WORLD_TRANSFORM = { position: [0, 0, 0], orientation: [1, 0, 0, 0], scale: [1, 1, 1] };

function product([a, b, c, d], [w, x, y, z]) {
  return [
    a * w - b * x - c * y - d * z,
    a * x + b * w + c * z - d * y,
    a * y - b * z + c * w + d * x,
    a * z + b * y - c * x + d * w,
  ];
}

export const conjugate = ([w, x, y, z]) => [w, -x, -y, -z];
export const rotated = (q, vector) =>
  product(product(q, [0, ...vector]), conjugate(q)).slice(1);

/** The shortest rotation. Where there is no single one, it is half a turn about x. */
function fromYTo([x, y, z]) {
  const length = Math.hypot(x, y, z);
  if (length + y <= 1e-6 * length) return [0, 1, 0, 0];
  const norm = Math.hypot(length + y, z, x);
  return [(length + y) / norm, z / norm, 0, -x / norm];
}

function transformAt(pane, extras, frame, index) {
  if (index < 0) return WORLD_TRANSFORM;
  const isBody = index < pane.bodyCount;
  const source = isBody ? pane : extras;
  const at = isBody
    ? frame * pane.bodyCount + index
    : frame * extras.count + index - pane.bodyCount;
  return {
    position: rowOf(source.positions, at, 3),
    orientation: rowOf(source.orientations, at, 4),
    scale: isBody ? WORLD_TRANSFORM.scale : rowOf(extras.scales, at, 3),
  };
}

/** The segments of the joints that are active in this frame, with their ends in the world. */
export function placedSegments(pane, extras, segments, frame) {
  const { active, count } = pane.joints;
  const placed = [];
  segments.joints.forEach((joint, index) => {
    if (!active[frame * count + joint]) return;
    const [start, end] = [2 * index, 2 * index + 1].map((i) => {
      const transform = transformAt(pane, extras, frame, segments.transforms[i]);
      const { position, orientation, scale } = transform;
      const local = rowOf(segments.points, i, 3).map((value, axis) => value * scale[axis]);
      return { point: along(position, rotated(orientation, local), 1), orientation };
    });
    placed.push({ index, start: start.point, end: end.point, orientation: start.orientation });
  });
  return placed;
}

/** Where to draw each copy of the group's mesh, so that it reaches along its segment. */
export function stretchedParts(pane, group, frame) {
  const segments = placedSegments(pane, pane.joints.extras, group.segments, frame);
  return segments.map(({ index, start, end, orientation }) => {
    const [span, radius] = [along(end, start, -1), group.radii[index]];
    return {
      position: along(start, span, 0.5),
      orientation: product(orientation, fromYTo(rotated(conjugate(orientation), span))),
      scale: [radius, Math.max(Math.hypot(...span), MIN_PART_LENGTH * radius), radius],
      colour: rowOf(group.colours, index, 3),
      opacity: 1,
    };
  });
}
