"""A live view in JupyterLab, worked as a reader works it."""

import time

import numpy as np
from playwright.sync_api import Expect

from figures._viewer.camera import Viewpoint
from tests.browser.player import Player

FRONT = "figures.Camera(target=(0, 1.5, 0), distance=10, azimuth=0, elevation=0)"
_FRONT = Viewpoint(np.array([0, 1.5, 0]), 10, 0, 0)

expect = Expect()
expect.set_options(timeout=120_000)  # ms; the engine may have to compile


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)


class LiveView(Player):
    def __init__(self, lab, index=0):
        super().__init__(lab, index)
        lab.scroll_to(self.root)
        self.status = self.root.locator(".figures-status")

    @property
    def time(self):
        return float(self.clock.text_content().removesuffix(" s"))

    def run_for(self, seconds):
        """Wait until so much more is simulated, however long the machine needs."""
        end = self.time + seconds
        wait_for(lambda: self.time >= end)

    def on_page(self, point):
        """Where a point of the world is on the page, under the camera FRONT."""
        box = self.stage.bounding_box()
        x, y, depth = _FRONT.project(np.array(point), box["width"], box["height"])
        return box["x"] + x / depth, box["y"] + y / depth
