"""A camera that follows a body, or keeps the action in view."""

import numpy as np
import pytest

from figures import Camera
from figures._viewer.camera import box_corners
from figures._viewer.scene import Options, scene_of
from physics import Box, Plane, Sphere, World


def thrown(*velocities):
    world = World()
    world.add(Plane(), kind="static")
    for index, velocity in enumerate(velocities):
        shape = Box(size=(1, 1, 1)) if index else Sphere(radius=0.5)
        world.add(shape, position=(0, 1, 2 * index), velocity=velocity, name=f"body {index}")
    return world, world.record(3)


def on_picture(view, points):
    seen = view.project(points, 320, 180)
    return seen[..., :2] / seen[..., 2:]


@pytest.mark.parametrize("time", [0, 1, 3])
def test_a_followed_body_is_in_the_middle_and_is_not_a_dot(time):
    world, run = thrown((40, 12, 0))
    for key in world.bodies[1], "body 0", 1:
        view = scene_of([run], Options(camera=Camera(follow=key), time=time)).viewpoint
        assert on_picture(view, run.positions[60 * time, 1]) == pytest.approx((160, 90))
        assert 4 < view.distance < 15


@pytest.mark.parametrize("time", [0, 1, 2, 3])
def test_the_action_stays_in_view_without_a_body_that_is_far_away(time):
    _, run = thrown((30, 9, 0), (31, 12, 0), (29, 7, 1), (-300, 0, 0))
    view = scene_of([run], Options(camera=Camera(keep_in_view=True), time=time)).viewpoint
    corners = on_picture(view, box_corners(run.bounds[60 * time, 1:4]))
    assert ((corners >= 0) & (corners <= (320, 180))).all()
    assert view.distance < 40


def test_a_run_with_nothing_that_moves_keeps_its_camera():
    scene = scene_of([thrown()[1]], Options(camera=Camera(keep_in_view=True)))
    assert np.array_equal(scene.viewpoint.target, scene.home.target)


def test_bad_input():
    with pytest.raises(ValueError, match="follow must be a body of the run"):
        scene_of([thrown()[1]], Options(camera=Camera(follow="ball")))
    with pytest.raises(TypeError, match="follow"):
        Camera(follow=(0, 1, 0))
    with pytest.raises(ValueError, match="only one"):
        Camera(follow="ball", keep_in_view=True)
