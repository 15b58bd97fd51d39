// The buttons, scrubber and checkboxes under the picture.

import { OVERLAY_COLOURS } from "./overlays.js";

const SPEEDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 4];
const ICONS = {
  Play: "M4 2l10 6-10 6z",
  Pause: "M3 2h4v12H3zM9 2h4v12H9z",
  "Step back": "M3 3h2v10H3zM13 3v10L6 8z",
  "Step forward": "M11 3h2v10h-2zM3 3v10l7-5z",
};

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function labelled(node, label) {
  node.title = label;
  node.setAttribute("aria-label", label);
  return node;
}

function setIcon(button, name) {
  if (button.title === name) return button;
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  return labelled(button, name);
}

const hint = () => (matchMedia("(pointer: coarse)").matches ? "tap, then drag" : "drag to orbit");

export class Controls {
  constructor(player) {
    const button = (name, onclick) => setIcon(element("button", { onclick }), name);
    this.playButton = button("Play", () => player.toggle());
    this.scrubber = labelled(element("input", { type: "range", min: 0, step: 1 }), "Time");
    this.scrubber.oninput = () => player.seek(this.scrubber.valueAsNumber);
    this.clock = element("span", { className: "figures-clock" });
    const speeds = SPEEDS.map((speed) => new Option(`${speed}×`, speed, false, speed === 1));
    const speed = labelled(element("select", {}, ...speeds), "Speed");
    speed.onchange = () => (player.speed = Number(speed.value));

    this.checkboxes = new Map();
    const overlays = Object.keys(OVERLAY_COLOURS).map((name) => {
      const checkbox = element("input", { type: "checkbox" });
      checkbox.onchange = () => player.showOverlay(name, checkbox.checked);
      this.checkboxes.set(name, checkbox);
      return element("label", {}, checkbox, name);
    });
    const reset = element("button", { onclick: () => player.resetView() }, "Reset view");
    this.tracking = labelled(element("select"), "Camera");
    this.tracking.onchange = () => player.track(this.tracking.value);
    this.hint = element("span", { className: "figures-hint" }, hint());
    this.hint.title = player.stage.getAttribute("aria-description");

    const back = button("Step back", () => player.step(-1));
    const forward = button("Step forward", () => player.step(1));
    const row = (...children) => element("div", { className: "figures-row" }, ...children);
    this.rows = [
      row(back, this.playButton, forward, this.scrubber, this.clock, speed),
      row(...overlays, this.hint, this.tracking, reset),
    ];
  }

  /** Bring the controls up to date with the player. */
  update({ playing, moments, moment, overlays, camera, tracker, scene }) {
    setIcon(this.playButton, playing ? "Pause" : "Play");
    this.scrubber.max = moments.length - 1;
    this.scrubber.value = moment;
    this.clock.textContent = `${(scene.clockStart + moments[moment]).toFixed(3)} s`;
    this.scrubber.setAttribute("aria-valuetext", this.clock.textContent);
    for (const [name, checkbox] of this.checkboxes) {
      checkbox.checked = overlays.has(name);
      checkbox.style.accentColor = camera.look[OVERLAY_COLOURS[name]];
    }
    this.checkboxes.get("joints").parentNode.hidden = !scene.panes.some((pane) => pane.joints);
    this.listCameras(tracker.choices(scene), tracker.choice);
  }

  /** A list that is open would close if its options were replaced in every frame. */
  listCameras(choices, choice) {
    if (this.listed === JSON.stringify([choices, choice])) return;
    this.listed = JSON.stringify([choices, choice]);
    this.tracking.replaceChildren(...choices.map((each) => new Option(each)));
    this.tracking.value = choice;
  }
}
