// The player: give it an element, then scenes. It needs nothing from Jupyter.

import { Camera, clamp } from "./camera.js";
import { fineRenderer, roughRenderer, sharedRenderers } from "./contexts.js";
import { Controls, element } from "./controls.js";
import { GESTURE_HELP, listenForGestures } from "./gestures.js";
import { drawOverlays } from "./overlays.js";
import { frameAt, momentsOf, reaches } from "./timeline.js";

const MAX_TICK = 0.25; // seconds; after a stall the run resumes where it was
const REFINE_DELAY = 200; // ms without a change, before a rough picture is redrawn finely
// The ms before each new attempt to draw. The last delay repeats, and the reader is then told why.
const RETRY_DELAYS = [100, 300, 600, 1000, 3000];
const NO_WEBGL =
  "The 3D picture needs WebGL2, which is not available in this browser. Switch on graphics " +
  "acceleration in the browser's settings and restart it, or use another browser. " +
  "In a notebook, figures.still(run) draws a picture without WebGL2.";

export class Player {
  constructor(host, alt) {
    this.scene = null;
    this.time = 0;
    this.speed = 1;
    this.playing = false;
    // True once the reader has chosen a moment to study: a new run then opens at that moment.
    this.pausedByReader = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.visible = false;
    this.failedDraws = 0; // since the last one that worked
    this.retry = null; // The timer of the next attempt, while the player waits for WebGL
    this.onOverlay = () => {}; // For a host whose scenes come without the overlays' arrays
    this.onPauseChange = () => {}; // For a host that simulates up to the reader's moment first

    this.stage = element("div", { className: "figures-stage", tabIndex: 0 });
    this.stage.setAttribute("role", "img");
    this.stage.setAttribute("aria-label", alt);
    this.stage.setAttribute("aria-description", GESTURE_HELP);
    this.controls = new Controls(this);
    this.root = element("div", { className: "figures-player" }, this.stage, ...this.controls.rows);
    // It is outside the stage, since a screen reader does not read what is inside an image.
    this.notice = element("div", { className: "figures-notice" });
    this.notice.setAttribute("role", "status");
    this.root.append(this.notice);
    this.root.hidden = true;
    host.append(this.root);

    listenForGestures(this.stage, this);
    this.observers = [
      new ResizeObserver(() => this.requestDraw()),
      new IntersectionObserver((entries) => {
        this.visible = entries.at(-1).isIntersecting;
        this.requestDraw();
      }),
    ];
    for (const observer of this.observers) observer.observe(this.stage);

    // A browser reports a loss late, so the last picture may be empty. When the graphics driver
    // restarts, it also clears the panes' own canvases, whose event does not bubble.
    this.redraw = () => this.requestDraw();
    sharedRenderers.addEventListener("lost", this.redraw);
    this.stage.addEventListener("contextrestored", this.redraw, { capture: true });
  }

  canOpen(scene) {
    return !this.pausedByReader || reaches(scene, this.time);
  }

  /** Show a scene from `unpack`. The camera, overlays and speed stay as the reader left them. */
  load(scene, { isNew = true } = {}) {
    const looksTheSame = !isNew && this.isUnfinished && reaches(this.scene, this.time);
    if (!this.scene) {
      this.camera = new Camera(scene.camera, scene.look);
      this.overlays = new Set(scene.overlays);
      this.time = scene.time;
    }
    this.camera.home = scene.camera;
    this.scene = scene;
    this.moments = momentsOf(scene.panes);
    if (isNew && !this.pausedByReader) [this.time, this.playing, this.lastTick] = [0, true, null];
    this.layOutPanes();
    this.root.hidden = false;
    this.root.ariaBusy = this.isUnfinished;
    if (!looksTheSame) this.drawnMoment = null;
    // A reader is waiting, so start before the next tick is due. The controls come after, since
    // a change to them would make the drawing wait for a new layout of the page.
    if (this.visible && !this.retry && this.moment !== this.drawnMoment) this.draw();
    this.controls.update(this);
    this.requestTick();
  }

  layOutPanes() {
    const { panes, aspect } = this.scene;
    if (this.stage.children.length !== panes.length) {
      const pane = () => element("div", {}, element("canvas"), element("span"));
      this.stage.replaceChildren(...panes.map(pane));
    }
    [...this.stage.children].forEach((node, i) => {
      node.style.aspectRatio = aspect;
      const [caption, { label }] = [node.lastChild, panes[i]];
      if (caption.textContent !== label) caption.textContent = label;
    });
  }

  get moment() {
    return frameAt(this.moments, this.time);
  }

  get isUnfinished() {
    return this.scene.simulatedTo !== undefined;
  }

  /** The latest time that can be drawn. */
  get bufferedEnd() {
    return this.scene.simulatedTo ?? this.moments.at(-1);
  }

  toggle() {
    this.playing = !this.playing;
    this.pausedByReader = !this.playing;
    this.lastTick = null;
    if (this.playing && this.moment === this.moments.length - 1) this.time = 0;
    this.onPauseChange();
    this.requestDraw();
  }

  seek(moment) {
    this.time = this.moments[clamp(moment, 0, this.moments.length - 1)];
    [this.playing, this.pausedByReader] = [false, true];
    this.onPauseChange();
    this.requestDraw();
  }

  step(moments) {
    this.seek(this.moment + moments);
  }

  showOverlay(name, shown) {
    this.overlays[shown ? "add" : "delete"](name);
    this.onOverlay();
    this.requestDraw();
  }

  resetView() {
    this.camera.reset();
    this.requestDraw();
  }

  requestDraw() {
    this.drawnMoment = null;
    if (this.scene) this.controls.update(this);
    this.requestTick();
  }

  requestTick() {
    this.request ??= requestAnimationFrame((now) => this.tick(now));
  }

  /** A player that is paused or off the screen asks for no more ticks, and so costs nothing. */
  tick(now) {
    this.request = null;
    const elapsed = Math.min((now - (this.lastTick ?? now)) / 1000, MAX_TICK);
    const canDraw = this.scene && this.visible && !this.retry;
    this.lastTick = canDraw ? now : null;
    if (!canDraw) return;
    if (this.playing) {
      this.time = Math.min(this.time + elapsed * this.speed, this.bufferedEnd);
      this.playing = this.time < this.bufferedEnd || this.isUnfinished;
    }
    this.controls.update(this);
    if (this.moment !== this.drawnMoment) this.draw();
    if (this.playing && this.time < this.bufferedEnd) this.requestTick();
    else this.lastTick = null; // A wait for the rest of the run must not count as time played.
  }

  draw() {
    this.drawnMoment = this.moment;
    const fine = fineRenderer();
    const rough = roughRenderer();
    if (!this.paintOrRetry(rough ?? fine)) return;
    this.refineLater(Boolean(rough) && !this.playing);
    this.root.dispatchEvent(new Event("figures-draw"));
  }

  /** Whether it painted. If not, the clock stands still until a later attempt works. */
  paintOrRetry(renderer) {
    if (renderer) this.paint(renderer);
    const painted = Boolean(renderer) && !renderer.isLost;
    this.failedDraws = painted ? 0 : Math.min(this.failedDraws + 1, RETRY_DELAYS.length);
    const notice = this.failedDraws === RETRY_DELAYS.length ? NO_WEBGL : "";
    if (this.notice.textContent !== notice) this.notice.textContent = notice;
    if (painted) return true;
    this.refineLater(false);
    this.retry = setTimeout(() => {
      this.retry = null;
      this.requestDraw();
    }, RETRY_DELAYS[this.failedDraws - 1]);
    return false;
  }

  /** The attribute tells a screenshot tool that a better picture will follow. */
  refineLater(wanted) {
    clearTimeout(this.refinement);
    this.root.toggleAttribute("data-refining", wanted);
    if (!wanted) return;
    this.refinement = setTimeout(() => {
      this.refineLater(false);
      this.paintOrRetry(fineRenderer());
    }, REFINE_DELAY);
  }

  paint(renderer) {
    this.scene.panes.forEach((pane, i) => {
      const canvas = this.stage.children[i].firstChild;
      const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
      const height = Math.max(1, Math.round(width / this.scene.aspect));
      if (canvas.width !== width || canvas.height !== height) {
        Object.assign(canvas, { width, height });
      }
      const frame = frameAt(pane.times, Math.min(this.time, this.bufferedEnd));
      const context = canvas.getContext("2d");
      context.drawImage(renderer.draw(pane, frame, this.camera, width, height), 0, 0);
      if (pane.bounds) drawOverlays(context, pane, frame, this.camera, this.overlays);
    });
  }

  dispose() {
    cancelAnimationFrame(this.request);
    clearTimeout(this.refinement);
    clearTimeout(this.retry);
    sharedRenderers.removeEventListener("lost", this.redraw);
    for (const observer of this.observers) observer.disconnect();
    this.root.remove();
  }
}
