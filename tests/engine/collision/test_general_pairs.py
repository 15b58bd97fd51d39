"""The caller's frame, fast bodies, the bowl, and the same bits however a world is run."""

import itertools
import math
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from physics import (
    Box,
    Compound,
    ConvexHull,
    Material,
    Plane,
    Pose,
    Quat,
    Sphere,
    World,
    geometry,
    scenes,
    solvers,
)
from tests.engine.collision.samples import BODIES, CUBE, FLOORS, TABLE, lowest, stand, terrain

OFFSET = (3.0, -1.0, 2.0)


def test_an_off_centre_hull_moves_as_the_box_that_it_is():
    turn, world = Quat(1, 2, 3, 4).normalised(), World()
    options = {"orientation": turn, "velocity": (1, 2, 0), "angular_velocity": (3, 0, 1), "mass": 2}
    box = world.add(Box(size=(1, 2, 3)), position=turn.rotate(OFFSET), ignores="default", **options)
    hull = world.add(ConvexHull(CUBE * (1, 2, 3) + OFFSET), **options)
    np.testing.assert_allclose(hull.position, 0, atol=1e-15)
    for body in (box, hull):
        body.apply_impulse((0, 1, 2), at=(1, 1, 1))
        body.apply_force((50, 0, 0), at=(0, 2, 0))
    run = world.record(seconds=0.5)
    np.testing.assert_allclose(hull.centre_of_mass, box.position, atol=1e-9)
    np.testing.assert_allclose(hull.pose.to_world(OFFSET), box.position, atol=1e-9)
    np.testing.assert_allclose(hull.velocity_at((1, 0, 0)), box.velocity_at((1, 0, 0)), atol=1e-9)
    np.testing.assert_allclose(run.positions[-1, hull], hull.position, atol=1e-12)
    np.testing.assert_allclose(run.bounds[:, hull], run.bounds[:, box], atol=1e-9)
    of_box, of_hull = world.advance(0.025)
    np.testing.assert_allclose(of_hull.to_world(OFFSET), of_box.position, atol=1e-9)


def test_setting_a_pose_means_the_callers_frame():
    body = World().add(TABLE, density=700, position=(1, 2, 3))
    body.orientation = Quat(1, 2, 3, 4)
    assert body.position == pytest.approx((1, 2, 3))
    body.position = (4, 5, 6)
    assert body.centre_of_mass == pytest.approx(
        Pose((4, 5, 6), (1, 2, 3, 4)).to_world(TABLE.centre_of_mass)
    )
    assert body.mass == pytest.approx(700 * TABLE.volume)


def test_a_kinematic_door_turns_about_its_origin_and_sweeps_a_ball_along():
    world = World(gravity=(0, 0, 0))
    leaf = ConvexHull(CUBE * (2, 1, 0.1) + (1, 0, 0))
    door = world.add(leaf, kind="kinematic", angular_velocity=(0, 1, 0))
    ball = world.add(Sphere(radius=0.2), position=(1.5, 0, -0.5))
    world.record(seconds=0.5)
    assert door.position == (0, 0, 0)
    assert ball.velocity.z < -1


def test_a_mesh_cannot_be_dynamic():
    world = World()
    with pytest.raises(ValueError, match="ConvexHull or a Compound"):
        world.add(FLOORS["mesh"][0])
    assert world.bodies == ()


@pytest.mark.parametrize(("floor", "name"), list(itertools.product(FLOORS, BODIES)))
def test_a_flat_drop_bounces_to_e_squared_of_its_height(floor, name):
    world = World()
    world.add(FLOORS[floor][0], kind="static", position=FLOORS[floor][1])
    body = stand(world, name, (0, 2, 0), material=Material(restitution=0.5))
    world.record(seconds=0.8)
    assert lowest(body) + body.velocity.y**2 / (2 * 9.81) == pytest.approx(0.5, rel=1e-3)


@pytest.mark.parametrize("name", BODIES)
@pytest.mark.parametrize(
    "wall", [terrain(size=40, cells=30), ConvexHull(CUBE * (40, 0.02, 40))], ids=repr
)
def test_nothing_passes_through_a_thin_wall_at_200_metres_a_second(name, wall):
    random = np.random.default_rng(0)
    for _ in range(10):
        world = World()
        world.add(wall, kind="static")
        body = world.add(
            BODIES[name][0],
            position=(0, random.uniform(4, 7), 0),
            orientation=random.normal(size=4),
            velocity=(random.uniform(-60, 60), -200, random.uniform(-60, 60)),
            material=Material(restitution=random.choice([0, 0.5])),
        )
        for _ in range(5):
            world.step()
            assert body.centre_of_mass.y > 0


def test_a_ball_stays_in_a_cup_made_of_boxes():
    walls = [
        (Box(size=(0.1, 1, 1.1)), Pose(turn.rotate((0.5, 0.5, 0)), turn))
        for turn in (Quat.from_axis_angle((0, 1, 0), k * math.pi / 2) for k in range(4))
    ]
    world = World()
    world.add(Plane(), kind="static")
    cup = world.add(Compound([(Box(size=(1.1, 0.1, 1.1)), Pose()), *walls]), position=(0, 0.05, 0))
    ball = world.add(Sphere(radius=0.2), mass=0.2, position=(0, 0.8, 0), velocity=(4, -2, 3))
    world.record(seconds=3)
    x, y, z = cup.pose.to_local(ball.position)
    assert y == pytest.approx(0.25, abs=1e-3)
    assert max(abs(x), abs(z)) < 0.251


@pytest.mark.parametrize(
    "solver", [solvers.Accurate(), solvers.Simple()], ids=["accurate", "simple"]
)
def test_200_mixed_shapes_settle_in_a_mesh_bowl_and_none_escapes(solver):
    world = scenes.mesh_bowl(solver=solver)
    run = world.record(seconds=6, every=10)
    x, y, z = np.array([body.centre_of_mass for body in world.bodies[1:]]).T
    assert len(x) == 200
    assert (y < 4).all()
    assert ((x * x + z * z) / 25 + (y - 4) ** 2 / 16 < 1).all()
    assert run.energies.kinetic[-1] < 1e-4 * run.energies.kinetic.max()
    assert run.energies.total.max() <= run.energies.total[0] * (1 + 1e-9)


def test_removing_shapes_wakes_what_they_bore_and_leaves_the_rest_solid():
    world = World()
    world.add(FLOORS["hull"][0], kind="static", position=FLOORS["hull"][1])
    shelf = world.add(FLOORS["mesh"][0], kind="static", position=(0, 1, 0))
    table = stand(world, "table", (0, 1, 0))
    world.record(seconds=1)
    assert table.asleep
    world.remove(shelf)
    drum = stand(world, "drum", (2, 0.5, 0))
    world.record(seconds=1.5)
    assert [lowest(table), lowest(drum)] == pytest.approx([0, 0], abs=1e-4)


def test_a_readers_narrow_phase_sees_the_callers_frame():
    world = World(solver=solvers.Simple(narrow_phase=geometry.collide))
    world.add(Plane(), kind="static")
    hull = stand(world, "hull")
    world.record(seconds=0.5)
    assert -0.02 < lowest(hull) < 0


def test_a_copy_and_a_pickle_do_just_what_the_original_does():
    world = scenes.mesh_bowl(count=40)
    world.record(seconds=0.7)
    world.remove(world.bodies[5])
    copies = [world.copy(), pickle.loads(pickle.dumps(world))]
    expected = world.record(seconds=1).positions
    for copy in copies:
        np.testing.assert_array_equal(copy.record(seconds=1).positions, expected)


def in_a_new_process(code, **environment):
    command = [sys.executable, "-c", f"from physics import *\n{code}"]
    return subprocess.check_output(command, env={**os.environ, **environment}, text=True)


def test_compiled_and_interpreted_runs_give_the_same_bits():
    code = """
world = scenes.mesh_bowl(count=6)
for index, body in enumerate(world.bodies[1:]):
    body.position, body.velocity = (0.5 * (index % 3), 0.45, 0.5 * (index // 3)), (0, -2, 0)
run = world.record(seconds=0.1)
print(sum(map(len, run.contacts)), run.positions.tobytes().hex())
"""
    compiled, interpreted = (in_a_new_process(code, PHYSICS_INTERPRET=flag) for flag in "01")
    assert int(compiled.split()[0]) > 20
    assert compiled == interpreted


def test_a_world_of_boxes_and_spheres_compiles_no_general_kernel():
    code = """
from physics._engine.collision.contacts import collide_general_pairs
from physics._engine.reporting.snapshots import fit_snapshots, take_snapshots
scenes.mixed_rain().record(seconds=1)
for kernel in collide_general_pairs, fit_snapshots, take_snapshots:
    print(kernel.__globals__['_machine_code'] is None)
"""
    assert in_a_new_process(code).split() == ["True", "True", "False"]


def test_a_trigger_of_any_shape_needs_no_general_contact_kernel(monkeypatch):
    world = World()
    world.add(Plane(), kind="static")
    world.add(Sphere(radius=0.1), position=(0, 1.5, 0))
    zone = world.add(BODIES["capsule"][0], kind="trigger", position=(0, 0.5, 0))
    with monkeypatch.context() as patched:
        patched.setattr("physics._engine.collision.contacts.collide_general_pairs", None)
        world.record(seconds=0.4)
    assert [event.kind for event in world.events] == ["trigger_begin"]

    drum = stand(world, "drum", (3, 0, 0))
    world.remove(zone)  # That must not be counted as the drum's going.
    world.record(seconds=0.3)
    assert lowest(drum) == pytest.approx(0, abs=1e-3)
