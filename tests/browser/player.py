"""A player in JupyterLab, worked as a reader works it."""

import base64
import io

import numpy as np
from PIL import Image

# The first player's picture as a data URL, or false while a finer one is still to come.
FINE_PICTURE = """!document.querySelector("[data-refining]")
    && document.querySelector(".figures-stage canvas").toDataURL()"""


class Player:
    def __init__(self, lab, index):
        self.lab, self.root = lab, lab.page.locator(".figures-player").nth(index)
        self.stage = self.root.locator(".figures-stage")
        self.clock = self.root.locator(".figures-clock")
        self.stage.scroll_into_view_if_needed()

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def scrub(self, moment):
        scrubber = self.root.get_by_label("Time")
        scrubber.fill("1")  # the same value twice would raise no event
        scrubber.fill(str(moment))

    def picture(self, pane=0):
        return pixels_of(self.lab.picture(self.root.locator("canvas").nth(pane)))

    def drag(self, right, down):
        self.stage.hover()
        box, mouse = self.stage.bounding_box(), self.lab.page.mouse
        mouse.down()
        mouse.move(box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down)
        mouse.up()


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


def pixels_at(data_url):
    return pixels_of(base64.b64decode(data_url.partition(",")[2]))


def sharp_steps(picture):
    """A count that is high if edges are jagged."""
    return (np.abs(np.diff(picture, axis=0)).max(axis=2) > 150).sum()


def changed(a, b):
    """The share of pixels that differ plainly."""
    return (np.abs(a - b).max(axis=2) > 40).mean()
