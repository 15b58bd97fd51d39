"""The player's own controls, and widgets that fail, in real JupyterLab."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import figures
from figures._output import picture_of
from tests.browser.player import Player, changed, pixels_at, sharp_steps

pytestmark = pytest.mark.slow

SCENE = """
import figures
from physics import Box, Plane, Quat, Sphere, World

def drop(height=2.0, time_step=1 / 50):
    world = World(time_step=time_step)
    world.add(Plane(), kind="static")
    tilt = Quat.from_axis_angle((1, 2, 3), 0.7)
    world.add(Box(size=(1.5, 0.5, 1)), position=(-1, height, 0), orientation=tilt)
    world.add(Sphere(radius=0.5), position=(1, 0.5, 0), velocity=(1, 0, 0))
    world.add(Sphere(radius=0.15), position=(0.2, 0.15, 1))
    world.add(Box(size=(1, 1, 1)), position=(0, -0.6, 2), kind="static", name="buried")
    return world.record(seconds=1)
"""
EXPERIMENT = """
def simulate(height, far):
    world = World()
    world.add(Box(size=(1, 1, 1)), kind="static")
    world.add(Sphere(radius=0.3), position=(0, height, 0))
    # Out of the picture, but it would pull a camera that was fitted afresh.
    world.add(Sphere(radius=0.3), position=(0, -50 if far else 3, 0), kind="static")
    if height > 9:
        world.add(Sphere(radius=1), mass=-1)
    return world.record(seconds=0.5)

figures.experiment(
    simulate, figures.Slider("height", 1, 10, value=2), figures.Toggle("far"), alt="A drop."
)
"""
# Each is far from the others, so that its own shadow is the outermost on some side.
ODD_SHAPES = """
import figures
from physics import Box, Capsule, Compound, Cylinder, Plane, Pose, Quat, World

def odd_shapes():
    world, tilt = World(), Quat.from_axis_angle((3, 1, 2), 1.1)
    world.add(Plane(), kind="static")
    lopsided = Compound([(Box(size=(1, 0.3, 1)), Pose(position=(x, 0, 0))) for x in (0, 1.5)])
    world.add(lopsided, position=(3, 2, 0), orientation=tilt)
    world.add(Capsule(radius=0.4, height=2), position=(-3, 2, 0), orientation=tilt)
    world.add(Cylinder(radius=0.8, height=1), position=(0, 1.5, 3), orientation=tilt)
    world.add(Box(size=(2, 0.3, 1)), position=(0, 2, -3), orientation=tilt)
    return world.record(seconds=0)
"""
CELLS = [
    SCENE,
    "figures.play(drop(), colours={'buried': 'black'})",
    "figures.play(drop(), drop(time_step=1 / 20), labels=['fine', 'coarse'])",
    EXPERIMENT,
    "run = drop()\nfor _ in range(18):\n    display(figures.play(run)._widget)",
    ODD_SHAPES + "figures.play(odd_shapes(), camera=figures.Camera(elevation=1.0, distance=22))",
]


@pytest.fixture(scope="module")
def notebook(lab):
    lab.run(CELLS)
    yield lab
    assert lab.errors == []
    assert lab.outside_requests == []


@pytest.fixture
def player(notebook):
    player = Player(notebook, 0)
    player.press("Reset view")
    player.scrub(10)
    return player


def test_the_browser_draws_what_the_still_draws(player):
    names = {}
    exec(SCENE, names)
    live = player.picture()

    def still(time):
        picture = picture_of(figures.still(names["drop"](), colours={"buried": "black"}, time=time))
        return np.asarray(picture.resize(live.shape[1::-1], Image.Resampling.BOX), dtype=int)

    assert changed(live, still(0.2)) < 0.005
    assert changed(live, still(0.4)) > 0.02


def test_the_browser_cuts_off_no_shadow(notebook):
    names = {}
    exec(ODD_SHAPES, names)
    live = Player(notebook, 21).picture()
    camera = figures.Camera(elevation=1.0, distance=22)
    picture = picture_of(figures.still(names["odd_shapes"](), camera=camera))
    still = np.asarray(picture.resize(live.shape[1::-1], Image.Resampling.BOX), dtype=int)
    assert changed(live, still) < 0.002


def test_without_a_graphics_card_a_new_picture_is_rough_and_then_turns_fine(player):
    player.root.evaluate(
        """root => root.addEventListener("figures-draw", () => {
            root.drawn = [...(root.drawn ?? []), root.querySelector("canvas").toDataURL()];
        })"""
    )
    player.picture()
    player.root.evaluate("root => root.drawn = []")
    player.press("Step forward")
    fine = player.picture()
    # The second drawing raises no event, or the latency benchmark could take it for a new run.
    (address,) = player.root.evaluate("root => root.drawn")
    rough = pixels_at(address)
    assert changed(rough, fine) < 0.005
    assert sharp_steps(fine) < 0.7 * sharp_steps(rough)


def test_scrubbing_and_single_steps(player):
    expect(player.clock).to_have_text("0.200 s")
    before = player.picture()
    player.press("Step forward")
    expect(player.clock).to_have_text("0.220 s")
    assert changed(before, player.picture()) > 0
    player.stage.press(",")
    expect(player.clock).to_have_text("0.200 s")
    assert changed(before, player.picture()) == 0


def test_play_pause_and_speed(player):
    page = player.lab.page
    player.root.get_by_label("Speed").select_option("0.05")
    started = page.evaluate("performance.now()")
    player.press("Play")
    expect(player.clock).not_to_have_text("0.200 s", timeout=60_000)
    player.press("Pause")
    elapsed = (page.evaluate("performance.now()") - started) / 1000
    paused = player.clock.inner_text()
    assert float(paused.split()[0]) - 0.2 <= 0.05 * elapsed
    page.wait_for_timeout(600)
    assert player.clock.inner_text() == paused

    player.root.get_by_label("Speed").select_option("4")
    player.stage.press(" ")
    expect(player.clock).to_have_text("1.000 s", timeout=60_000)
    expect(player.root.get_by_role("button", name="Play")).to_be_visible()


def test_orbit_pan_zoom_and_reset(player):
    page, home = player.lab.page, player.picture()
    player.drag(120, 30)
    orbited = player.picture()
    assert changed(home, orbited) > 0.01

    def coloured(picture):
        return (np.ptp(picture, axis=2) > 60).mean()

    page.mouse.wheel(0, 400)
    page.wait_for_timeout(300)
    zoomed = player.picture()
    assert coloured(zoomed) < 0.6 * coloured(orbited)

    page.keyboard.down("Shift")
    player.drag(80, 0)
    page.keyboard.up("Shift")
    before, after = (np.nonzero(np.ptp(p, axis=2) > 60)[1] for p in (zoomed, player.picture()))
    assert after.mean() - before.mean() == pytest.approx(80, abs=10)

    player.stage.dblclick()
    assert changed(home, player.picture()) == 0


@pytest.mark.parametrize("overlay", ["contacts", "normals", "velocities", "bounds"])
def test_each_overlay_comes_and_goes(player, overlay):
    plain = player.picture()
    player.root.get_by_label(overlay).check()
    assert changed(plain, player.picture()) > 0
    player.root.get_by_label(overlay).uncheck()
    assert changed(plain, player.picture()) == 0


def test_two_runs_share_a_clock_and_a_camera(notebook):
    pair = Player(notebook, 1)
    expect(pair.stage).to_have_text("finecoarse")
    pair.scrub(0)
    pair.drag(60, 20)
    start = pair.picture(0)
    assert changed(start, pair.picture(1)) == 0

    pair.scrub(2)  # the fine run has taken two steps, and the coarse one none
    expect(pair.clock).to_have_text("0.040 s")
    assert changed(start, pair.picture(0)) > 0
    assert changed(start, pair.picture(1)) == 0
    pair.press("Step forward")
    expect(pair.clock).to_have_text("0.050 s")
    assert changed(start, pair.picture(1)) > 0


def test_a_new_run_keeps_the_camera_and_the_paused_moment(notebook):
    player = Player(notebook, 2)
    player.scrub(6)
    player.drag(70, 25)
    before = player.picture()
    for far in (True, False):
        notebook.page.get_by_role("checkbox", name="far").set_checked(far)
        notebook.wait_until_idle()
        after = player.picture()
        lower_half = slice(len(before) // 2, None)
        assert changed(before[lower_half], after[lower_half]) < 0.002
        assert (changed(before, after) > 0) == far
    expect(player.clock).to_have_text("0.100 s")


def test_an_experiment_fetches_its_overlays_and_does_not_rewind(notebook):
    player = Player(notebook, 2)
    player.root.get_by_label("Speed").select_option("4")
    player.scrub(1)
    player.press("Play")  # A run that has played to its end is not held, so a new one would rewind.
    expect(player.clock).to_have_text("0.500 s", timeout=60_000)
    player.root.get_by_label("Speed").select_option("0.05")
    plain = player.picture()
    player.root.get_by_label("bounds").check()
    notebook.wait_until_idle()
    assert player.clock.inner_text() == "0.500 s"
    assert changed(plain, player.picture()) > 0
    player.root.get_by_label("bounds").uncheck()
    assert changed(plain, player.picture()) == 0


def test_bad_input_is_a_message_and_the_widget_lives_on(notebook):
    player, problem = Player(notebook, 2), notebook.page.locator(".figures-problem")
    player.scrub(0)
    notebook.drag("height", to=1)
    expect(problem).to_contain_text("mass")
    stale = player.picture()
    notebook.drag("height", to=0)
    expect(problem).to_be_hidden()
    assert changed(stale, player.picture()) > 0


def test_more_players_than_a_browser_has_webgl_contexts(notebook):
    for index in [*range(3, 21), 0]:
        player = Player(notebook, index)
        player.scrub(20)
        assert (np.ptp(player.picture(), axis=2) > 60).mean() > 0.01
