// The keys that the reader's program listens to. Each also has a button, for a finger.

import { element } from "../../_viewer/js/controls.js";

const nameOfKey = (key) => (key === " " ? "Space" : key.length === 1 ? key.toLowerCase() : key);

export class HeldKeys {
  constructor(view, labels) {
    this.view = view;
    this.names = labels.map(([name]) => name);
    this.held = new Set();
    this.pressed = new Set(); // since the last report, so that a short press is not missed
    this.buttons = labels.map(([name, text]) => this.button(name, text));

    const onKeyDown = (event) => {
      if (event.target !== view.stage || event.defaultPrevented || !this.has(event.key)) return;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation();
      this.press(nameOfKey(event.key));
    };
    view.root.addEventListener("keydown", onKeyDown, { capture: true });
    view.stage.addEventListener("keyup", (event) => this.held.delete(nameOfKey(event.key)));
    // The release of a key goes to whatever has the focus by then.
    view.stage.addEventListener("blur", () => this.held.clear());
  }

  has(key) {
    return this.names.includes(nameOfKey(key));
  }

  press(name) {
    if (!this.held.has(name)) this.pressed.add(name);
    this.held.add(name);
  }

  button(name, text) {
    // Not a stop for the Tab key: a keyboard has the key itself.
    const button = element("button", { className: "figures-key", tabIndex: -1 }, text);
    button.onpointerdown = (event) => {
      button.setPointerCapture(event.pointerId);
      this.press(name);
    };
    button.onlostpointercapture = () => this.held.delete(name);
    button.onmousedown = (event) => {
      event.preventDefault();
      event.stopPropagation();
      this.view.stage.focus({ preventScroll: true });
    };
    button.oncontextmenu = (event) => event.preventDefault();
    return button;
  }

  report() {
    const report = { held_keys: [...this.held], pressed_keys: [...this.pressed] };
    this.pressed.clear();
    return report;
  }
}
