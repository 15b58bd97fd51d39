// The only module that knows about Jupyter. It shows a plain plot as an image, and any other
// figure as a diagram.

import { Diagram } from "./diagram.js";
import { unpack } from "./unpack.js";

export default {
  render({ model, el }) {
    const image = Object.assign(new Image(), { className: "widget-image" });
    image.alt = model.get("alt");
    image.style.cssText = "display: block; width: 100%; margin: 0";
    let diagram = null;

    // The model keeps one change in flight. Until the kernel has dealt with it, later changes
    // replace each other, so none go stale in a queue.
    const sendToKernel = (values) => {
      model.set("handle_values", values);
      model.save_changes();
    };
    const loadPicture = () => {
      URL.revokeObjectURL(image.src);
      if (!model.get("value")?.byteLength) return;
      const png = new Blob([model.get("value")], { type: "image/png" });
      if (diagram) return void diagram.showBackground(png);
      image.src = URL.createObjectURL(png);
      if (!image.parentNode) el.append(image); // With no picture, it would look broken.
    };
    const loadValues = () => diagram?.showValues(model.get("handle_values"));
    const loadScene = () => {
      const bytes = model.get("scene");
      if (!bytes?.byteLength) {
        diagram?.dispose();
        diagram = null;
        loadPicture();
      } else if (diagram) {
        diagram.showScene(unpack(bytes));
      } else {
        image.remove();
        diagram = new Diagram(el, model.get("alt"), sendToKernel);
        diagram.showScene(unpack(bytes));
        loadValues();
        loadPicture();
      }
    };

    const listeners = { value: loadPicture, scene: loadScene, handle_values: loadValues };
    for (const [name, load] of Object.entries(listeners)) model.on(`change:${name}`, load);
    loadScene();
    return () => {
      for (const [name, load] of Object.entries(listeners)) model.off(`change:${name}`, load);
      URL.revokeObjectURL(image.src);
      diagram?.dispose();
    };
  },
};
