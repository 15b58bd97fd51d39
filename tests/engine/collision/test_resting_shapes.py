"""Every shape rests on every other, rolls as it should, and slides over seams."""

import itertools
import math

import numpy as np
import pytest

from physics import Box, Capsule, ConvexHull, Cylinder, Material, Plane, Quat, World, solvers
from tests.engine.collision.samples import BODIES, CUBE, FLOORS, LYING, lowest, stand, terrain

G = 9.81


def world_on(floor, *, tilt=0.0, material=None, **options):
    world, slope = World(**options), Quat.from_axis_angle((0, 0, 1), -tilt)
    if floor in FLOORS:
        pieces = [FLOORS[floor]]
    else:
        tile = Box(size=(1, 1, 1)) if floor == "box tiles" else ConvexHull(CUBE)
        pieces = [(tile, (x, -0.5, z)) for x in range(-4, 5) for z in range(-2, 3)]
    for shape, at in pieces:
        position = slope.rotate(at)
        world.add(shape, kind="static", position=position, orientation=slope, material=material)
    return world, slope


@pytest.mark.parametrize(("floor", "name"), list(itertools.product(FLOORS, BODIES)))
def test_a_body_lands_stays_put_and_sleeps(floor, name):
    world, _ = world_on(floor)
    body = stand(world, name, (0, 0.05, 0))
    start = body.position
    world.record(seconds=1)
    np.testing.assert_allclose(body.position, start - (0, 0.05, 0), atol=1e-5)
    assert body.asleep


@pytest.mark.parametrize(("floor", "name"), list(itertools.product(FLOORS, BODIES)))
def test_the_simple_solver_holds_a_body_at_its_slack(floor, name):
    world, _ = world_on(floor, solver=solvers.Simple())
    body = stand(world, name, (0, 0.05, 0))
    start = body.orientation.rotate((0, 1, 0))
    world.record(seconds=1)
    assert -0.02 < lowest(body) < 0
    assert body.orientation.rotate((0, 1, 0)).dot(start) > 0.99


@pytest.mark.parametrize("name", ["drum", "table"])
def test_a_stack_stands(name):
    world, _ = world_on("mesh", sleeping=False)
    height = {"drum": 0.7, "table": 0.6}[name]
    for level in range(5):
        stand(world, name, (0.003 * level, height * level, 0))
    run = world.record(seconds=5, every=60)
    assert abs(run.positions - run.positions[0]).max() < 1e-3


@pytest.mark.parametrize("shape", [Capsule(0.3, 1), Cylinder(0.3, 1)], ids=repr)
def test_a_rod_rests_in_the_groove_between_two_others(shape):
    world = World(sleeping=False)
    for x in (-0.36, 0.36):
        world.add(shape, kind="static", position=(x, 0, 0), orientation=LYING)
    rod = world.add(shape, position=(0, 0.48, 0.2), orientation=LYING)
    world.record(seconds=2)
    np.testing.assert_allclose(rod.position, (0, 0.48, 0.2), atol=1e-4)


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize(
    ("solver", "error"), [(solvers.Accurate(), 1e-4), (solvers.Simple(), 0.01)]
)
def test_a_cylinder_rolls_down_a_slope_at_two_thirds_g_sin_theta(floor, solver, error):
    world, slope = world_on(floor, tilt=0.35, solver=solver)
    position = slope.rotate((-2.5, 0.3, 0))
    log = world.add(Cylinder(0.3, 0.9), position=position, orientation=slope * LYING)
    world.record(seconds=2)
    assert log.velocity.length() / 2 == pytest.approx(2 / 3 * G * math.sin(0.35), rel=error)


@pytest.mark.parametrize(("tangent", "topples"), [(0.45, False), (0.55, True)])
def test_a_cylinder_topples_when_its_centre_passes_its_rim(tangent, topples):
    rough = Material(static_friction=2)
    world, slope = world_on("plane", tilt=math.atan(tangent), material=rough)
    turned = slope * Quat.from_axis_angle((0, 1, 0), 0.6)
    position = slope.rotate((0, 0.5, 0))
    drum = world.add(Cylinder(0.25, 1), position=position, orientation=turned, material=rough)
    world.record(seconds=2)
    assert (drum.orientation.rotate((0, 1, 0)).dot(slope.rotate((0, 1, 0))) < 0.999) == topples


@pytest.mark.parametrize("floor", ["mesh", "compound", "box tiles", "hull tiles"])
@pytest.mark.parametrize("name", BODIES)
@pytest.mark.parametrize("speed", [0.3, 4])
def test_a_body_slides_over_seams_as_if_there_were_none(floor, name, speed):
    ice, velocity = Material(dynamic_friction=0), (speed, 0, speed / 5)
    world, _ = world_on(floor, material=ice)
    body = stand(world, name, (-speed / 2 - 0.2, 0, 0.1), velocity=velocity, material=ice)
    run = world.record(seconds=1.2)
    assert abs(run.velocities[:, body] - velocity).max() < 1e-4


@pytest.mark.parametrize("name", ["ball", "box", "log"])
@pytest.mark.parametrize("speed", [1, 6])
def test_a_ramp_in_a_mesh_turns_a_body_as_a_tilted_plane_does(name, speed):
    ice, heights = Material(dynamic_friction=0), []
    planes = [(Plane(), Quat()), (Plane(), Quat.from_axis_angle((0, 0, 1), math.atan(0.3)))]
    for pieces in (planes, [(terrain(lambda x, z: 0.3 * np.maximum(x, 0), size=16), Quat())]):
        world = World()
        for shape, turn in pieces:
            world.add(shape, kind="static", orientation=turn, material=ice)
        body = stand(world, name, (-1, 0, 0.2), velocity=(speed, 0, 0), material=ice)
        heights.append(world.record(seconds=1.2).positions[:, body, 1])
    np.testing.assert_allclose(heights[1], heights[0], atol=0.01 * np.ptp(heights[0]) + 1e-3)


def test_a_ball_rolls_off_the_end_of_a_mesh_as_off_a_box():
    ends = []
    for floor in ("box", "mesh"):
        world, _ = world_on(floor)
        ball = stand(
            world, "ball", (3.6, 0, 0.03), velocity=(0.8, 0, 0), angular_velocity=(0, 0, -2)
        )
        world.record(seconds=1.3)
        ends.append(ball.position)
    assert ends[0].y < -0.5
    np.testing.assert_allclose(ends[1], ends[0], atol=0.01)


@pytest.mark.parametrize("shift", [0, 0.001, 0.005, 0.09])
def test_bodies_land_on_fine_rolling_ground_without_sinking_or_jumping(shift):
    """At a saddle, a neighbour can seem to put the body beneath a triangle."""
    ground, world = terrain(lambda x, z: 0.1 * np.sin(x) * np.cos(z), size=16, cells=160), World()
    world.add(ground, kind="static")
    for index, name in enumerate(list(BODIES) * 4):
        stand(world, name, (2 * (index % 7) - 6 + shift, 1, 2 * (index // 7) - 4))
    run = world.record(seconds=1.5)
    assert np.linalg.norm(np.diff(run.bounds.mean(axis=2), axis=0), axis=2).max() < 0.1
    assert max(each.depths.max(initial=0) for each in run.contacts) < 0.003
    assert min(lowest(body) for body in world.bodies[1:]) > -0.101


@pytest.mark.parametrize("seed", [1, 2])
def test_thin_legs_on_jagged_ground_get_no_false_overlap(seed):
    random, world = np.random.default_rng(seed), World()
    world.add(terrain(lambda x, z: random.normal(size=x.shape) * 0.08, 20, 50), kind="static")
    for x, z in itertools.product(range(-6, 7, 3), repeat=2):
        world.add(BODIES["table"][0], position=(x, 2, z), orientation=random.normal(size=4))
    run = world.record(seconds=2.5)
    assert max(each.depths.max(initial=0) for each in run.contacts) < 0.02
