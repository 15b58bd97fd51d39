"""Players in real Chromium, whose WebGL contexts are refused or lost."""

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import figures
from physics import Plane, Sphere, World
from tests.browser.lab import CHROMIUM_FLAGS, find_chromium, wait_for_fine_pictures
from tests.browser.player import FINE_PICTURE, pixels_at
from tests.browser.webgl import FAULTS

pytestmark = pytest.mark.slow

TIMEOUT = 60_000  # ms
WATCH = """
    window.draws = 0;
    addEventListener("figures-draw", () => draws++, {capture: true});
    new MutationObserver(() => {
        window.hasComplained ||= Boolean(document.querySelector(".figures-notice")?.textContent);
    }).observe(document, {childList: true, subtree: true});
"""


@pytest.fixture(scope="module")
def browser(needs_chromium):
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS) as browser,
    ):
        yield browser


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    world = World(time_step=0.02)
    world.add(Plane(), kind="static")
    world.add(Sphere(radius=0.5), position=(0, 2, 0), velocity=(4, 0, 0))
    path = tmp_path_factory.mktemp("page") / "throw.html"
    return figures.export(world.record(0.5), path, time=0.3).as_uri()


@pytest.fixture
def open_page(browser, address):
    """Opens the page after running `script` in it."""
    errors = []
    with browser.new_context(offline=True) as context:

        def open_page(script="", motion="reduce"):
            page = context.new_page()
            page.set_default_timeout(TIMEOUT)
            page.emulate_media(reduced_motion=motion)
            page.on("pageerror", errors.append)
            page.add_init_script(f"({FAULTS})(); {WATCH}; {script}")
            page.goto(address)
            return page

        yield open_page
    assert errors == []


def picture(page, *, after_draws=0):
    page.wait_for_function(f"draws > {after_draws}")
    wait_for_fine_pictures(page)
    pixels = pixels_at(page.wait_for_function(FINE_PICTURE).json_value())
    assert (np.ptp(pixels, axis=2) > 60).mean() > 0.01
    return pixels


@pytest.mark.parametrize(
    "fault",
    [
        "faults.refusals = 1",
        "faults.refusals = 3",
        "faults.skips = 1; faults.refusals = Infinity",  # There is only one context to be had.
        "faults.loseAt = 'linkProgram'",
        "faults.loseAt = 'drawElementsInstanced'",
    ],
)
def test_a_failure_at_the_start_leaves_no_trace(open_page, fault):
    expected = picture(open_page())
    page = open_page(fault)
    assert (picture(page) == expected).all()
    assert page.evaluate("faults.refusals !== 1 && faults.loseAt === null")
    assert not page.evaluate("hasComplained")


def test_a_run_plays_on_after_its_context_is_lost(open_page):
    page = open_page()
    before = picture(page)
    page.evaluate("faults.loseAt = 'drawElementsInstanced'; faults.refusals = 1")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".figures-clock")).to_have_text("0.500 s", timeout=TIMEOUT)
    assert (picture(page) != before).any()
    assert page.evaluate("[faults.loseAt, faults.refusals]") == [None, 0]
    assert not page.evaluate("hasComplained")


def test_a_paused_player_draws_again_when_the_graphics_process_restarts(open_page, browser):
    page = open_page()
    picture(page)
    page.locator(".figures-stage").press("ArrowLeft")
    picture(page)
    before, draws = page.evaluate(FINE_PICTURE), page.evaluate("draws")
    browser.new_browser_cdp_session().send("Browser.crashGpuProcess")
    # The browser restores the pane's canvas later than WebGL, so the first new draw may be empty.
    page.wait_for_function(f"old => draws > {draws} && ({FINE_PICTURE}) === old", arg=before)


def test_a_lasting_failure_is_explained_and_the_run_waits_for_webgl(open_page):
    page = open_page("faults.refusals = Infinity", motion="no-preference")
    notice, clock = page.get_by_role("status"), page.locator(".figures-clock")
    expect(notice).to_contain_text("WebGL2, which is not available", timeout=TIMEOUT)
    expect(notice).to_be_visible()
    expect(clock).to_have_text("0.000 s")
    assert page.evaluate("faults.requests") < 15

    page.evaluate("faults.refusals = 0")
    expect(clock).to_have_text("0.500 s", timeout=TIMEOUT)
    picture(page)
    expect(page.locator(".figures-notice")).to_be_hidden()


def test_a_player_that_is_removed_stops_trying(open_page):
    page = open_page()
    picture(page)
    page.evaluate(
        """async () => {
            document.querySelector("main").remove();
            faults.refusals = Infinity;
            faults.loseAll();
            window.second = figuresPlayer.mount(document.body, "");
            await second.show(document.getElementById("scene").textContent);
        }"""
    )
    page.wait_for_function("faults.requests > 3")
    requests = page.evaluate("second.dispose(), faults.requests")
    page.wait_for_timeout(1500)
    assert page.evaluate("faults.requests") == requests
