"""The widget that shows a live plot. It has alt text, which the image of ipywidgets lacks."""

import anywidget
import traitlets


class PlotImage(anywidget.AnyWidget):
    _esm = """
    export default {
      render({ model, el }) {
        const image = Object.assign(new Image(), { className: "widget-image" });
        image.alt = model.get("alt");
        image.style.cssText = "display: block; width: 100%; margin: 0";
        const load = () => {
          URL.revokeObjectURL(image.src);
          if (!model.get("value")?.byteLength) return;
          image.src = URL.createObjectURL(new Blob([model.get("value")], { type: "image/png" }));
          if (!image.parentNode) el.append(image); // With no picture, it would look broken.
        };
        model.on("change:value", load);
        load();
        return () => {
          model.off("change:value", load);
          URL.revokeObjectURL(image.src);
        };
      },
    };
    """

    value = traitlets.Bytes().tag(sync=True)  # a PNG
    alt = traitlets.Unicode().tag(sync=True)
