"""An experiment with joints, in real JupyterLab."""

import pytest

from tests.browser.player import Player, changed

pytestmark = pytest.mark.slow

EXPERIMENT = """
import figures
from physics import Sphere, World, joints

def set_up(length):
    world = World()
    bob = world.add(Sphere(radius=0.2), position=(1, 0, 0))
    world.join(None, bob, joints.Distance(on_a=(0, 0, 0), on_b=(1, 0, 0), limits=(0, length)))
    return world

lengths = figures.Choice("length", {"short": 1, "long": 1.5})
figures.experiment(set_up, lengths, seconds=2, colours={0: "none"}, alt="A rope.")
"""


def test_a_new_run_redraws_the_rope_and_the_overlay_is_fetched(lab):
    lab.run([EXPERIMENT])
    player = Player(lab, 0)
    player.scrub(0)
    taut = player.picture()
    lab.choose("length", "long")
    slack = player.picture()
    assert changed(taut, slack) > 0.001
    player.root.get_by_label("joints").check()
    lab.wait_until_idle()
    assert changed(slack, player.picture()) > 0.001
    assert lab.errors == []
