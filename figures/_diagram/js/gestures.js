// Mouse, touch and keyboard on a sketch and on a knob.

import { add, subtract } from "./vectors.js";

const ANGLE_PER_PIXEL = 0.007; // radians
const ANGLE_PER_KEY = 0.1;
const STEPS_WITH_SHIFT = 10;

export const ORBIT_HELP = "Drag to orbit, double-click to reset. Keys: arrows orbit, 0 resets.";

/** `moveCamera(move)` must call `move` with the camera of the sketch under `area`. */
export function listenForOrbits(area, moveCamera) {
  listenForDrags(area, (down) => {
    // Until the sketch is tapped, a swipe scrolls the page. diagram.css tells the browser so.
    if (down.pointerType === "touch" && !area.matches(":focus")) return null;
    let last = down;
    return (event) => {
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      last = event;
      moveCamera((camera) => camera.orbit(-dx * ANGLE_PER_PIXEL, dy * ANGLE_PER_PIXEL));
    };
  });
  const actions = {
    ArrowLeft: (camera) => camera.orbit(ANGLE_PER_KEY, 0),
    ArrowRight: (camera) => camera.orbit(-ANGLE_PER_KEY, 0),
    ArrowUp: (camera) => camera.orbit(0, -ANGLE_PER_KEY),
    ArrowDown: (camera) => camera.orbit(0, ANGLE_PER_KEY),
    0: (camera) => camera.reset(),
  };
  listenForKeys(area, ({ key }) => {
    if (actions[key]) moveCamera(actions[key]);
    return key in actions;
  });
  area.addEventListener("dblclick", () => moveCamera(actions[0]));
}

/** `knob()` is the knob as it is now, and `pointsPerPixel()` the scale of the picture. */
export function listenForMoves(element, { knob, pointsPerPixel, setValue }) {
  listenForDrags(element, (down) => {
    // All is measured from the start, since a message above the picture can shift it in a drag.
    const [held, factor] = [knob(), pointsPerPixel()];
    const placeOf = (event) => [event.clientX * factor, event.clientY * factor];
    const [offset, valueAt] = [subtract(held.place, placeOf(down)), held.startDrag()];
    return (event) => setValue(valueAt(add(placeOf(event), offset)));
  });
  listenForKeys(element, ({ key, shiftKey }) => {
    const count = shiftKey ? STEPS_WITH_SHIFT : 1;
    const value = key === "Home" ? knob().handle.start : knob().afterKey(key, count);
    if (value) setValue(value);
    return Boolean(value);
  });
  element.addEventListener("dblclick", () => knob().zero && setValue(knob().zero()));
}

/** `start(event)` returns the listener for the moves of that drag, or null to leave it alone. */
function listenForDrags(element, start) {
  let drag = null;
  element.addEventListener("pointerdown", (event) => {
    const onMove = event.button === 0 && !drag && start(event);
    if (!onMove) return;
    element.setPointerCapture(event.pointerId);
    drag = { pointerId: event.pointerId, onMove };
  });
  element.addEventListener("pointermove", (event) => {
    if (drag?.pointerId === event.pointerId) drag.onMove(event);
  });
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) {
    element.addEventListener(type, (event) => {
      if (drag?.pointerId === event.pointerId) drag = null;
    });
  }
  // Or a notebook takes the focus for its cell.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    event.stopPropagation();
    element.focus({ preventScroll: true, focusVisible: false });
  });
}

/** `act(event)` returns whether it used the key. */
function listenForKeys(element, act) {
  element.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrows for its cells
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !act(event)) return;
    event.preventDefault();
    event.stopPropagation();
  });
}
