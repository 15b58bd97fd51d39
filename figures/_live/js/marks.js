// The program's lines and labels, and the hand, drawn flat on the finished picture.

import { Pen } from "../../_viewer/js/overlays.js";
import { rowOf } from "../../_viewer/js/unpack.js";

const HAND_COLOUR = "#22272e";

export function drawMarks(context, camera, marks, tether) {
  const pen = new Pen(context, camera);
  context.save();
  for (const { points, colour, dashed } of marks?.lines ?? []) {
    context.setLineDash(dashed ? [5 * pen.unit, 4 * pen.unit] : []);
    const path = Array.from({ length: points.length / 3 }, (_, i) => rowOf(points, i, 3));
    pen.stroke(colour, 1.6, () => trace(context, path.map((point) => pen.project(point))));
  }
  context.setLineDash([]);
  for (const label of marks?.labels ?? []) write(pen, label);
  if (tether.length === 2) pen.outlinedLines([{ start: tether[0], end: tether[1] }], HAND_COLOUR);
  for (const point of tether) pen.dot(point, HAND_COLOUR);
  context.restore();
}

/** One path, or the dashes would start again at each point. A point behind the camera is null. */
function trace(context, places) {
  places.forEach((place, i) => place && context[places[i - 1] ? "lineTo" : "moveTo"](...place));
}

function write(pen, { text, at, colour }) {
  const place = pen.project(at);
  if (!place) return;
  Object.assign(pen.context, {
    font: `${13 * pen.unit}px system-ui, sans-serif`,
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
    lineWidth: 3 * pen.unit,
    strokeStyle: "white",
    fillStyle: colour,
  });
  pen.context.strokeText(text, ...place);
  pen.context.fillText(text, ...place);
}
