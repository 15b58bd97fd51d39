"""In real JupyterLab, handles follow the mouse, the keys and a finger, and sketches orbit."""

import io
import json
import math

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import figures
from physics import Quat
from tests.browser.lab import KERNEL
from tests.figures.sample_sketch import draw_all

pytestmark = pytest.mark.slow

SETUP = """
import math
import figures
from figures.sketch import Sketch
from physics import Pose, Quat

calls = []
"""
PLOT = """
def plot(ax, tip):
    calls.append(tip)
    ax.plot(*tip, "s", color="red", markersize=20)
    ax.set(xlim=(0, 4), ylim=(0.01, 100), yscale="log")
    ax.plot([1, 3], [10, 0.1], "s", color="blue", markersize=8)

figures.explore(plot, figures.Handle("tip", value=(1, 0.5)), alt="A <b>red</b> square.")
"""
# The sketch marks the place to which the test drags a knob.
SKETCH = """
def draw(ax, **values):
    calls.append(values)
    sketch = Sketch(ax, reach=2, centre=(0.2, 0.1, 0))
    sketch.box((0.3, 0.3, 0.3), colour="grey")
    sketch.dots({target}, colour="blue", size=8)

figures.explore(draw, {handles}, alt="A box.")
"""
COUNT_MESSAGES = f"""() => {{
    window.sent = 0;
    {KERNEL}.anyMessage.connect((_, {{direction}}) => sent += direction === "send");
}}"""
BLUE, RED = (0, 0, 255), (255, 0, 0)


@pytest.fixture(autouse=True)
def _no_errors(lab):
    lab.errors.clear()
    yield
    assert lab.errors == []


def run(lab, *cells):
    lab.run([SETUP, *cells])
    lab.scroll_to(canvas(lab))
    lab.page.evaluate(COUNT_MESSAGES)


def canvas(lab):
    return lab.page.locator(".figures-diagram canvas").first


def knob(lab, name):
    return lab.page.get_by_role("slider", name=name, exact=True)


def pixels(lab):
    return np.asarray(Image.open(io.BytesIO(lab.picture(canvas(lab)))).convert("RGB"), dtype=int)


def places_of(lab, colour):
    """Where on the page each patch of this colour is, from top to bottom."""
    picture, box = pixels(lab), canvas(lab).bounding_box()
    patches, count = ndimage.label(np.abs(picture - colour).max(axis=2) < 40)
    middles = ndimage.center_of_mass(patches > 0, patches, range(1, count + 1))
    scale = box["width"] / picture.shape[1]
    return [(box["x"] + (x + 0.5) * scale, box["y"] + (y + 0.5) * scale) for y, x in middles]


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(lab, locator, to, steps=10):
    lab.page.mouse.move(*middle_of(locator))
    lab.page.mouse.down()
    lab.page.mouse.move(*to, steps=steps)
    lab.page.mouse.up()
    lab.wait_until_idle()


def in_kernel(lab, expression):
    lab.wait_until_idle()
    script = f"""async value => {{
        const request = {KERNEL}.requestExecute({{code: "", user_expressions: {{value}}}});
        return (await request.done).content.user_expressions.value.data["text/plain"];
    }}"""
    return json.loads(lab.page.evaluate(script, f"__import__('json').dumps({expression})")[1:-1])


def test_a_handle_follows_the_mouse_on_ordinary_axes(lab):
    run(lab, PLOT)
    assert lab.page.get_by_role("img", name="A <b>red</b> square.").count() == 1
    assert places_of(lab, RED) == [pytest.approx(middle_of(knob(lab, "tip")), abs=1.5)]
    _, target = places_of(lab, BLUE)
    drag(lab, knob(lab, "tip"), target)
    assert in_kernel(lab, "calls[-1]") == pytest.approx([3, 0.1], rel=0.04)
    assert middle_of(knob(lab, "tip")) == pytest.approx(target, abs=1)
    assert places_of(lab, RED) == [pytest.approx(target, abs=1.5)]

    drag(lab, knob(lab, "tip"), (1270, 5))
    assert in_kernel(lab, "calls[-1]") == pytest.approx([4, 100], rel=1e-4)
    lab.page.get_by_role("button", name="Reset", exact=True).click()
    assert in_kernel(lab, "calls[-1]") == [1, 0.5]


def test_one_move_at_most_is_in_flight_and_the_last_is_not_lost(lab, tmp_path):
    gate = tmp_path / "open"
    gate.touch()
    wait = f"while not __import__('os').path.exists({str(gate)!r}): pass\n    calls.append"
    run(lab, PLOT.replace("calls.append", wait))
    _, target = places_of(lab, BLUE)
    gate.unlink()  # The kernel now stays in the first move until the drag has ended.
    lab.page.mouse.move(*middle_of(knob(lab, "tip")))
    lab.page.mouse.down()
    lab.page.mouse.move(*target, steps=30)
    lab.page.mouse.up()
    lab.wait_for_paint()
    assert middle_of(knob(lab, "tip")) == pytest.approx(target, abs=1)
    sent_while_busy = lab.page.evaluate("sent")
    gate.touch()
    lab.wait_until_idle()
    assert (sent_while_busy, lab.page.evaluate("sent")) == (1, 2)
    assert in_kernel(lab, "calls[-1]") == pytest.approx([3, 0.1], rel=0.04)


def test_a_point_in_an_orbited_sketch_is_dragged_in_its_plane(lab):
    handle = "figures.Handle('p', value=(1, 0.5, 0), low=(-2, 0.5, -2), high=(2, 0.5, 2), step=0.1)"
    run(lab, SKETCH.format(handles=handle, target=(-0.7, 0.5, 1.2)))
    for key in ("ArrowLeft", "ArrowLeft", "ArrowDown"):
        lab.page.locator(".figures-orbit").press(key)
    (target,) = places_of(lab, BLUE)
    drag(lab, knob(lab, "p"), target)
    assert in_kernel(lab, "calls[-1]") == {"p": [-0.7, 0.5, 1.2]}
    assert places_of(lab, BLUE) == [target]  # The new scene kept the orbit.


def test_a_ring_turns_a_body_about_its_own_axis(lab):
    start = Quat.from_axis_angle((1, 0, 0), 0.5)
    wanted = start * Quat.from_axis_angle((0, 0, 1), math.radians(60))
    handle = f"figures.RotationHandle('q', value={start}, radius=1.5, angle_step=math.radians(5))"
    run(lab, SKETCH.format(handles=handle, target=tuple(wanted.rotate((1.5, 0, 0)))))
    drag(lab, knob(lab, "q, about its z axis"), *places_of(lab, BLUE))
    assert in_kernel(lab, "calls[-1]['q']") == pytest.approx(wanted)
    knob(lab, "q, about its y axis").dblclick()
    assert in_kernel(lab, "calls[-1]['q']") == [1, 0, 0, 0]


def test_keys_move_a_pose_and_an_angle_that_it_carries(lab):
    handles = (
        "figures.PoseHandle('body', step=0.1, high=(1, 0.5, 1), angle_step=math.pi / 2), "
        "figures.AngleHandle('lid', start=(0.5, 0, 0), step=math.pi / 2, high=2, parent='body')"
    )
    run(lab, SKETCH.format(handles=handles, target=(0.2, 0.5, -0.6)))
    knob(lab, "body").focus()
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowUp", "PageDown", "Tab", "Tab", "ArrowUp"):
        lab.page.keyboard.press(key)
    assert in_kernel(lab, "calls[-1]['body'].position") == [0.2, 0.5, -0.1]
    quarter_turn = Quat.from_axis_angle((0, 1, 0), math.pi / 2)
    assert in_kernel(lab, "calls[-1]['body'].orientation") == pytest.approx(quarter_turn)
    assert [middle_of(knob(lab, "lid"))] == [pytest.approx(*places_of(lab, BLUE), abs=1.5)]

    for key, angle in [("ArrowRight", math.pi / 2), ("ArrowRight", 2), ("Home", 0)]:
        knob(lab, "lid").press(key)
        assert in_kernel(lab, "calls[-1]['lid']") == pytest.approx(angle)


@pytest.mark.parametrize(
    "cell",
    [
        "figure, ax = figures.subplots(); draw_all(ax); figures.show(figure, alt='All.')",
        "figures.explore(draw_all, alt='All.')",
    ],
    ids=["show", "explore"],
)
def test_a_sketch_orbits_with_no_message_and_looks_as_matplotlib_draws_it(lab, cell):
    def difference(picture, azimuth, elevation):
        """The count of pixels where an edge is over a pixel away, or a face has another shade."""
        figure, ax = figures.subplots()
        draw_all(ax, azimuth, elevation)
        figure.canvas.draw()
        expected = np.asarray(figure.canvas.buffer_rgba(), dtype=int)[..., :3]
        wrong = ndimage.minimum_filter(np.abs(picture - expected), (5, 5, 1)) > 3
        for one, other in [(picture, expected), (expected, picture)]:
            wrong |= one < ndimage.minimum_filter(other, (3, 3, 1)) - 60
            wrong |= one > ndimage.maximum_filter(other, (3, 3, 1)) + 60
        return int(wrong.any(axis=2).sum())

    run(lab, "from tests.figures.sample_sketch import draw_all", cell)
    area, first = lab.page.locator(".figures-orbit"), pixels(lab)
    assert difference(first, 0.6, 0.4) < 30
    x, y = middle_of(area)
    drag(lab, area, (x - 300, y - 120))
    assert difference(pixels(lab), 0.6, 0.4) > 3000
    assert difference(pixels(lab), 0.6 + 300 * 0.007, 0.4 - 120 * 0.007) < 30
    area.press("0")
    assert (pixels(lab) == first).all()
    assert lab.page.evaluate("sent") == 0


def test_a_shown_sketch_still_orbits_after_its_kernel_has_ended(lab):
    show = "figure, ax = figures.subplots(); Sketch(ax).axes(); figures.show(figure, alt='Axes.')"
    run(lab, show)
    lab.end_kernel()
    before = pixels(lab)
    lab.page.locator(".figures-orbit").press("ArrowLeft")
    assert (pixels(lab) != before).any()


def test_a_swipe_scrolls_until_the_sketch_is_tapped_but_drags_a_knob_at_once(lab):
    handle = "figures.Handle('p', value=(1.5, 0, 0))"
    run(lab, SKETCH.format(handles=handle, target=(0, 1, 1)), "print('\\n' * 200)")
    area, device = lab.page.locator(".figures-orbit"), lab.page.context.new_cdp_session(lab.page)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def touch(locator, rise):
        x, y = middle_of(locator)
        moves = [("touchMove", y - rise * step / 8) for step in range(1, 9) if rise]
        for kind, height in [("touchStart", y), *moves]:
            event = {"type": kind, "touchPoints": [{"x": x, "y": height}]}
            device.send("Input.dispatchTouchEvent", event)
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        lab.wait_until_idle()

    try:
        top, before = area.bounding_box()["y"], pixels(lab)
        touch(area, 60)
        assert area.bounding_box()["y"] < top - 20
        lab.scroll_to(area)
        assert (pixels(lab) == before).all()

        top = area.bounding_box()["y"]
        touch(knob(lab, "p"), 60)
        assert in_kernel(lab, "calls[-1]['p'].y") > 0.5
        assert area.bounding_box()["y"] == top

        touch(area, 0)
        lab.page.wait_for_function("document.activeElement.matches('.figures-orbit')")
        top, before = area.bounding_box()["y"], pixels(lab)
        touch(area, 60)
        assert area.bounding_box()["y"] == top
        assert (pixels(lab) != before).any()
    finally:
        device.send("Emulation.setTouchEmulationEnabled", {"enabled": False})
        device.detach()
