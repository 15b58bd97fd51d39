import base64
import io
import sys
from unittest.mock import MagicMock

import numpy as np
import pytest
from IPython import display as ipython
from PIL import Image

import figures
from figures import Choice, Slider, Toggle
from physics import SimulationError, Sphere, World

WIDGET = "application/vnd.jupyter.widget-view+json"
X = np.linspace(0, 6, 50)


def wave(ax, k):
    ax.plot(X, np.sin(k * X), label=f"k = {k}")
    ax.fill_between(X, np.cos(k * X), alpha=0.3)
    ax.set(xlim=(0, 6), ylim=(-2, 2), xlabel="x (m)", title=f"wave {k}")
    ax.legend(loc="upper right")


def rescaling(ax, k):
    ax.plot(X, 10**k * X)


def relabelling(ax, k):
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel=f"case {k}")
    ax.set_xticks([0, 1], ["start", f"end {k}"])


def with_image(ax, k):
    ax.imshow(np.sin(k * np.outer(X, X)))


def with_colour_bar(ax, k):
    ax.figure.colorbar(ax.imshow(k * np.outer(X, X)))


def with_twin(ax, k):
    ax.twinx().plot(X, k * X)


def shown(panel):
    return np.asarray(Image.open(io.BytesIO(panel._views[0].value)), dtype=int)


def explore(draw, value=1):
    return figures.explore(draw, Slider("k", 1, 5, value=value, step=1), alt="A test plot.")


@pytest.mark.parametrize(
    "draw", [wave, rescaling, relabelling, with_image, with_colour_bar, with_twin]
)
def test_a_moved_plot_is_what_matplotlib_draws_from_scratch(draw):
    panel = explore(draw)
    before = shown(panel)
    for k in (2, 4):
        panel._inputs["k"].value = k
    figure, ax = figures.subplots()
    draw(ax, 4)
    figure.canvas.draw()
    expected = np.asarray(figure.canvas.buffer_rgba())[..., :3]

    def share_that_differs(picture):
        return (np.abs(picture - expected).max(axis=2) > 60).mean()

    # Data is painted over the spines instead of under them, so a few pixels may differ.
    assert share_that_differs(shown(panel)) < share_that_differs(before) / 20


def test_fixed_axes_are_drawn_once(monkeypatch):
    panel = explore(wave)
    before = shown(panel)
    monkeypatch.setattr("matplotlib.axis.Axis.draw", lambda *_: pytest.fail("axes were redrawn"))
    panel._inputs["k"].value = 2
    assert (shown(panel) != before).any()


@pytest.mark.parametrize("error", [ValueError, SimulationError])
def test_a_failure_is_a_message_and_the_widget_lives_on(error):
    def draw(ax, k):
        wave(ax, k)
        if k == 2:
            raise error("k < 2, please")

    panel = explore(draw)
    first = shown(panel)
    panel._inputs["k"].value = 2
    assert "k &lt; 2, please" in panel._message.value
    assert panel._message.layout.display is None
    panel._inputs["k"].value = 1
    assert panel._message.layout.display == "none"
    assert (shown(panel) == first).all()


def test_a_bug_keeps_its_traceback():
    with pytest.raises(ZeroDivisionError):
        explore(lambda ax, k: k / 0)


def test_the_function_receives_each_controls_value():
    received = {}
    vector = np.array([1.0, 2.0])
    figures.explore(
        lambda ax, **values: received.update(values),
        Slider("share", 0, 1, value=0.25),
        Slider("count", 1, 9, value=3, step=1),
        Slider("mass", 0.01, 100, value=10, log=True),
        Choice("axis", {"none": None, "tilted": vector}, value="tilted"),
        Choice("rate", [30, 60], value=60, slider=True),
        Toggle("warm", value=True),
        alt="Nothing.",
    )
    assert received.pop("axis") is vector
    assert received == {"share": 0.25, "count": 3, "mass": 10, "rate": 60, "warm": True}
    assert isinstance(received["count"], int)


def test_a_widget_is_displayed_with_its_still_and_alt_text(monkeypatch):
    outputs = []
    monkeypatch.setattr(ipython, "display", lambda data, **more: outputs.append((data, more)))
    figures.explore(wave, Slider("k", 1, 5), alt="A wave.", caption="Look.")._ipython_display_()
    (data, more), (caption, _) = outputs
    assert WIDGET in data
    assert np.asarray(Image.open(io.BytesIO(base64.b64decode(data["image/png"])))).std() > 10
    assert more["metadata"]["image/png"]["alt"] == data["text/plain"] == "A wave."
    assert "Look." in caption["text/markdown"]


def fall():
    world = World()
    world.add(Sphere(radius=0.5))
    return world.record(seconds=0.1)


@pytest.mark.parametrize(
    "make",
    [
        lambda: figures.explore(wave, Slider("k", 1, 5), alt="A figure."),
        lambda: figures.play(fall(), alt="A figure."),
        lambda: figures.experiment(fall, alt="A figure."),
    ],
    ids=["explore", "play", "experiment"],
)
def test_the_mime_bundle_has_the_view_the_still_and_what_colab_needs(make, monkeypatch):
    colab = MagicMock()
    colab._widgets._installed_url = "manager.js"
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    data, metadata = make()._repr_mimebundle_(include=None, exclude=None)
    assert set(data) == {WIDGET, "image/png", "text/plain"}
    assert metadata["image/png"]["alt"] == data["text/plain"] == "A figure."
    assert metadata[WIDGET] == {"colab": {"custom_widget_manager": {"url": "manager.js"}}}


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Slider("time step", 0, 1), "name"),
        (lambda: Slider("k", 1, 1), "low"),
        (lambda: Slider("k", 0, float("nan")), "high"),
        (lambda: Slider("k", 0, 1, value=2), "value"),
        (lambda: Slider("k", 0, 1, step=0), "step"),
        (lambda: Slider("k", 0, 1, log=True), "low"),
        (lambda: Choice("k", []), "options"),
        (lambda: Choice("k", [1, 2], value=3), "value"),
        (lambda: figures.explore(wave, Toggle("k"), Toggle("k"), alt="A wave."), "name"),
        (lambda: figures.explore(wave, Toggle("k"), alt=" "), "alt"),
    ],
)
def test_bad_input_names_the_argument(make, named):
    with pytest.raises(ValueError, match=named):
        make()
