// Sorts one frame's bodies into batches, each a mesh and a row of numbers for each body.

import { along, dot } from "./camera.js";

const LOW_DETAIL_RADIUS = 28; // pixels; below this, the low-detail mesh looks the same

/**
 * Batches of the planes, of the other bodies, and of those of the latter that may have sunk into a
 * plane. `casters` lists the bodies that cast shadows.
 */
export function batchesOf(pane, frame, camera, height) {
  const focal = height / 2 / Math.tan(camera.look.field_of_view / 2);
  const { eye, axes } = camera;
  const isSmall = ({ position, size }) =>
    size * focal < LOW_DETAIL_RADIUS * dot(along(eye, position, -1), axes.back);

  const [planes, bodies] = [[], []];
  for (const group of pane.groups) {
    const all = group.bodies.map((_, i) => placed(pane, frame, group, i));
    const small = new Set(group.lowDetailMesh ? all.filter(isSmall) : []);
    (group.infinite ? planes : bodies).push(
      { mesh: group.mesh, members: all.filter((body) => !small.has(body)) },
      { mesh: group.lowDetailMesh, members: [...small] },
    );
  }

  const surfaces = planes.flatMap((batch) => batch.members);
  const pixel = camera.distance / focal;
  const hasSunk = (body) => surfaces.some((plane) => depthIn(plane, body) > pixel / 2);
  const rowsOf = (batches, wanted = () => true) =>
    batches.map(({ mesh, members }) => ({
      mesh,
      rows: members.filter(wanted).map((body) => body.row),
    }));
  return {
    planes: rowsOf(planes),
    bodies: rowsOf(bodies),
    sunk: rowsOf(bodies, hasSunk),
    casters: bodies.flatMap((batch) => batch.members),
  };
}

function placed(pane, frame, group, i) {
  const at = frame * pane.bodyCount + group.bodies[i];
  const part = (array, index, length) => [...array.subarray(length * index, length * (index + 1))];
  const [position, orientation] = [part(pane.positions, at, 3), part(pane.orientations, at, 4)];
  const scale = part(group.scales, i, 3);
  const row = [...position, ...orientation, ...scale, ...part(group.colours, i, 3)];
  const [axes, size] = [axesOf(orientation), Math.max(...scale)];
  return { position, axes, scale, size, extent: group.mesh.extent, row };
}

/** The x, y and z axes of a body with this orientation. */
function axesOf([w, x, y, z]) {
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)],
    [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)],
    [2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)],
  ];
}

/** At least the largest direction · point over the body. It is exact for a box or a ball. */
export function maxProjection({ position, axes, scale, extent }, direction) {
  const local = axes.map((axis, i) => dot(axis, direction) * scale[i]);
  const corner = local.map((component, i) => (component > 0 ? extent.upper[i] : extent.lower[i]));
  const offset = Math.min(dot(corner, local), extent.radius * Math.sqrt(dot(local, local)));
  return dot(position, direction) + offset;
}

/** How far the body may lie inside the plane. */
function depthIn(plane, body) {
  const down = plane.axes[1].map((component) => -component);
  return maxProjection(body, down) - dot(plane.position, down);
}
