// Mouse, touch and keyboard on the picture.

const ANGLE_PER_PIXEL = 0.007; // radians
const ANGLE_PER_KEY = 0.1;
const ZOOM_PER_KEY = 1.15;

export const GESTURE_HELP =
  "Drag to orbit, shift-drag to pan, click then scroll to zoom, double-click to reset. " +
  "Keys: space plays, comma and full stop step, arrows orbit, + and - zoom, 0 resets.";

/** Until the picture is tapped, and so has the focus, a finger on it scrolls the page. */
export const isScrolling = (event, stage) =>
  event.pointerType === "touch" && !stage.matches(":focus");

/** Let gestures on `stage` drive `player` and its camera. */
export function listenForGestures(stage, player) {
  const moveCamera = (move) => {
    if (player.camera) move(player.camera);
    player.requestDraw();
  };
  listenForPointers(stage, moveCamera);
  listenForKeys(stage, moveCamera, player);
  stage.addEventListener("dblclick", () => moveCamera((camera) => camera.reset()));
  const onWheel = (event) => {
    // Until the picture is clicked the wheel scrolls the page. A trackpad's pinch sets ctrlKey.
    if (!stage.matches(":focus") && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaMode === event.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
    moveCamera((camera) => camera.zoom(Math.exp(pixels / 800)));
  };
  stage.addEventListener("wheel", onWheel, { passive: false });
}

function listenForPointers(stage, moveCamera) {
  const pointers = new Map();
  const apart = (a, b) => Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY));
  stage.addEventListener("pointerdown", (event) => {
    if (event.button === 2) return; // the context menu would swallow the release
    if (isScrolling(event, stage)) return;
    stage.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  });
  // Or a notebook takes the focus for its cell, and takes a shift-drag as selecting cells.
  stage.addEventListener("mousedown", (event) => {
    event.preventDefault();
    event.stopPropagation();
    stage.focus({ preventScroll: true });
  });
  stage.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  stage.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    const height = stage.clientHeight * pointers.size;
    moveCamera((camera) => {
      if (other) camera.zoom(apart(last, other) / apart(event, other));
      if (other || event.shiftKey || event.buttons === 4) camera.pan(dx / height, -dy / height);
      else camera.orbit(-dx * ANGLE_PER_PIXEL, dy * ANGLE_PER_PIXEL);
    });
  });
}

function listenForKeys(stage, moveCamera, player) {
  const actions = {
    " ": () => player.toggle(),
    ",": () => player.step(-1),
    ".": () => player.step(1),
    ArrowLeft: (camera) => camera.orbit(ANGLE_PER_KEY, 0),
    ArrowRight: (camera) => camera.orbit(-ANGLE_PER_KEY, 0),
    ArrowUp: (camera) => camera.orbit(0, -ANGLE_PER_KEY),
    ArrowDown: (camera) => camera.orbit(0, ANGLE_PER_KEY),
    "+": (camera) => camera.zoom(1 / ZOOM_PER_KEY),
    "=": (camera) => camera.zoom(1 / ZOOM_PER_KEY),
    "-": (camera) => camera.zoom(ZOOM_PER_KEY),
    0: (camera) => camera.reset(),
  };
  stage.addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    moveCamera(actions[event.key]);
  });
}
