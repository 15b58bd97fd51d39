// Opens the page's WebGL contexts, and replaces those that the browser takes away.

import { Renderer } from "./renderer.js";
import { SHADERS } from "./shaders.js";

const QUALITIES = {
  fine: { antialias: true, shadowSize: 2048 },
  rough: { antialias: false, shadowSize: 1024 },
};
const ROUGH_RETRY_DELAY = 2000; // ms; asking for a context at each frame would slow every frame

/**
 * A browser allows few contexts and a chapter has many players, each with its own copy of this
 * module, so the renderers are kept in a global. It raises "lost" when one loses its context.
 */
export const sharedRenderers = (globalThis[
  Symbol.for("physics-book renderers" + JSON.stringify(SHADERS))
] ??= new EventTarget());

/** The renderer of the best picture, or null if the browser gives no context at the moment. */
export function fineRenderer() {
  return workingRenderer("fine");
}

/**
 * With no graphics card, smooth edges and fine shadows take nearly half of a frame's time. This
 * renderer leaves them out. It is null if it is not needed, or cannot be had at the moment.
 */
export function roughRenderer() {
  if (!sharedRenderers.fine?.isSoftware) return null;
  if (performance.now() < (sharedRenderers.nextRoughAttempt ?? 0)) return null;
  const renderer = workingRenderer("rough");
  if (!renderer) sharedRenderers.nextRoughAttempt = performance.now() + ROUGH_RETRY_DELAY;
  return renderer;
}

function workingRenderer(quality) {
  const renderer = sharedRenderers[quality];
  if (!renderer || renderer.isLost) sharedRenderers[quality] = openRenderer(QUALITIES[quality]);
  return sharedRenderers[quality];
}

/** It uses a new canvas, since a browser does not promise to restore a context that was lost. */
function openRenderer({ antialias, shadowSize }) {
  const canvas = document.createElement("canvas");
  const gl = canvas.getContext("webgl2", { alpha: false, antialias });
  if (!gl) return null;
  let renderer;
  try {
    renderer = new Renderer(gl, shadowSize);
  } catch (error) {
    if (!gl.isContextLost()) throw error;
  }
  if (gl.isContextLost()) return null;
  const announceLoss = () => sharedRenderers.dispatchEvent(new Event("lost"));
  canvas.addEventListener("webglcontextlost", announceLoss);
  return renderer;
}
