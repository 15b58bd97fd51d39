"""An experiment that opens each run before it is finished, in real JupyterLab."""

import contextlib

import pytest
from playwright.sync_api import expect

from tests.browser.player import Player, changed

pytestmark = pytest.mark.slow

TIMEOUT = 60_000  # ms
# The rest of a run is held back for as long as a file exists, so no test races the kernel.
EXPERIMENT = """
import pathlib, time
import figures
from physics import Box, Sphere, World

class Gated(World):
    def record(self, seconds):
        while self.time > 0 and pathlib.Path({gate!r}).exists():
            time.sleep(0.02)
        return super().record(seconds)

def set_up(speed):
    world = Gated(time_step=1 / 50, gravity=(0, 0, 0))
    world.add(Box(size=(6, 0.2, 2)), position=(0, -1, 0), kind="static")
    world.add(Sphere(radius=0.6), position=(-2, 0, 0), velocity=(speed, 0, 0))
    return world

figures.experiment(
    set_up, figures.Choice("speed", {{"slow": 0.5, "fast": 1.5}}), seconds=3, alt="A ball drifts."
)
"""


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    return tmp_path_factory.mktemp("gate") / "shut"


@pytest.fixture(scope="module")
def notebook(lab, gate):
    lab.run([EXPERIMENT.format(gate=str(gate))])
    yield lab
    assert lab.errors == []


@pytest.fixture
def player(notebook):
    notebook.choose("speed", "slow")
    return Player(notebook, 0)


def settle(lab):
    """The kernel hears of a pause only once the reader has stopped scrubbing."""
    lab.page.wait_for_timeout(300)
    lab.wait_until_idle()


@contextlib.contextmanager
def unfinished_fast_run(player, gate):
    gate.touch()
    try:
        player.lab.control("speed").locator("select").select_option("fast")
        expect(player.root).to_have_attribute("aria-busy", "true", timeout=TIMEOUT)
        yield
    finally:
        gate.unlink()
    expect(player.root).to_have_attribute("aria-busy", "false", timeout=TIMEOUT)
    player.lab.wait_until_idle()


def test_the_paused_moment_is_drawn_early_just_as_the_whole_run_has_it(player, gate):
    player.scrub(100)
    settle(player.lab)
    slow = player.picture()
    with unfinished_fast_run(player, gate):
        assert player.clock.inner_text() == "2.000 s"
        early = player.picture()
    assert changed(slow, early) > 0.005
    player.scrub(100)
    assert changed(early, player.picture()) == 0


def test_playback_waits_for_the_rest_and_then_goes_on(player, gate):
    player.scrub(140)
    player.press("Play")
    settle(player.lab)
    with unfinished_fast_run(player, gate):
        expect(player.clock).to_have_text("1.000 s", timeout=TIMEOUT)
        player.lab.page.wait_for_timeout(300)
        assert player.clock.inner_text() == "1.000 s"
    expect(player.clock).to_have_text("3.000 s", timeout=TIMEOUT)


def test_a_moment_sought_before_it_is_simulated_is_drawn_when_it_arrives(player, gate):
    player.scrub(10)
    settle(player.lab)
    with unfinished_fast_run(player, gate):
        player.scrub(120)
        waiting = player.picture()
    arrived = player.picture()
    assert changed(waiting, arrived) > 0.005
    player.scrub(120)
    assert changed(arrived, player.picture()) == 0
