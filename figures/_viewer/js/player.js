// The player: give it an element, then scenes. It needs nothing from Jupyter.

import { clamp } from "./camera.js";
import { frameAt, momentsOf, reaches } from "./timeline.js";
import { View } from "./view.js";

const MAX_TICK = 0.25; // seconds; after a stall the run resumes where it was
const HOLD_AT_END = 800; // ms, before a run that played by itself returns to the scene's time

export class Player extends View {
  constructor(host, alt) {
    super(host, alt);
    this.time = 0;
    // True once the reader has chosen a moment to study: a new run then opens at that moment.
    this.pausedByReader = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.playsByItself = false;
    this.onPauseChange = () => {}; // For a host that simulates up to the reader's moment first
  }

  canOpen(scene) {
    return !this.pausedByReader || reaches(scene, this.time);
  }

  /** Show a scene from `unpack`. */
  load(scene, { isNew = true } = {}) {
    const looksTheSame = !isNew && this.isUnfinished && reaches(this.scene, this.time);
    if (!this.scene) this.time = scene.time;
    this.setScene(scene);
    this.moments = momentsOf(scene.panes);
    if (isNew && !this.pausedByReader) {
      [this.time, this.playing, this.lastTick] = [0, true, null];
      this.setPlaysByItself(true);
    }
    this.root.ariaBusy = this.isUnfinished;
    if (!looksTheSame) this.drawnMoment = null;
    // A reader is waiting, so start before the next tick is due. The controls come after, since
    // a change to them would make the drawing wait for a new layout of the page.
    if (this.canDraw && this.moment !== this.drawnMoment) this.draw();
    this.controls.update(this);
    this.requestTick();
  }

  get moment() {
    return frameAt(this.moments, this.time);
  }

  frameOf(pane) {
    return frameAt(pane.times, Math.min(this.time, this.bufferedEnd));
  }

  get isUnfinished() {
    return this.scene.simulatedTo !== undefined;
  }

  /** The latest time that can be drawn. */
  get bufferedEnd() {
    return this.scene.simulatedTo ?? this.moments.at(-1);
  }

  toggle() {
    this.setPlaysByItself(false);
    this.playing = !this.playing;
    this.pausedByReader = !this.playing;
    this.lastTick = null;
    if (this.playing && this.moment === this.moments.length - 1) this.time = 0;
    this.onPauseChange();
    this.requestDraw();
  }

  seek(moment) {
    this.setPlaysByItself(false);
    this.time = this.moments[clamp(moment, 0, this.moments.length - 1)];
    [this.playing, this.pausedByReader] = [false, true];
    this.onPauseChange();
    this.requestDraw();
  }

  step(moments) {
    this.seek(this.moment + moments);
  }

  /** A player that is paused or off the screen asks for no more ticks, and so costs nothing. */
  tick(now) {
    this.request = null;
    const elapsed = Math.min((now - (this.lastTick ?? now)) / 1000, MAX_TICK);
    const canDraw = this.scene && this.canDraw;
    this.lastTick = canDraw ? now : null;
    if (!canDraw) return;
    if (this.playing) {
      this.time = Math.min(this.time + elapsed * this.speed, this.bufferedEnd);
      this.playing = this.time < this.bufferedEnd || this.isUnfinished;
      if (!this.playing) this.comeToRest();
    }
    this.controls.update(this);
    if (this.moment !== this.drawnMoment) this.draw();
    if (this.playing && this.time < this.bufferedEnd) this.requestTick();
    else this.lastTick = null; // A wait for the rest of the run must not count as time played.
  }

  /** The text round a figure speaks of the scene's time, so that is the picture that stays. */
  comeToRest() {
    if (!this.playsByItself) return;
    this.returning = setTimeout(() => {
      if (frameAt(this.moments, this.scene.time) === this.moment) return;
      this.time = this.scene.time;
      this.requestDraw();
    }, HOLD_AT_END);
  }

  setPlaysByItself(value) {
    this.playsByItself = value;
    clearTimeout(this.returning);
  }

  dispose() {
    clearTimeout(this.returning);
    super.dispose();
  }
}
