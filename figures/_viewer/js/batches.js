// Sorts one frame's bodies and joints into batches, each a mesh and a row of numbers for each copy.

import { along, dot } from "./camera.js";
import { stretchedParts } from "./joints.js";
import { isActive, rowOf } from "./unpack.js";

const LOW_DETAIL_RADIUS = 28; // pixels; below this, the low-detail mesh looks the same

/**
 * Batches of the opaque planes, of the other opaque bodies, and of those of the latter that may
 * have sunk into a plane. `transparent` has the same three, from back to front, with one body and
 * its opacity in each batch. `shadows` are the batches that cast shadows, `casters` their bodies.
 */
export function batchesOf(pane, frame, camera, height) {
  const focal = height / 2 / Math.tan(camera.look.field_of_view / 2);
  const { eye, axes } = camera;
  const isSmall = ({ position, size }) =>
    size * focal < LOW_DETAIL_RADIUS * dot(along(eye, position, -1), axes.back);

  const [planes, bodies] = [[], []];
  for (const group of pane.groups) {
    const all = activeBodies(pane, group, frame).map((body) => placed(group.mesh, body));
    const small = new Set(group.lowDetailMesh ? all.filter(isSmall) : []);
    (group.infinite ? planes : bodies).push(
      { mesh: group.mesh, members: all.filter((body) => !small.has(body)) },
      { mesh: group.lowDetailMesh, members: [...small] },
    );
  }
  for (const group of pane.jointParts) {
    const members = stretchedParts(pane, group, frame).map((part) => placed(group.mesh, part));
    bodies.push({ mesh: group.mesh, members });
  }

  const isOpaque = (body) => body.opacity === 1;
  const castsShadow = (body) => body.opacity >= camera.look.shadow_opacity;
  const surfaces = planes.flatMap((batch) => batch.members).filter(isOpaque);
  const pixel = camera.distance / focal;
  const hasSunk = (body) => surfaces.some((plane) => depthIn(plane, body) > pixel / 2);
  const rowsOf = (batches, wanted) =>
    batches.map(({ mesh, members }) => ({
      mesh,
      rows: members.filter(wanted).map((body) => body.row),
    }));
  const backToFront = (batches, wanted = () => true) =>
    batches
      .flatMap(({ mesh, members }) =>
        members.filter((body) => !isOpaque(body) && wanted(body)).map((body) => ({ mesh, body })),
      )
      .sort((p, q) => dot(p.body.position, axes.back) - dot(q.body.position, axes.back))
      .map(({ mesh, body }) => ({ mesh, rows: [body.row], opacity: body.opacity }));
  return {
    planes: rowsOf(planes, isOpaque),
    bodies: rowsOf(bodies, isOpaque),
    sunk: rowsOf(bodies, (body) => isOpaque(body) && hasSunk(body)),
    transparent: {
      planes: backToFront(planes),
      bodies: backToFront(bodies),
      sunk: backToFront(bodies, hasSunk),
    },
    shadows: rowsOf(bodies, castsShadow),
    casters: bodies.flatMap((batch) => batch.members).filter(castsShadow),
  };
}

export function activeBodies(pane, group, frame) {
  return group.bodies.flatMap((body, i) => {
    if (!isActive(pane, frame, body)) return [];
    const at = frame * pane.bodyCount + body;
    return {
      body,
      position: rowOf(pane.positions, at, 3),
      orientation: rowOf(pane.orientations, at, 4),
      scale: rowOf(group.scales, i, 3),
      colour: rowOf(group.colours, i, 3),
      opacity: group.opacities[i],
    };
  });
}

function placed(mesh, { position, orientation, scale, colour, opacity }) {
  const row = [...position, ...orientation, ...scale, ...colour];
  const [axes, size] = [axesOf(orientation), Math.max(...scale)];
  return { position, axes, scale, size, opacity, extent: mesh.extent, row };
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
