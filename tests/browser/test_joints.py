"""Joints, bodies that come and go, and transparent colours, as pixels in the real player."""

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import figures
from figures._viewer.packing import packed
from figures._viewer.render import render
from figures._viewer.scene import Options, scene_of
from figures._viewer.scripts import bundle
from physics import Box, Plane, Recording, Sphere, World, scenes
from physics_book.site._assets import _text
from physics_book.site._compress import compressed
from tests.browser.lab import CHROMIUM_FLAGS, TIMEOUT, find_chromium
from tests.browser.player import FINE_PICTURE, changed, pixels_at
from tests.figures.drawn_runs import JOINTS, changing_run, joined

pytestmark = pytest.mark.slow

FRONT = figures.Camera(target=(0, 0, 0), distance=10, azimuth=0, elevation=0)
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="module")
def page(needs_chromium):
    errors = []
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS) as browser,
    ):
        size = {"width": 664, "height": 600}
        page = browser.new_context(offline=True, reduced_motion="reduce", viewport=size).new_page()
        page.set_default_timeout(TIMEOUT * 1000)
        page.on("pageerror", errors.append)
        yield page
    assert errors == []


@pytest.fixture
def show(page, tmp_path):
    def show(run, **options):
        page.goto(figures.export(run, tmp_path / "run.html", overwrite=True, **options).as_uri())
        return picture(page)

    return show


def picture(page):
    page.wait_for_function("document.querySelector('.figures-stage canvas')?.width > 300")
    page.evaluate(TWO_FRAMES)
    return pixels_at(page.wait_for_function(FINE_PICTURE).json_value())


def still_like(live, run, **options):
    scene = scene_of([run], Options(**options))
    return np.asarray(render(scene.panes[0], -1, scene.viewpoint, *live.shape[1::-1]), dtype=int)


def not_sky(picture):
    return np.abs(picture - picture[0, 0]).max(axis=2) > 40


def swinging(name):
    return joined(JOINTS[name], velocity=(1, 0.5, 0.5), spin=(0, 1, 0)).record(0.2)


@pytest.mark.parametrize("name", JOINTS)
def test_the_player_draws_a_joint_as_the_still_does(show, name):
    run, hidden = swinging(name), {0: "none"}
    live = show(run, colours=hidden)
    assert not_sky(live).sum() > 500
    assert changed(live, still_like(live, run, colours=hidden)) < 0.15 * not_sky(live).mean()


@pytest.mark.parametrize("name", JOINTS)
def test_the_overlay_comes_and_goes_where_the_still_has_its_lines(page, show, name):
    run = swinging(name)
    plain = show(run, camera=FRONT)
    page.get_by_label("joints").check()
    marked = np.abs(picture(page) - plain).max(axis=2) > 10
    scene = scene_of([run], Options(camera=FRONT))
    middles = np.concatenate(list(scene.panes[0].joints.lines(-1).values())).mean(axis=1)
    x, y, depth = scene.viewpoint.project(middles, *plain.shape[1::-1]).T
    assert marked[(y / depth).astype(int), (x / depth).astype(int)].mean() > 0.9
    page.get_by_label("joints").uncheck()
    assert changed(plain, picture(page)) == 0


def test_bodies_joints_and_their_overlays_show_only_while_active(page, show):
    show(changing_run(), camera=FRONT, overlays=["bounds", "joints"])
    for frame, halves in (5, [True, False]), (6, [False, True]):
        page.get_by_label("Time").fill(str(frame))
        assert [half.any() for half in np.array_split(not_sky(picture(page)), 2, axis=1)] == halves


def test_the_player_blends_transparent_colours_as_the_still_does(show):
    world = World()
    world.add(Plane(), kind="static")
    water = world.add(Plane(), kind="static", position=(0, 0.1, 0))
    glass = world.add(Box(size=(2, 2, 2)), kind="static", position=(0, 0.8, 0))
    world.add(Sphere(radius=0.6), kind="static", position=(0, 0.9, 0))
    bubble = world.add(Sphere(radius=0.6), kind="static", position=(1, 1, 2))
    run = world.record(0)
    colours = {water: "#00ff0040", glass: (0, 0, 1, 0.3), 3: "red", bubble: ("orange", 0.6)}
    live = show(run, colours=colours)
    assert changed(live, still_like(live, run, colours=colours)) < 0.005
    assert changed(live, show(run, colours=colours | {glass: "blue"})) > 0.1


def test_a_run_from_poses_plays_and_has_no_checkbox_for_joints(page, show):
    positions = [[(-2, 0, 0)], [(2, 0, 0)]]
    run = Recording.from_poses([1, 2], [Sphere(radius=1)], positions, [[(1, 0, 0, 0)]] * 2)
    live = show(run, camera=FRONT, overlays=["contacts", "normals", "joints"])
    assert changed(live, still_like(live, run, camera=FRONT)) < 0.005
    assert page.locator(".figures-clock").inner_text() == "2.000 s"
    assert not page.get_by_label("joints").is_visible()


@pytest.mark.parametrize("run", [lambda: swinging("rope"), lambda: scenes.ragdolls().record(1)])
def test_the_web_editions_compression_keeps_the_joints(page, show, run):
    run = run()
    exact = show(run, overlays=["joints"])
    script = bundle("standalone.js").replace("\nexport ", "\n") + _text("runs.js")
    page.evaluate(
        f"""async small => {{
            const load = () => small;
            {script}
            const host = document.querySelector("main");
            host.replaceChildren();
            new Player(host, "").load(await loadScene());
        }}""",
        compressed(packed(scene_of([run], Options(overlays=["joints"])))),
    )
    assert changed(exact, picture(page)) < 0.001
