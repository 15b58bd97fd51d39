// The only module of a live view that knows about Jupyter: it carries requests and replies.

import { unpack } from "../../_viewer/js/unpack.js";
import { LiveView } from "./live.js";

export default {
  render({ model, el }) {
    // A widget may be shown in several places, and every one of them receives every reply.
    let id;
    const view = new LiveView(el, model.get("alt"), {
      keyLabels: model.get("key_labels"),
      hasEnergy: model.get("has_energy"),
      send: (request) => model.send({ id: (id = Math.random()), request }),
    });
    // Disables JupyterLab's shortcuts, so that the view receives its keys.
    view.stage.dataset.lmSuppressShortcuts = "true";
    const receive = (content, [bytes]) => content.id === id && view.receive(unpack(bytes));
    const refresh = () => view.ask();
    model.on("msg:custom", receive);
    model.on("change:changes", refresh);
    if (model.get("first_frame")?.byteLength) view.receive(unpack(model.get("first_frame")));
    return () => {
      model.off("msg:custom", receive);
      model.off("change:changes", refresh);
      view.dispose();
    };
  },
};
