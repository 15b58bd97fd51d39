// The only module that knows about Jupyter: it hands the widget's scenes to a player.

import { Player } from "./player.js";
import { unpack } from "./unpack.js";

const DEBOUNCE_DELAY = 100; // ms without scrubbing, after which the kernel is told the moment

export default {
  render({ model, el }) {
    const player = new Player(el, model.get("alt"));
    // Disables JupyterLab's shortcuts, so that the player receives its keys.
    player.stage.dataset.lmSuppressShortcuts = "true";
    const sendToKernel = (name, value) => {
      model.set(name, value);
      model.save_changes();
    };
    player.onOverlay = () => sendToKernel("with_overlays", true);
    let debounceTimer;
    if (model.get("progressive")) {
      player.onPauseChange = () => {
        clearTimeout(debounceTimer);
        debounceTimer = setTimeout(
          () => sendToKernel("paused_at", player.pausedByReader ? player.time : null),
          DEBOUNCE_DELAY,
        );
      };
      player.onPauseChange();
    }
    let shownRun = null;
    const load = () => {
      const [bytes, run] = [model.get("scene"), model.get("runs")];
      if (!bytes?.byteLength) return;
      const scene = unpack(bytes);
      if (!player.canOpen(scene)) return; // The rest of the run will arrive later.
      player.load(scene, { isNew: run !== shownRun });
      shownRun = run;
    };
    model.on("change:scene", load);
    load();
    return () => {
      model.off("change:scene", load);
      clearTimeout(debounceTimer);
      player.dispose();
    };
  },
};
