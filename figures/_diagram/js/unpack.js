// Reads what packing.py writes.

export function unpack(bytes) {
  const headerEnd = 4 + bytes.getUint32(0, true);
  const header = new Uint8Array(bytes.buffer, bytes.byteOffset + 4, headerEnd - 4);
  const number = (index) => bytes.getFloat64(headerEnd + 8 * index, true);
  const points = ({ firstNumber, count }) =>
    Array.from({ length: count }, (_, i) => [0, 1, 2].map((j) => number(firstNumber + 3 * i + j)));
  const scene = JSON.parse(new TextDecoder().decode(header));
  for (const primitive of scene.panes.flatMap((pane) => pane.primitives)) {
    primitive.points = points(primitive.points);
    primitive.normals &&= points(primitive.normals);
    primitive.facing = primitive.facing.map(([normal, wanted]) => [points(normal)[0], wanted]);
  }
  return scene;
}
