// The only module that knows about Jupyter: it hands the widget's scenes to a player.

import { Player } from "./player.js";
import { unpack } from "./unpack.js";

export default {
  render({ model, el }) {
    const player = new Player(el, model.get("alt"));
    // Keeps JupyterLab's shortcuts off the keys that the player uses.
    player.stage.dataset.lmSuppressShortcuts = "true";
    player.onOverlay = () => {
      model.set("overlaid", true);
      model.save_changes();
    };
    let shownRun = null;
    const load = () => {
      const [bytes, run] = [model.get("scene"), model.get("runs")];
      if (bytes?.byteLength) player.load(unpack(bytes), { rewind: run !== shownRun });
      shownRun = run;
    };
    model.on("change:scene", load);
    load();
    return () => {
      model.off("change:scene", load);
      player.dispose();
    };
  },
};
