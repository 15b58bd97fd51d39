// Reads the block of bytes that packing.py writes.

const ARRAY_TYPES = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  uint8: Uint8Array,
  uint32: Uint32Array,
};

/** Row `index` of a table that is stored as one array, with `length` numbers in a row. */
export function rowOf(array, index, length) {
  return [...array.subarray(length * index, length * (index + 1))];
}

/** A pane in which every body is always active comes without the array. */
export function isActive(pane, frame, body) {
  return !pane.active || pane.active[frame * pane.bodyCount + body] === 1;
}

/** The scene held in `view`, a DataView or Uint8Array. Its arrays are flat. */
export function unpack(view) {
  // A message may put the block at any offset, and typed arrays need alignment.
  let bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  if (bytes.byteOffset % 8 !== 0) bytes = bytes.slice();
  const headerEnd = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const header = new TextDecoder().decode(bytes.subarray(4, headerEnd));
  const start = bytes.byteOffset + headerEnd;
  return JSON.parse(header, (_, value) =>
    value?.array
      ? new ARRAY_TYPES[value.array](bytes.buffer, start + value.offset, value.length)
      : value,
  );
}
