"""The player in real Firefox, worked with the mouse and the keys."""

import nbformat
import numpy as np
import pytest
from PIL import Image

import figures
from figures._output import picture_of
from tests.browser.firefox import open_firefox
from tests.browser.lab import KERNEL, book_server
from tests.browser.player import changed, pixels_at, sharp_steps
from tests.browser.webgl import FAULTS

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("needs_firefox")]

SCENE = """
import figures
from physics import Box, Capsule, Plane, Quat, Sphere, World

world, tilt = World(time_step=0.02), Quat.from_axis_angle((1, 2, 3), 0.7)
world.add(Plane(), kind="static")
world.add(Box(size=(1.5, 0.5, 1)), position=(-1, 2, 0), orientation=tilt)
world.add(Sphere(radius=0.5), position=(1, 0.5, 0), velocity=(1, 0, 0))
world.add(Capsule(radius=0.2, height=0.6), position=(0, 1, 1), orientation=tilt)
world.add(Box(size=(1, 1, 1)), position=(0, -0.6, 2), kind="static")
run = world.record(seconds=1)
figures.play(run, time=0.2)
"""
STAGE, CLOCK, NOTICE = ".figures-stage", ".figures-clock", ".figures-notice"
SCRUBBER = "[aria-label=Time]"
HAS_PLAYER = "document.querySelector('.figures-stage canvas')"


@pytest.fixture(scope="module")
def run():
    names = {}
    exec(SCENE, names)
    return names["run"]


@pytest.fixture(scope="module")
def address(run, tmp_path_factory):
    return figures.export(run, tmp_path_factory.mktemp("page") / "Élodie.html", time=0.2).as_uri()


@pytest.fixture(scope="module")
def firefox(needs_firefox):
    with open_firefox() as tab:
        yield tab


@pytest.fixture
def tab(firefox, address):
    firefox.goto("about:blank")
    firefox.errors.clear()
    firefox.requests.clear()
    firefox.goto(address)
    firefox.wait_for(HAS_PLAYER)
    yield firefox
    firefox.picture()
    assert firefox.errors == []
    assert [each for each in firefox.requests if not each.startswith((address, "data:"))] == []


def difference_from_still(live, run, time):
    still = picture_of(figures.still(run, time=time))
    return changed(live, np.asarray(still.resize(live.shape[1::-1], Image.Resampling.BOX), int))


def coloured(picture):
    return np.ptp(picture, axis=2) > 60


def test_it_draws_what_the_still_draws(tab, run):
    live = tab.picture()
    assert difference_from_still(live, run, 0.2) < 0.005
    assert difference_from_still(live, run, 0.4) > 0.02


def test_the_last_picture_has_smooth_edges_and_webgl_reports_no_error(tab):
    tab.picture()
    tab.evaluate(f"({FAULTS})()")
    keep = "() => window.first = document.querySelector('canvas').toDataURL()"
    tab.read(".figures-player", f"addEventListener('figures-draw', {keep})")
    tab.click("[aria-label='Step forward']")
    fine, rough = tab.picture(), pixels_at(tab.evaluate("first"))
    assert changed(rough, fine) < 0.005
    assert sharp_steps(fine) < 0.7 * sharp_steps(rough)
    assert tab.evaluate("faults.errorCodes()") == [0, 0]


def test_it_plays_to_the_end(tab, run):
    tab.click("[aria-label=Play]")
    tab.wait_for(f"document.querySelector('{CLOCK}').textContent === '1.000 s'")
    assert difference_from_still(tab.picture(), run, 1) < 0.005
    assert tab.read("[aria-label=Play]", "title") == "Play"


def test_scrubbing_and_single_steps(tab, run):
    tab.drag(SCRUBBER, tab.read(SCRUBBER, "clientWidth") // 2, 0, start=0.2)
    clock, before = tab.read(CLOCK, "textContent"), tab.picture()
    time = float(clock.split()[0])
    assert time == pytest.approx(0.7, abs=0.05)
    assert difference_from_still(before, run, time) < 0.005
    tab.click("[aria-label='Step forward']")
    assert tab.read(CLOCK, "textContent") == f"{time + 0.02:.3f} s"
    assert changed(before, tab.picture()) > 0
    tab.click(STAGE)
    tab.press(",")
    assert tab.read(CLOCK, "textContent") == clock
    assert changed(before, tab.picture()) == 0


def test_orbit_pan_zoom_and_reset(tab):
    home = tab.picture()
    tab.drag(STAGE, 120, 30)
    orbited = tab.picture()
    assert changed(home, orbited) > 0.01

    tab.scroll(STAGE, 400)
    zoomed = tab.picture()
    assert coloured(zoomed).mean() < 0.6 * coloured(orbited).mean()

    with tab.holding("Shift"):
        tab.drag(STAGE, 80, 0)
    before, after = (np.nonzero(coloured(each))[1] for each in (zoomed, tab.picture()))
    assert after.mean() - before.mean() == pytest.approx(80, abs=10)

    tab.click(STAGE, times=2)
    assert changed(home, tab.picture()) == 0
    tab.press("ArrowLeft")
    assert changed(home, tab.picture()) > 0.002


@pytest.mark.parametrize("overlay", ["contacts", "normals", "velocities", "bounds"])
def test_each_overlay_comes_and_goes(tab, overlay):
    labels = tab.evaluate("[...document.querySelectorAll('label')].map(node => node.textContent)")
    checkbox = f"label:nth-of-type({labels.index(overlay) + 1}) input"
    plain = tab.picture()
    tab.click(checkbox)
    assert changed(plain, tab.picture()) > 0
    tab.click(checkbox)
    assert changed(plain, tab.picture()) == 0


def test_it_recovers_from_a_lost_context_and_then_a_refused_one(tab):
    plain = tab.picture()
    tab.evaluate(f"({FAULTS})()")
    tab.click("[aria-label='Step forward']")
    tab.click("[aria-label='Step back']")
    tab.picture()
    tab.evaluate("faults.refusals = 1, faults.loseAll()")
    tab.wait_for("faults.refusals === 0 && faults.working() === 2")
    assert changed(plain, tab.picture()) == 0
    assert tab.read(NOTICE, "textContent") == ""


def test_with_webgl_switched_off_it_says_so(address):
    with open_firefox({"webgl.disabled": True}) as tab:
        tab.goto(address)
        tab.wait_for(f"document.querySelector('{NOTICE}').textContent")
        assert "WebGL2, which is not available" in tab.read(NOTICE, "innerText")
        assert tab.errors == []


def test_it_works_in_jupyterlab(firefox, run, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SCENE)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    (tmp_path / "chapters").mkdir()
    with book_server(tmp_path) as server:
        nbformat.write(notebook, tmp_path / "chapters" / "run.ipynb")
        firefox.goto(server._replace(path="/lab/tree/run.ipynb").geturl())
        firefox.wait_for(f"{KERNEL}?.status === 'idle'")
        firefox.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        firefox.wait_for(HAS_PLAYER)
        firefox.errors.clear()  # JupyterLab logs warnings of its own as it starts.
        firefox.click(STAGE)
        home = firefox.picture()
        assert difference_from_still(home, run, 0.2) < 0.005
        firefox.press(" ")
        firefox.wait_for(f"document.querySelector('{CLOCK}').textContent === '1.000 s'")
        end = firefox.picture()
        assert difference_from_still(end, run, 1) < 0.005
        firefox.drag(STAGE, 120, 30)
        assert changed(end, firefox.picture()) > 0.01
        assert firefox.errors == []
        firefox.goto("about:blank")
