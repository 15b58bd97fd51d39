import math

import numpy as np
import pytest

import figures
from figures.sketch import Sketch
from physics import Pose


def blank(**view):
    return Sketch(figures.subplots(size=(2, 2))[1], **view)


def colour_at(sketch, point):
    canvas = sketch.ax.figure.canvas
    canvas.draw()
    x, y = sketch.ax.transData.transform(sketch.project(point))
    return np.asarray(canvas.buffer_rgba())[-round(y), round(x), :3]


def test_the_view_is_right_handed_with_y_up():
    assert blank(azimuth=0, elevation=0).project((1, 2, 3)) == pytest.approx([1, 2])
    assert blank(azimuth=math.pi / 2, elevation=0).project((1, 2, 3)) == pytest.approx([-3, 2])
    assert blank(azimuth=0, elevation=math.pi / 2).project((1, 2, 3)) == pytest.approx([1, -3])


@pytest.mark.parametrize(("layer", "channel"), [(0, 0), (1, 2)])
def test_the_nearer_hides_the_further_unless_a_layer_says_otherwise(layer, channel):
    sketch = blank(azimuth=0, elevation=0)
    sketch.box((1, 1, 1), Pose((0, 0, 1)), colour="red")
    sketch.ball((0, 0, -1), 0.8, colour="blue", layer=layer)
    assert np.flatnonzero(colour_at(sketch, (0, 0.25, 0))).tolist() == [channel]


def test_an_arc_turns_anticlockwise():
    sketch = blank(azimuth=0, elevation=0)
    sketch.arc((0, 0, 0), (0, 0, 1), (1, 0, 0), math.pi / 2, colour="black", width=4)
    assert colour_at(sketch, (0.707, 0.707, 0)).max() == 0
    assert colour_at(sketch, (0.707, -0.707, 0)).min() == 255


def test_an_arrow_of_no_length_draws_nothing():
    sketch = blank()
    sketch.arrow((0, 0, 0), (0, 0, 0))
    assert colour_at(sketch, (0, 0, 0)).min() == 255


def test_flat_points_are_refused():
    with pytest.raises(ValueError, match="3 numbers"):
        blank().line([(0, 0), (1, 1)])


@pytest.mark.parametrize(("elevation", "channel"), [(0.1, 0), (0, 2), (-0.1, 2)])
def test_facing_shows_one_of_two_drawings_in_every_view(elevation, channel):
    sketch = blank(azimuth=0, elevation=elevation)
    with sketch.facing((0, 1, 0), away=True):
        sketch.dots((0, 0, 0), colour="blue")
    with sketch.facing((0, 1, 0)):
        sketch.dots((0, 0, 0), colour="red")
    assert np.flatnonzero(colour_at(sketch, (0, 0, 0))).tolist() == [channel]


def test_a_line_with_normals_is_hidden_on_the_far_side():
    sketch = blank(azimuth=0, elevation=0.5)
    angles = np.linspace(0, math.tau, 49)
    ring = np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
    sketch.line(ring, normals=ring, colour="black", width=4)
    assert colour_at(sketch, (0, 0, 1)).max() == 0
    assert colour_at(sketch, (0, 0, -1)).min() == 255


def test_a_silhouette_is_the_hull_of_its_points_grown_by_the_radius():
    sketch = blank(azimuth=0, elevation=0)
    sketch.silhouette([(-1, 0, 0), (0, 0, 5), (1, 0, 0)], radius=0.4, colour="black", edge=None)
    assert [colour_at(sketch, p).max() for p in [(0, 0.3, 0), (1.3, 0, 0)]] == [0, 0]
    assert [colour_at(sketch, p).min() for p in [(0, 0.5, 0), (1.35, 0.35, 0)]] == [255, 255]


def test_a_later_change_to_an_array_does_not_move_what_was_drawn():
    sketch, point = blank(), np.zeros(3)
    sketch.dots(point, colour="black")
    point += 1
    assert colour_at(sketch, (0, 0, 0)).max() == 0
