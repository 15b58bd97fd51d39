// Contacts, normals, velocities, bounds and joints' limits. They are drawn flat on the finished
// picture, because nearly all lie inside or between bodies, where a depth test would hide them.

import { along } from "./camera.js";
import { placedSegments } from "./joints.js";
import { isActive, rowOf } from "./unpack.js";

export const OVERLAY_COLOURS = {
  contacts: "contact_colour",
  normals: "normal_colour",
  velocities: "velocity_colour",
  bounds: "bounds_colour",
  joints: "joint_limit_colour",
};

const vectorAt = (array, index) => rowOf(array, index, 3);

export class Pen {
  constructor(context, camera) {
    this.context = context;
    this.matrix = camera.matrix(context.canvas.width / context.canvas.height);
    this.unit = devicePixelRatio;
  }

  /** The point's place on the canvas, or null if it is behind the camera. */
  project([x, y, z]) {
    const m = this.matrix;
    const row = (i) => m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i];
    const { width, height } = this.context.canvas;
    const depth = row(3);
    if (!(depth > 0)) return null;
    return [((1 + row(0) / depth) * width) / 2, ((1 - row(1) / depth) * height) / 2];
  }

  line(from, to) {
    if (!from || !to) return;
    this.context.moveTo(...from);
    this.context.lineTo(...to);
  }

  arrow(point, direction, length) {
    const [tail, tip] = [this.project(point), this.project(along(point, direction, length))];
    if (!tail || !tip) return;
    const pixels = Math.hypot(tip[0] - tail[0], tip[1] - tail[1]);
    if (pixels < 2 * this.unit) return;
    this.line(tail, tip);
    const back = Math.atan2(tail[1] - tip[1], tail[0] - tip[0]);
    for (const angle of [back - 0.45, back + 0.45]) {
      const barb = Math.min(6 * this.unit, pixels / 2);
      this.line(tip, along(tip, [Math.cos(angle), Math.sin(angle)], barb));
    }
  }

  box(lower, upper) {
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
      this.project(lower.map((low, axis) => (bits & (1 << axis) ? upper[axis] : low))),
    );
    corners.forEach((corner, bits) => {
      for (const bit of [1, 2, 4]) if (!(bits & bit)) this.line(corner, corners[bits | bit]);
    });
  }

  dot(point, colour) {
    const centre = this.project(point);
    if (!centre) return;
    this.stroke("white", 1, () => {
      this.context.arc(...centre, 3 * this.unit, 0, 2 * Math.PI);
      this.context.fillStyle = colour;
      this.context.fill();
    });
  }

  /** With a pale border, so that they show on a body of any colour. */
  outlinedLines(segments, colour) {
    const lines = segments.map(({ start, end }) => [this.project(start), this.project(end)]);
    const trace = () => lines.forEach((ends) => this.line(...ends));
    this.stroke("#ffffff99", 3.4, trace);
    this.stroke(colour, 1.8, trace);
  }

  stroke(colour, width, trace) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width * this.unit });
    this.context.beginPath();
    trace();
    this.context.stroke();
  }
}

/** Draw the overlays named in the set `shown` on a 2D context. */
export function drawOverlays(context, pane, frame, camera, shown) {
  const pen = new Pen(context, camera);
  const look = camera.look;
  const bodies = pane.finiteBodies
    .filter((body) => isActive(pane, frame, body))
    .map((body) => frame * pane.bodyCount + body);
  const [first, last] = pane.contactStarts.subarray(frame, frame + 2);
  const contacts = Array.from({ length: last - first }, (_, i) => first + i);

  if (shown.has("bounds")) {
    pen.stroke(look.bounds_colour, 0.6, () => {
      for (const i of bodies)
        pen.box(vectorAt(pane.bounds, 2 * i), vectorAt(pane.bounds, 2 * i + 1));
    });
  }
  if (shown.has("joints") && pane.jointDiagram) {
    const { lines, extras } = pane.jointDiagram;
    for (const { colour, segments } of lines) {
      pen.outlinedLines(placedSegments(pane, extras, segments, frame), colour);
    }
  }
  if (shown.has("velocities")) {
    pen.stroke(look.velocity_colour, 1.6, () => {
      for (const i of bodies) {
        pen.arrow(vectorAt(pane.positions, i), vectorAt(pane.velocities, i), look.velocity_time);
      }
    });
  }
  if (shown.has("normals")) {
    const length = look.normal_length * camera.distance;
    pen.stroke(look.normal_colour, 1.3, () => {
      for (const i of contacts) {
        pen.arrow(vectorAt(pane.contactPoints, i), vectorAt(pane.contactNormals, i), length);
      }
    });
  }
  if (shown.has("contacts")) {
    for (const i of contacts) pen.dot(vectorAt(pane.contactPoints, i), look.contact_colour);
  }
}
