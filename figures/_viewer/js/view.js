// A 3D picture with its camera and controls. A subclass says which moment it shows, and when.

import { Camera } from "./camera.js";
import { fineRenderer, roughRenderer, sharedRenderers } from "./contexts.js";
import { Controls, element } from "./controls.js";
import { GESTURE_HELP, listenForGestures } from "./gestures.js";
import { drawOverlays } from "./overlays.js";
import { Tracker } from "./tracking.js";

const REFINE_DELAY = 200; // ms without a change, before a rough picture is redrawn finely
// The ms before each new attempt to draw. The last delay repeats, and the reader is then told why.
const RETRY_DELAYS = [100, 300, 600, 1000, 3000];
const NO_WEBGL =
  "The 3D picture needs WebGL2, which is not available in this browser. Switch on graphics " +
  "acceleration in the browser's settings and restart it, or use another browser. " +
  "In a notebook, figures.still(run) draws a picture without WebGL2.";

/** A subclass has `moments`, `moment`, `frameOf`, `tick`, `toggle`, `seek` and `step`. */
export class View {
  constructor(host, alt) {
    this.scene = null;
    this.speed = 1;
    this.playing = false;
    this.visible = false;
    this.failedDraws = 0; // since the last one that worked
    this.retry = null; // The timer of the next attempt, while the player waits for WebGL
    this.onOverlay = () => {}; // For a host whose scenes come without the overlays' arrays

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

  /** The camera, overlays and speed stay as the reader left them. */
  setScene(scene) {
    if (!this.scene) {
      this.camera = new Camera(scene.camera, scene.look);
      this.tracker = new Tracker(scene);
      this.overlays = new Set(scene.overlays);
    }
    this.camera.home = scene.camera;
    this.scene = scene;
    this.layOutPanes();
    this.root.hidden = false;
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

  get canDraw() {
    return this.visible && !this.retry;
  }

  track(choice) {
    this.tracker.choice = choice;
    this.requestDraw();
  }

  moveCameraWithBodies() {
    this.tracker.move(this);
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

  draw() {
    this.drawnMoment = this.moment;
    this.moveCameraWithBodies();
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
      const frame = this.frameOf(pane);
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
