// Draws one frame of one run with WebGL2: a draw call for each mesh, however many bodies share it.

import { batchesOf, maxProjection } from "./batches.js";
import { clamp } from "./camera.js";
import { SHADERS } from "./shaders.js";

const VERTEX_LAYOUT = [3, 3, 1, 3]; // position, normal, marking, barycentric
const INSTANCE_LAYOUT = [3, 4, 3, 3]; // position, orientation, scale, colour
const total = (layout) => layout.reduce((a, b) => a + b);

/** By name, since Chromium's software renderer passes `failIfMajorPerformanceCaveat`. */
function isSoftware(gl) {
  const unmasked = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
  return /SwiftShader|llvmpipe|Basic Render/.test(gl.getParameter(unmasked ?? gl.RENDERER));
}

class Program {
  constructor(gl, { vertex, fragment }) {
    this.gl = gl;
    this.handle = gl.createProgram();
    const sources = [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ];
    let log = "";
    for (const [kind, source] of sources) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, `#version 300 es${source}`);
      gl.compileShader(shader);
      gl.attachShader(this.handle, shader);
      log += gl.getShaderInfoLog(shader);
    }
    gl.linkProgram(this.handle);
    if (!gl.getProgramParameter(this.handle, gl.LINK_STATUS)) {
      throw new Error(log + gl.getProgramInfoLog(this.handle));
    }
    this.locations = new Map();
  }

  /** Make this the current program and set its uniforms. Names that it lacks are ignored. */
  use(uniforms) {
    const gl = this.gl;
    gl.useProgram(this.handle);
    for (const [name, value] of Object.entries(uniforms)) {
      if (!this.locations.has(name)) {
        this.locations.set(name, gl.getUniformLocation(this.handle, name));
      }
      const location = this.locations.get(name);
      if (location === null) continue;
      if (value.length === 16) gl.uniformMatrix4fv(location, false, value);
      else if (value.length) gl[`uniform${value.length}fv`](location, value);
      else gl.uniform1f(location, value);
    }
  }
}

export class Renderer {
  constructor(gl, shadowSize) {
    this.gl = gl;
    this.shadowSize = shadowSize;
    this.isSoftware = isSoftware(gl);
    this.depthProgram = new Program(gl, SHADERS.depth);
    this.planeProgram = new Program(gl, SHADERS.plane);
    this.bodyProgram = new Program(gl, SHADERS.body);
    this.bodyBuffer = gl.createBuffer();
    this.meshBuffers = new WeakMap(); // a buffer is collected along with its scene
    this.shadowTarget = this.makeShadowTarget();
    gl.enable(gl.DEPTH_TEST);
    // A plane seen from behind is culled too, so a wall never hides the room.
    gl.enable(gl.CULL_FACE);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  get isLost() {
    return this.gl.isContextLost();
  }

  makeShadowTarget() {
    const gl = this.gl;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, this.shadowSize, this.shadowSize);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    const target = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
    gl.drawBuffers([gl.NONE]);
    return target;
  }

  /** Draw, and return the canvas that holds the picture until the next call. */
  draw(pane, frame, camera, width, height) {
    const gl = this.gl;
    if (gl.canvas.width !== width || gl.canvas.height !== height) {
      Object.assign(gl.canvas, { width, height });
    }
    const batches = batchesOf(pane, frame, camera, height);
    const { planes, bodies, sunk, transparent, shadows, casters } = batches;

    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.viewport(0, 0, this.shadowSize, this.shadowSize);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.drawBatches(shadows, this.depthProgram, { toClip: camera.sunMatrix() });

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, width, height);
    gl.clearColor(...camera.look.sky, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const light = {
      ...lighting(camera, width / height, this.shadowSize),
      ...shadowBounds(casters, camera.sunMatrix(), this.shadowSize),
    };
    this.drawBatches(planes, this.planeProgram, { ...light, opacity: 1 });
    // Only planes are in the depth buffer so far, so what lies deeper has sunk into one.
    this.setPass(gl.GREATER, { blended: true });
    this.drawBatches(sunk, this.bodyProgram, { ...light, opacity: camera.look.sunk_opacity });
    this.drawTransparent(transparent.sunk, this.bodyProgram, camera.look.sunk_opacity);
    this.setPass(gl.LESS, { blended: false });
    this.drawBatches(bodies, this.bodyProgram, { opacity: 1 });
    this.setPass(gl.LESS, { blended: true });
    this.drawTransparent(transparent.planes, this.planeProgram);
    this.drawTransparent(transparent.bodies, this.bodyProgram);
    this.setPass(gl.LESS, { blended: false });
    return gl.canvas;
  }

  drawBatches(batches, program, uniforms) {
    program.use(uniforms);
    for (const batch of batches) if (batch.rows.length) this.drawBatch(batch);
  }

  drawTransparent(batches, program, factor = 1) {
    for (const batch of batches) {
      this.drawBatches([batch], program, { opacity: factor * batch.opacity });
    }
  }

  /** What is blended writes no depth, so it hides nothing that is drawn later. */
  setPass(depthTest, { blended }) {
    const gl = this.gl;
    gl.depthFunc(depthTest);
    gl.depthMask(!blended);
    gl[blended ? "enable" : "disable"](gl.BLEND);
  }

  bindMeshArray(target, array) {
    const gl = this.gl;
    const isNew = !this.meshBuffers.has(array);
    if (isNew) this.meshBuffers.set(array, gl.createBuffer());
    gl.bindBuffer(target, this.meshBuffers.get(array));
    if (isNew) gl.bufferData(target, array, gl.STATIC_DRAW);
  }

  drawBatch({ mesh, rows }) {
    const gl = this.gl;
    this.bindMeshArray(gl.ELEMENT_ARRAY_BUFFER, mesh.indices);
    this.bindMeshArray(gl.ARRAY_BUFFER, mesh.vertices);
    this.describeBuffer(VERTEX_LAYOUT, 0, false);

    gl.bindBuffer(gl.ARRAY_BUFFER, this.bodyBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(rows.flat()), gl.STREAM_DRAW);
    this.describeBuffer(INSTANCE_LAYOUT, VERTEX_LAYOUT.length, true);

    gl.drawElementsInstanced(gl.TRIANGLES, mesh.indices.length, gl.UNSIGNED_INT, 0, rows.length);
  }

  describeBuffer(layout, firstLocation, perBody) {
    const gl = this.gl;
    let offset = 0;
    layout.forEach((size, i) => {
      gl.enableVertexAttribArray(firstLocation + i);
      gl.vertexAttribPointer(firstLocation + i, size, gl.FLOAT, false, 4 * total(layout), offset);
      gl.vertexAttribDivisor(firstLocation + i, perBody ? 1 : 0);
      offset += 4 * size;
    });
  }
}

/** The box in the shadow map, which is a unit cube, outside which no body casts a shadow. */
function shadowBounds(casters, toSun, shadowSize) {
  const blur = 2 / shadowSize;
  const ends = [0, 1].map((axis) => {
    const direction = [0, 4, 8].map((column) => toSun[column + axis]);
    const opposite = direction.map((component) => -component);
    let [low, high] = [Infinity, -Infinity];
    for (const body of casters) {
      low = Math.min(low, -maxProjection(body, opposite));
      high = Math.max(high, maxProjection(body, direction));
    }
    const onMap = (place) => (place + toSun[12 + axis] + 1) / 2;
    return [clamp(onMap(low) - blur, 0, 1), clamp(onMap(high) + blur, 0, 1)];
  });
  return { shadowLower: [ends[0][0], ends[1][0], 0], shadowUpper: [ends[0][1], ends[1][1], 1] };
}

function lighting(camera, aspect, shadowSize) {
  return {
    ...camera.look,
    toClip: camera.matrix(aspect),
    toSun: camera.sunMatrix(),
    target: camera.target,
    backward: camera.axes.back,
    range: camera.distance,
    gridSpacing: 10 ** Math.floor(Math.log10(camera.distance / 3.5)),
    shadowTexel: (2 * camera.look.shadow_extent * camera.distance) / shadowSize,
    lineWidth: 0.5 + 0.5 * devicePixelRatio,
  };
}
