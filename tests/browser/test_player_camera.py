"""Where the player's camera looks, and the moment at which the player comes to rest."""

import numpy as np
import pytest
from playwright.sync_api import expect

import figures
from figures._output import picture_of
from physics import Box, Plane, Sphere, World
from tests.browser.lab import CHROMIUM_FLAGS, find_chromium, sync_playwright, wait_for_fine_pictures
from tests.browser.player import FINE_PICTURE, changed, pixels_at

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def page(needs_chromium):
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS) as browser,
    ):
        yield browser.new_page()


@pytest.fixture(scope="module")
def run():
    world = World()
    world.add(Plane(), kind="static")
    world.add(Sphere(radius=0.5), position=(0, 1, 0), velocity=(30, 4, 0), name="ball")
    world.add(Box(size=(1, 1, 1)), position=(0, 1, 2), velocity=(26, 9, 0))
    return world.record(1.5)


def open_at_rest(page, path, run, **options):
    figures.export(run, path, time=1, **options)
    page.goto(path.as_uri())
    page.wait_for_function(
        """() => {
            const clock = document.querySelector(".figures-clock")?.textContent;
            window.hasEnded ||= clock === "1.500 s";
            return hasEnded && clock === "1.000 s";
        }"""
    )


def difference_from_still(page, run, camera):
    wait_for_fine_pictures(page)
    drawn = pixels_at(page.evaluate(FINE_PICTURE))
    still = picture_of(figures.still(run, camera=camera, time=1)).resize(drawn.shape[1::-1])
    return changed(drawn, np.asarray(still, dtype=int))


def test_a_run_plays_whole_and_returns_to_its_time_unless_the_reader_played_it(page, run, tmp_path):
    open_at_rest(page, tmp_path / "run.html", run)
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".figures-clock")).to_have_text("1.500 s", timeout=60_000)
    page.wait_for_timeout(1500)
    assert page.locator(".figures-clock").text_content() == "1.500 s"


@pytest.mark.parametrize("choice", ["follow ball", "keep in view"])
def test_a_tracking_camera_shows_what_the_still_shows(page, run, tmp_path, choice):
    cameras = {
        "follow ball": figures.Camera(follow="ball", distance=8),
        "keep in view": figures.Camera(keep_in_view=True, distance=8),
    }
    camera = cameras.pop(choice)
    [(other_choice, other)] = cameras.items()
    open_at_rest(page, tmp_path / "run.html", run, camera=camera)
    expect(page.get_by_label("Camera")).to_have_value(choice)
    assert difference_from_still(page, run, camera) < 0.005
    assert difference_from_still(page, run, other) > 0.02
    page.get_by_label("Camera").select_option(other_choice)
    assert difference_from_still(page, run, other) < 0.005
