// The only module that knows about Jupyter: it hands the widget's scenes to a player.

import { Player } from "./player.js";
import { unpack } from "./unpack.js";

const SETTLING = 100; // ms without scrubbing, after which the kernel is told the moment

export default {
  render({ model, el }) {
    const player = new Player(el, model.get("alt"));
    // Keeps JupyterLab's shortcuts off the keys that the player uses.
    player.stage.dataset.lmSuppressShortcuts = "true";
    const tell = (name, value) => {
      model.set(name, value);
      model.save_changes();
    };
    player.onOverlay = () => tell("overlaid", true);
    let settling;
    if (model.get("opens_early")) {
      player.onHoldChange = () => {
        clearTimeout(settling);
        settling = setTimeout(() => tell("paused_at", player.held ? player.time : null), SETTLING);
      };
      player.onHoldChange();
    }
    let shownRun = null;
    const load = () => {
      const [bytes, run] = [model.get("scene"), model.get("runs")];
      if (!bytes?.byteLength) return;
      const scene = unpack(bytes);
      if (!player.canOpen(scene)) return; // The rest of the run is on its way.
      player.load(scene, { isNew: run !== shownRun });
      shownRun = run;
    };
    model.on("change:scene", load);
    load();
    return () => {
      model.off("change:scene", load);
      clearTimeout(settling);
      player.dispose();
    };
  },
};
