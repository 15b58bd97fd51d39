import math

import numpy as np
import pytest

import figures
from figures._viewer.render import render
from figures._viewer.scene import Options, scene_of
from physics import Box, Plane, Sphere, World

FRONT = figures.Camera(target=(0, 0, 0), distance=10, azimuth=0, elevation=0)
ABOVE = figures.Camera(target=(0, 0, 0), distance=10, elevation=0.6)
CUBE = Box(size=(2, 2, 2))


def world_of(*bodies):
    world = World()
    for shape, position in bodies:
        world.add(shape, kind="static", position=position)
    return world


def pixels(world, colours, camera=FRONT):
    scene = scene_of([world.record(0)], Options(camera=camera, colours=colours))
    return np.asarray(render(scene.panes[0], 0, scene.viewpoint, 160, 90), dtype=int)


@pytest.mark.parametrize("colour", ["#80000066", (128 / 255, 0, 0, 0.4), ("maroon", 0.4)])
def test_a_transparent_body_is_blended_once_at_every_pixel(colour):
    # Seen from the front, the diagonal of the cube's face passes through the centres of pixels.
    world = world_of((CUBE, (0, 0, 0)))
    opaque = pixels(world, {0: "maroon"})
    assert np.abs(pixels(world, {0: colour}) - (0.4 * opaque + 0.6 * opaque[0, 0])).max() <= 2


def test_a_body_shows_inside_a_transparent_one_and_hides_one_behind_it():
    world = world_of((CUBE, (0, 0, 0)), (Sphere(radius=0.5), (0, 0, 0)))
    red, _, blue = pixels(world, {0: (0, 0, 1, 0.3), 1: "red"})[43, 82]
    assert red > blue > 50
    world = world_of((CUBE, (0, 0, 0)), (Sphere(radius=0.5), (0, 0, -3)))
    assert (pixels(world, {1: (1, 0, 0, 0.3)}) == pixels(world, {1: "none"})).all()


@pytest.mark.parametrize("near", [0, 1])
def test_the_nearer_of_two_transparent_bodies_is_blended_last(near):
    world = world_of(*((CUBE, (0, 0, 0 if body == near else -3)) for body in (0, 1)))
    red, _, blue = pixels(world, {near: (1, 0, 0, 0.7), 1 - near: (0, 0, 1, 0.7)})[43, 82]
    assert red > blue + 50


def test_a_wholly_transparent_body_leaves_no_shadow():
    floor = Plane(), (0, 0, 0)
    invisible = pixels(world_of(floor, (CUBE, (0, 2, 0))), {1: "none"}, ABOVE)
    assert (invisible == pixels(world_of(floor), None, ABOVE)).all()


def test_a_body_is_clearer_under_a_transparent_plane():
    world = world_of((Plane(), (0, 2, 0)), (CUBE, (0, 0, 0)))
    under_opaque, under_clear = (
        pixels(world, {0: (1, 1, 1, opacity), 1: "red"}, ABOVE)[45, 80] for opacity in (1, 0.3)
    )
    assert 30 < under_clear[2] < under_opaque[2] - 50


def test_a_body_is_a_key_like_its_index():
    world = world_of((CUBE, (-2, 0, 0)), (CUBE, (2, 0, 0)))
    assert (pixels(world, {world.bodies[1]: "red"}) == pixels(world, {1: "red"})).all()


def test_a_pages_legend_keeps_the_opacity(tmp_path):
    world = World()
    glass = world.add(CUBE, name="glass")
    path = figures.export(world.record(0), tmp_path / "a.html", colours={glass: "#11223344"})
    assert "background: #11223344" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("colours", "message"),
    [
        ("red", "colours must be a dict"),
        (["red"], "colours must be a dict"),
        ({0: (1, 0, 0, 2)}, "colours must hold.*from 0 to 1"),
        ({0: (255, 0, 0)}, "colours must hold.*from 0 to 1"),
        ({0: (1, 0, 0, math.nan)}, "colours must hold"),
        ({0: "#ff00000"}, "colours must hold.*#rrggbbaa"),
        ({7: "red"}, "colours must be keyed.*run.names"),
    ],
)
def test_bad_colours_are_refused_with_the_cure(colours, message):
    with pytest.raises((TypeError, ValueError), match=message):
        figures.play(world_of((CUBE, (0, 0, 0))).record(0), colours=colours)


def test_a_removed_body_is_refused_as_a_key():
    world = world_of((CUBE, (0, 0, 0)))
    run, (body,) = world.record(0), world.bodies
    world.remove(body)
    with pytest.raises(ValueError, match=r"colours has the key <removed body 0>.*name"):
        figures.still(run, colours={body: "red"})
