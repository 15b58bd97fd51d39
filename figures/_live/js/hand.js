// The reader's hand: which body it holds and where it is, by pointer or by keys.

import { along } from "../../_viewer/js/camera.js";
import { isScrolling } from "../../_viewer/js/gestures.js";
import { isActive, rowOf } from "../../_viewer/js/unpack.js";
import { pick, rayThrough } from "./picking.js";

const MOVE_PER_KEY = 0.015; // of the camera's distance

export const HAND_HELP =
  "Drag a body to pull or throw it. Keys: n and p choose the next and the previous body, " +
  "g grabs or releases it, and the arrows, Page Up and Page Down then move it.";

export class Hand {
  constructor(view) {
    this.view = view;
    this.target = null; // Where it is in the world, while it is closed
    this.grab = null; // What it has closed on, until that is reported
    this.chosen = null; // The body that the keys have chosen
    // These come before the camera's listeners, and keep from them what the hand uses.
    const listen = (type, handle) => {
      const listener = (event) => {
        if (!view.scene || !view.stage.contains(event.target) || !handle(event)) return;
        event.stopPropagation();
        if (type === "keydown") event.preventDefault();
        view.requestDraw();
      };
      view.root.addEventListener(type, listener, { capture: true });
    };
    listen("pointerdown", (event) => this.onPress(event));
    listen("pointermove", (event) => this.onMove(event));
    listen("lostpointercapture", (event) => event.pointerId === this.pointer && this.release());
    listen("keydown", (event) => this.onKey(event));
    view.stage.addEventListener("blur", () => {
      this.chosen = null;
      if (this.isClosed) this.release();
      view.requestDraw();
    });
  }

  get isClosed() {
    return this.target !== null;
  }

  get pane() {
    return this.view.scene.panes[0];
  }

  rayOf(event) {
    return rayThrough(event, this.view.stage, this.view.camera);
  }

  close(body, grip, target) {
    [this.grab, this.target] = [{ body, grip }, target];
    this.view.play();
  }

  release() {
    [this.grab, this.target, this.pointer] = [null, null, null];
    return true;
  }

  onPress(event) {
    if (this.pointer != null) return true; // A second finger
    if (event.button !== 0 || event.shiftKey || isScrolling(event, this.view.stage)) return false;
    if (!event.isPrimary || this.view.sought !== null || this.view.frame.problem) return false;
    const ray = this.rayOf(event);
    const hit = pick(this.pane, ray);
    if (!hit) return false;
    this.view.stage.setPointerCapture(event.pointerId);
    [this.pointer, this.depth, this.chosen] = [event.pointerId, hit.depth, null];
    this.close(hit.body, hit.grip, along(ray.origin, ray.direction, hit.depth));
    return true;
  }

  /** The hand stays as far from the camera as the point that it grabbed. */
  onMove(event) {
    if (event.pointerId === this.pointer) {
      const { origin, direction } = this.rayOf(event);
      this.target = along(origin, direction, this.depth);
      return true;
    }
    if (!event.buttons) {
      const isOnBody = pick(this.pane, this.rayOf(event)) !== null;
      this.view.stage.classList.toggle("figures-on-body", isOnBody);
    }
    return false;
  }

  onKey({ key, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return false;
    if (this.isClosed) return key === "g" || key === "Escape" ? this.release() : this.moveBy(key);
    if (this.view.keys.has(key)) return false;
    if (key === "n" || key === "p") return this.choose(key === "n" ? 1 : -1);
    if (key !== "g") return false;
    if (!this.bodies.includes(this.chosen)) return this.choose(1);
    this.close(this.chosen, [0, 0, 0], rowOf(this.pane.positions, this.chosen, 3));
    return true;
  }

  get bodies() {
    return this.pane.dynamicBodies.filter((body) => isActive(this.pane, 0, body));
  }

  choose(offset) {
    const place = this.bodies.indexOf(this.chosen);
    const next = place < 0 ? Math.min(offset, 0) : (place + offset) % this.bodies.length;
    this.chosen = this.bodies.at(next) ?? null;
    if (this.chosen !== null) {
      const name = this.pane.names[this.chosen] ?? `body ${this.chosen}`;
      this.view.status.announce(`Chosen: ${name}. Press g to grab it, and the arrows to move it.`);
    }
    return true;
  }

  moveBy(key) {
    const { azimuth, distance, axes } = this.view.camera;
    const [up, near] = [
      [0, 1, 0],
      [Math.sin(azimuth), 0, Math.cos(azimuth)],
    ];
    const moves = {
      ArrowRight: [axes.right, 1],
      ArrowLeft: [axes.right, -1],
      ArrowUp: [up, 1],
      ArrowDown: [up, -1],
      PageDown: [near, 1],
      PageUp: [near, -1],
    };
    if (!moves[key]) return false;
    const [direction, sign] = moves[key];
    this.target = along(this.target, direction, sign * MOVE_PER_KEY * distance);
    return true;
  }

  report() {
    const { grab, target } = this;
    this.grab = null;
    return { grab, target };
  }

  /** The points to draw: from the grip to the hand, or else the chosen body. */
  tether(grip) {
    if (this.isClosed) return grip ? [grip, this.target] : [this.target];
    return this.bodies.includes(this.chosen) ? [rowOf(this.pane.positions, this.chosen, 3)] : [];
  }
}
