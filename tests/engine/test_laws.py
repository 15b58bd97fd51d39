"""What must hold in any scene: the laws of conservation, solid floors, and convergence."""

import numpy as np
import pytest

from benchmarks.motion import ICE, ROUGH, about_z, on_floor
from benchmarks.runs import our_runner
from physics import Box, Capsule, Material, Sphere, World
from physics.solvers import Accurate
from tests.engine.random_worlds import ELASTIC, Dice, dropped, thrown_together

G = 9.81
seeds = pytest.mark.parametrize("seed", range(25))


def lift(world):
    """The energy that would raise every body by one metre."""
    return G * sum(body.mass for body in world.bodies if body.kind == "dynamic")


def greatest_rise(energies):
    return (energies - np.minimum.accumulate(energies)).max()


@seeds
def test_energy_never_rises(seed):
    world = dropped(seed)
    assert greatest_rise(world.record(3).energies.total) < 1e-3 * lift(world)


@seeds
def test_energy_never_rises_as_a_moving_floor_sees_it(seed):
    world = dropped(seed, drift=2.0)
    run = our_runner(Accurate())(world, 3)
    seen = run._replace(velocities=run.velocities - (2, 0, 0))
    assert greatest_rise(seen.energies()) < 1e-3 * lift(world)


@seeds
def test_tonnes_that_crash_onto_kilograms_add_no_energy(seed):
    energies = dropped(seed, speed=15, masses=(1, 1000)).record(1).energies.total
    assert greatest_rise(energies) < 1e-3 * energies[0]


@seeds
def test_without_friction_elastic_bodies_keep_their_energy(seed):
    world = dropped(seed, ELASTIC)
    # An arrival under 0.1 m/s at the floor does not bounce, which loses up to 0.5 mm of height.
    assert np.ptp(world.record(3).energies.total) < 1e-3 * lift(world)
    energies = thrown_together(seed, ELASTIC).record(1.5).energies.total
    assert np.ptp(energies) < 1e-8 * energies[0]


@seeds
def test_a_free_system_keeps_both_momenta(seed):
    world = thrown_together(seed)
    run, masses = our_runner(Accurate())(world, 1.5), [body.mass for body in world.bodies]
    size = Dice(seed).size
    assert np.ptp(masses @ run.velocities, axis=0).max() < 1e-12 * sum(masses)
    assert np.ptp(run.angular_momenta(), axis=0).max() < 1e-3 * sum(masses) * size**2
    assert run.energies()[-1] < run.energies()[0]


def test_bodies_that_are_pushed_out_of_an_overlap_keep_their_angular_momentum():
    world = World(gravity=(0, 0, 0))
    for side in (-1, 1):
        sliding = {"position": (0.4 * side, 0, 0), "velocity": (0, 0.2 * side, 0), "material": ICE}
        world.add(Box(size=(1, 2, 1)), **sliding)
    run = our_runner(Accurate())(world, 1)
    assert np.linalg.norm(run.positions[-1, 1] - run.positions[-1, 0]) > 1
    assert np.ptp(run.angular_momenta(), axis=0).max() < 1e-12
    assert run.energies().max() < 1.01 * run.energies()[0]


@seeds
def test_nothing_passes_through_a_floor(seed):
    run = dropped(seed, speed=40, masses=(1, 30)).record(1)
    assert run.bounds[:, 1:, 0, 1].min() > -0.02 * Dice(seed).size


@seeds
def test_sleep_does_not_change_where_things_end_up(seed):
    asleep, awake = (dropped(seed, sleeping=each).record(8, every=60) for each in (True, False))
    assert np.abs(asleep.positions - awake.positions).max() < 1e-3


def test_some_of_those_scenes_do_fall_asleep():
    worlds = [dropped(seed) for seed in range(10)]
    for world in worlds:
        world.record(8, every=60)
    assert sum(body.asleep for world in worlds for body in world.bodies) >= 5


def toppling_rod(**options):
    world = on_floor(ICE, **options)
    shape = Capsule(radius=0.1, height=4)
    world.add(shape, position=(0, 0.1 + 2 * np.cos(0.3), 0), orientation=about_z(0.3))
    return world


def rocking_plank(**options):
    world = World(**options)
    world.add(Sphere(radius=1), kind="static", material=ROUGH)
    start = {"velocity": (-0.025, 0, 0), "angular_velocity": (0, 0, 0.5), "material": ROUGH}
    world.add(Box(size=(2, 0.1, 1)), position=(0, 1.05, 0), **start)
    return world


def ball_on_a_dome(**options):
    world = World(**options)
    world.add(Sphere(radius=3), kind="static", material=ICE)
    world.add(Sphere(radius=0.5), position=(0, 3.5, 0), velocity=(1, 0, 0))
    return world


def puck_across_a_slope(**options):
    material = Material(static_friction=0.2)
    world = on_floor(material, gravity=(3, -9, 0), **options)
    world.add(Box(size=(1, 0.02, 1)), position=(0, 0.01, 0), velocity=(0, 0, 4), material=material)
    return world


def ball_in_air(**options):
    world = World(forces=lambda _, __, velocity: velocity * -velocity.length() / 10, **options)
    world.add(Sphere(radius=0.1), velocity=(10, 10, 0))
    return world


@pytest.mark.parametrize(
    "build", [toppling_rod, rocking_plank, ball_on_a_dome, puck_across_a_slope, ball_in_air]
)
def test_halving_the_step_quarters_the_error(build):
    def end(rate):
        run = build(time_step=1 / rate).record(0.6)
        return np.append(run.positions[-1, -1], run.orientations[-1, -1])

    # At longer steps, an error across the surface is cut short by the 0.1 mm of a closed gap.
    coarse, medium, fine = end(160), end(320), end(640)
    assert 3.3 < np.linalg.norm(coarse - medium) / np.linalg.norm(medium - fine) < 5
