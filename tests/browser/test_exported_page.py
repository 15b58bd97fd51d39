"""An exported page, opened from disk in a real browser with no network."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import figures
from figures._viewer.page import as_text
from figures._viewer.scene import Options, scene_of
from physics import Plane, Sphere, World
from tests.browser.lab import CHROMIUM_FLAGS, TIMEOUT, find_chromium, wait_for_fine_pictures
from tests.browser.player import changed, pixels_of

pytestmark = pytest.mark.slow

NAME = '</script><!--<b id="x">é & "ball"</b>'


def throw(speed=4):
    world = World(time_step=0.02)
    world.add(Plane(), kind="static")
    world.add(Sphere(radius=0.5), position=(0, 2, 0), velocity=(speed, 0, 0), name=NAME)
    return world.record(0.5)


@pytest.fixture(scope="module")
def page(needs_chromium, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "Élodie & co.html"
    figures.export(throw(), path, labels=[NAME], alt=NAME, time=0.3)
    errors, requests = [], []
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS) as browser,
    ):
        page = browser.new_context(offline=True, reduced_motion="reduce").new_page()
        page.set_default_timeout(TIMEOUT * 1000)
        page.on("pageerror", errors.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        page.locator("canvas").wait_for()
        yield page
    assert errors == []
    assert len(requests) == 1


def picture(page):
    wait_for_fine_pictures(page)
    return pixels_of(page.locator("canvas").last.screenshot())


def test_names_stay_text(page):
    assert page.title() == "Élodie & co"
    assert page.locator("li").all_inner_texts() == [NAME]
    assert page.locator("main .figures-stage").inner_text() == NAME
    assert page.locator("main .figures-stage").get_attribute("aria-label") == NAME
    assert page.locator("b").count() == 0


def test_it_draws_the_still_and_plays(page, tmp_path):
    live = picture(page)
    for time, alike in (0.3, True), (0.5, False):
        with Image.open(figures.export(throw(), tmp_path / f"{time}.png", time=time)) as still:
            pixels = np.asarray(still.resize(live.shape[1::-1], Image.Resampling.BOX), dtype=int)
        assert (changed(live, pixels) < 0.01) == alike
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".figures-clock")).to_have_text("0.500 s", timeout=60_000)


def test_a_new_run_keeps_the_camera_and_the_latest_asked_for_wins(page):
    slow, fast = (as_text(scene_of([throw(speed)], Options(time=0))) for speed in (4, 12))
    page.evaluate(
        "text => (window.second = figuresPlayer.mount(document.body, '')).show(text)", slow
    )
    page.locator(".figures-stage").last.scroll_into_view_if_needed()
    start = picture(page)
    page.evaluate("text => second.show(text)", fast)
    assert changed(start, picture(page)) == 0
    page.get_by_label("Time").last.fill("5")
    of_fast = picture(page)
    page.evaluate("texts => Promise.all(texts.map(second.show))", [fast, slow])
    assert changed(of_fast, picture(page)) > 0.01
    page.evaluate("second.dispose()")
    assert page.locator("canvas").count() == 1
