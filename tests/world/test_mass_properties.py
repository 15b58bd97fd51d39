"""A body's own centre of mass and inertia."""

import numpy as np
import pytest

from physics import Box, Capsule, ConvexHull, Cylinder, Material, Plane, Quat, Sphere, World
from tests.engine.joints.mechanisms import period_of

CORNERS = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]


def test_a_weighted_ball_rocks_with_the_textbook_period():
    world, rough, (r, d, inertia) = World(), Material(static_friction=1), (0.1, 0.02, 0.008)
    world.add(Plane(), kind="static", material=rough)
    weighted = {"mass": 2, "centre_of_mass": (0, -d, 0), "inertia": (0.006, 0.008, inertia)}
    tilted = {"position": (0, r, 0), "orientation": Quat.from_axis_angle((0, 0, 1), 0.05)}
    ball = world.add(Sphere(radius=r), material=rough, **weighted, **tilted)
    run = world.record(10)
    exact = 2 * np.pi * np.sqrt((inertia + 2 * (r - d) ** 2) / (2 * 9.81 * d))
    assert period_of(run.orientations[:, ball, 3]) == pytest.approx(exact, rel=2e-3)
    np.testing.assert_allclose(run.positions[:, ball, 1], r, atol=2e-4)
    assert ball.shape == Sphere(radius=r)


@pytest.mark.parametrize(
    "shape", [Box(size=(1, 1, 1)), Cylinder(radius=0.5, height=1), ConvexHull(CORNERS)]
)
@pytest.mark.parametrize(("offset", "stands"), [(0.45, True), (0.55, False)])
def test_a_body_stands_while_its_centre_is_over_its_base(shape, offset, stands):
    world = World()
    world.add(Plane(), kind="static")
    body = world.add(shape, position=(0, 0.5, 0), centre_of_mass=(offset, 0, 0))
    world.record(1.5)
    assert (body.orientation.w > 0.9999) == stands


@pytest.mark.parametrize(
    "shape", [Sphere(radius=1), Capsule(radius=1, height=1), Box(size=(2, 2, 2))]
)
def test_the_shape_stays_at_the_position_and_turns_about_the_centre(shape):
    world = World(gravity=(0, 0, 0), time_step=0.01)
    body = world.add(shape, centre_of_mass=(0.5, 0, 0), angular_velocity=(0, np.pi, 0))
    assert world.raycast(origin=(9, 0, 0), direction=(-1, 0, 0)).point == pytest.approx((1, 0, 0))
    run = world.record(1)
    np.testing.assert_allclose([body.position, run.positions[-1, 0]], [(1, 0, 0)] * 2, atol=1e-9)
    np.testing.assert_allclose(run.bounds[-1, 0, :, 0], (0, 2), atol=1e-9)
    world.remove(body)
    assert world._state.general_shapes == 0


def test_an_inertia_may_be_a_matrix():
    tensor = np.array([[2, 0.3, 0], [0.3, 3, 0.1], [0, 0.1, 4]])
    body = World().add(Sphere(radius=1), mass=5, inertia=tensor)
    body.apply_angular_impulse((1, 2, 3))
    np.testing.assert_allclose(body.angular_velocity, np.linalg.solve(tensor, (1, 2, 3)))
