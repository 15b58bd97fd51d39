// Undoes _compress.py.

/** The scene, for the player, in the file at this address. */
async function loadScene(address) {
  const { block, arrays } = await load(address);
  const bytes = await inflated(block);
  for (const array of arrays) decode(bytes, ...array);
  return unpack(bytes);
}

function decode(bytes, offset, length, step, stride, order) {
  const integers = new Int32Array(length);
  for (let i = 0; i < length; i++) {
    let zigzag = 0;
    for (let byte = 0; byte < 4; byte++) zigzag |= bytes[offset + byte * length + i] << (8 * byte);
    integers[i] = (zigzag >>> 1) ^ -(zigzag & 1);
  }
  for (let pass = 0; pass < order; pass++) {
    for (let i = stride; i < length; i++) integers[i] += integers[i - stride];
  }
  const values = new Float32Array(bytes.buffer, bytes.byteOffset + offset, length);
  for (let i = 0; i < length; i++) values[i] = integers[i] * step;
}
