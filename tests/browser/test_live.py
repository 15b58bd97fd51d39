"""Live views in real JupyterLab."""

import numpy as np
import pytest

from tests.browser.lab import KERNEL
from tests.browser.live import FRONT, LiveView, expect, wait_for
from tests.browser.player import changed

pytestmark = pytest.mark.slow

SET_UP = """
import os, threading, time
import figures
from physics import Box, Plane, Sphere, World, scenes
from physics.joints import Motor

world = World()
world.add(Plane(), kind="static")
box = world.add(Box(size=(1, 1, 1)), position=(0, 0.5, 0), name="box")
threads = set()

def note_thread(world):
    threads.add(threading.current_thread().name)
"""
BOX = f"view = figures.live(world, camera={FRONT}, alt='A box.'); view"
GRIP = (0, 0.5, 0.5)  # the middle of the box's near face


@pytest.fixture(scope="module")
def notebook(lab):
    lab.open(["pass"] * 4)


@pytest.fixture(autouse=True)
def no_errors_on_the_page(lab, notebook):
    yield
    assert lab.errors == []


def start(lab, *cells):
    lab.rewrite([SET_UP, *cells])
    lab.run_all_cells()
    view = LiveView(lab)
    view.run_for(0.1)
    return view


def test_a_dragged_box_follows_the_pointer_and_falls_when_it_is_released(lab):
    view, mouse = start(lab, BOX), lab.page.mouse
    before = view.picture()
    mouse.move(*view.on_page(GRIP))
    mouse.down()
    mouse.move(*view.on_page((2, 3, 0.5)), steps=8)
    view.run_for(1.5)
    grip = lab.value_of("tuple(box.pose.to_world((0, 0, 0.5)))")
    assert grip == pytest.approx((2, 3, 0.5), abs=0.05)
    assert changed(before, view.picture()) > 0.02
    assert lab.value_of("len(world.joints), len(world.bodies)") == (0, 2)
    mouse.up()
    view.run_for(2)
    assert lab.value_of("box.position.y") < 0.9
    view.press("Reset")
    wait_for(lambda: abs(lab.value_of("box.position.x")) < 1e-9)


def test_dragging_the_background_orbits_and_moves_no_body(lab):
    view, mouse = start(lab, BOX), lab.page.mouse
    before = view.picture()
    mouse.move(*view.on_page((-2, 3, 0)))
    mouse.down()
    mouse.move(*view.on_page((0, 1, 0)), steps=4)
    mouse.up()
    view.run_for(0.5)
    assert changed(before, view.picture()) > 0.005
    assert lab.value_of("tuple(box.position)") == pytest.approx((0, 0.5, 0), abs=1e-3)


def test_the_keyboard_lifts_a_box(lab):
    view = start(lab, BOX)
    for key in ["n", "g", *["ArrowUp"] * 10, *["ArrowRight"] * 4]:
        view.stage.press(key)
    view.run_for(1)
    assert lab.value_of("tuple(box.position)") == pytest.approx((0.6, 2, 0), abs=0.03)
    view.stage.press("g")
    view.run_for(1)
    assert lab.value_of("box.position.y") == pytest.approx(0.5, abs=0.01)


def test_a_finger_scrolls_the_page_until_it_has_tapped_and_then_drags_a_box(lab):
    view = start(lab, BOX, "\n" * 80)
    browser = lab.page.context.new_cdp_session(lab.page)
    browser.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def touch(kind, *places):
        points = [{"x": x, "y": y} for x, y in places]
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        lab.wait_for_paint()

    def swipe_up():
        x, y = view.on_page(GRIP)
        touch("touchStart", (x, y))
        for step in range(1, 7):
            touch("touchMove", (x, y - 20 * step))
        view.run_for(1)
        height = lab.value_of("box.position.y")
        touch("touchEnd")
        return height

    top = view.stage.bounding_box()["y"]
    assert swipe_up() == pytest.approx(0.5, abs=1e-3)
    assert view.stage.bounding_box()["y"] < top - 50
    lab.scroll_to(view.root)
    touch("touchStart", view.on_page((-2, 2, 0)))
    touch("touchEnd")
    expect(view.stage).to_be_focused()
    top = view.stage.bounding_box()["y"]
    assert swipe_up() > 1.3
    assert view.stage.bounding_box()["y"] == top
    browser.send("Emulation.setTouchEmulationEnabled", {"enabled": False})
    browser.detach()


def test_sliders_act_on_the_running_world(lab):
    view = start(
        lab,
        """
def make():
    made = World()
    made.add(Plane(), kind="static")
    made.add(Sphere(radius=0.3), position=(0, 2, 0))
    return made

view = figures.live(
    make,
    figures.Slider("restitution", 0, 1, value=1),
    figures.Choice("time_step", {"short": 1 / 120, "long": 1 / 20}, slider=True),
    energy=True,
    alt="A ball.",
)
view""",
    )
    view.run_for(2)
    assert lab.value_of("float(view.recording().energies.total[-1])") == pytest.approx(2 * 9.81)
    before = view.time
    lab.drag("time step", to=1)
    lab.drag("restitution", to=0)
    view.run_for(2)
    assert view.time > before + 1.9
    assert lab.value_of("view.world.time_step") == 1 / 20
    assert lab.value_of("view.world.bodies[1].position.y") == pytest.approx(0.3, abs=1e-3)


def test_keys_drive_the_car(lab):
    view = start(
        lab,
        """
def drive(world, keys):
    for joint in world.joints:
        if joint.name in ("drive left", "drive right"):
            joint.motor = Motor(speed=10 * ("w" in keys), max_force=90)
        if joint.name in ("steer left", "steer right"):
            joint.motor = Motor(speed=-2 * ("d" in keys) - 5 * joint.position, max_force=300)

world = scenes.car()
chassis = world.bodies[2]
camera = figures.Camera(follow=chassis)
figures.live(world, each_step=drive, keys=["w", "d"], camera=camera, alt="A car.")""",
    )
    view.run_for(0.5)
    x, _, z = lab.value_of("tuple(chassis.position)")
    assert lab.value_of("chassis.velocity.length()") < 0.05
    view.stage.focus()
    lab.page.keyboard.down("w")
    view.run_for(2)
    assert lab.value_of("chassis.position.x") > x + 1.5
    assert lab.value_of("chassis.position.z") == pytest.approx(z, abs=0.1)
    view.root.get_by_role("button", name="d", exact=True).hover()
    lab.page.mouse.down()
    view.run_for(1)
    lab.page.mouse.up()
    lab.page.keyboard.up("w")
    assert lab.value_of("chassis.position.z") > z + 0.3
    view.run_for(3)
    assert lab.value_of("chassis.velocity.length()") < 0.1
    expect(view.status).to_have_text("")  # The camera has followed, so nothing is outside.


@pytest.mark.parametrize("subshells", ["disabled", "perCommTarget"])
def test_another_cell_changes_the_world_between_two_steps(lab, subshells):
    change = """
before = world.time
time.sleep(1)
box.position = (2, 3, 0)
is_between_steps = before == world.time"""
    lab.rewrite([SET_UP, BOX.replace("alt=", "each_step=note_thread, alt="), change])
    default = lab.page.evaluate(f"{KERNEL}.commsOverSubshells")
    lab.page.evaluate(f"({KERNEL}).commsOverSubshells = '{subshells}'")
    lab.run_cell(0)
    lab.run_cell(1)
    view = LiveView(lab)
    view.run_for(0.3)
    lab.page.evaluate(f"({KERNEL}).commsOverSubshells = '{default}'")
    assert (lab.value_of("threads") == {"MainThread"}) == (subshells == "disabled")
    lab.run_cell(2)
    assert lab.value_of("is_between_steps")
    lab.scroll_to(view.root)
    view.run_for(1.5)
    assert lab.value_of("tuple(box.position)") == pytest.approx((2, 0.5, 0), abs=1e-3)


def test_the_first_frame_is_drawn_while_later_cells_still_run(lab, tmp_path):
    gate = tmp_path / "gate"
    lab.rewrite([SET_UP, BOX, f"while not os.path.exists({str(gate)!r}): time.sleep(0.05)"])
    lab.page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    view = LiveView(lab)
    expect(view.status).to_contain_text("The kernel is running a cell")
    assert len(np.unique(view.picture())) > 16
    gate.touch()
    view.run_for(0.2)
    expect(view.status).to_have_text("")


def test_a_view_asks_for_nothing_when_it_is_paused_or_off_the_screen(lab):
    view = start(lab, BOX, "\n" * 150, "pass")

    def is_silent():
        before = lab.page.evaluate("frameRequests")
        lab.page.wait_for_timeout(700)
        return lab.page.evaluate("frameRequests") == before

    wait_for(lambda: not is_silent())
    view.press("Pause")
    wait_for(is_silent)
    view.press("Play")
    wait_for(lambda: not is_silent())
    lab.page.mouse.wheel(0, 2500)
    wait_for(is_silent)


def test_the_kernel_shows_as_busy_only_for_a_slow_frame(lab):
    slow = "each_step=lambda world, keys: keys and time.sleep(1), alt="
    view = start(lab, BOX.replace("alt=", slow))
    lab.page.evaluate(
        f"window.busy = 0; void {KERNEL}.statusChanged.connect((_, now) => busy += now === 'busy')"
    )
    before = lab.page.evaluate("frameRequests")
    wait_for(lambda: lab.page.evaluate("frameRequests") > before + 40)
    count = lab.page.evaluate("busy")
    assert count < 20
    view.stage.press("ArrowUp")
    wait_for(lambda: lab.page.evaluate("busy") > count)


def test_running_the_cell_again_ends_the_old_view(lab):
    start(lab, BOX)
    lab.value_of("globals().update(old=view) or 0")
    lab.run_cell(1)
    LiveView(lab).run_for(0.1)
    assert lab.page.locator(".figures-player").count() == 1
    with pytest.raises(RuntimeError, match="closed"):
        lab.value_of("old.world")


def test_single_steps_scrubbing_and_keeping(lab):
    view = start(lab, "box.position = (0, 3, 0)\n" + BOX)
    view.run_for(1)
    view.press("Pause")
    wait_for(lambda: view.time == round(lab.value_of("world.time"), 3))
    now, landed = lab.value_of("world.time"), view.picture()
    view.press("Step forward")
    expect(view.clock).to_have_text(f"{now + 1 / 60:.3f} s")
    view.root.get_by_label("Time", exact=True).fill("0")
    wait_for(lambda: changed(landed, view.picture()) > 0.02)
    assert lab.value_of("world.time") == pytest.approx(now + 1 / 60)
    view.press("Keep")
    expect(view.status).to_contain_text("figures.kept[0]")
    assert lab.value_of("float(figures.kept[0].positions[30, box, 1])") == pytest.approx(
        3 - 9.81 / 8
    )


def test_an_error_is_shown_as_text_and_reset_recovers(lab):
    view = start(
        lab,
        """
def fail(world, keys):
    if keys:
        raise KeyError("<b>lost</b>")

figures.live(world, each_step=fail, alt="A box.")""",
    )
    view.stage.press("ArrowUp")
    expect(view.status).to_contain_text("KeyError: '<b>lost</b>'")
    view.press("Reset")
    expect(view.status).to_have_text("")
    view.run_for(0.2)


def test_it_says_that_a_scene_is_too_heavy_and_why_a_body_has_left(lab):
    view = start(
        lab,
        f"""
world.add(Sphere(radius=0.3), position=(5, 0.3, 0), velocity=(4, 0, 0))
figures.live(world, each_step=lambda world: time.sleep(0.05), camera={FRONT}, alt="A ball.")""",
    )
    expect(view.status).to_contain_text("Too heavy for real time")
    expect(view.status).to_contain_text("1 rolling on, since there is no rolling resistance")
