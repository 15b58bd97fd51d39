"""A sketch that holds every kind of primitive, to compare the browser's drawing with the still."""

import numpy as np

from figures.sketch import Sketch
from physics import Pose, Quat


def draw_all(ax, azimuth=0.6, elevation=0.4):
    sketch = Sketch(ax, centre=(0.1, 0.2, 0), aspect=2, azimuth=azimuth, elevation=elevation)
    ax.set_title("every primitive")
    sketch.floor(height=-0.5)
    sketch.axes(length=1.3)
    sketch.box((0.8, 0.4, 0.6), Pose((1.2, 0, 0.7), Quat.from_axis_angle((1, 2, 3), 0.7)))
    sketch.box((0.5, 0.5, 0.5), Pose((-1.3, 0.1, 0.2)), colour="orange", opacity=0.4)
    sketch.ball((0.3, 0.6, -1.3), 0.35, colour="green")
    sketch.arc((0, 0, 0), (0, 1, 0), (0.7, 0.5, 0), 4, colour="red", width=2.5)
    sketch.line([(-1.5, 1, 0), (1.5, 0.8, 0.5)], dashed=True)
    sketch.dots([(0.5, 1, 0), (0.7, 1, 0.3)], colour="purple", size=9)
    sketch.silhouette([(-1, 0.8, 1), (-1.4, 0.9, 1), (-1, 1, 0.6)], radius=0.15, colour="pink")
    angles = np.linspace(0, 2 * np.pi, 49)
    ring = np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
    sketch.line(1.8 * ring, normals=ring, colour="blue", width=3)
    sketch.label((0, -0.6, 0), r"$\sqrt{\omega_1} <$ two", offset=(25, -8))
    for away, colour in ((False, "black"), (True, "brown")):
        with sketch.facing((0, 1, 0), away=away):
            sketch.polygon([(1, 0.9, -0.2), (1.5, 0.9, 0), (1, 1.2, 0.3)], colour=colour, edge=None)
            sketch.label((-0.6, 0.4, 0.3), colour)
