"""Random trees of joints stay closed, and conserve what they should."""

import numpy as np
import pytest

from physics import Material, Plane
from tests.engine.joints.mechanisms import G, greatest_rise, momenta, opening, random_tree

seeds = pytest.mark.parametrize("seed", range(20))


@seeds
def test_a_hanging_tree_stays_closed_and_keeps_its_energy(seed):
    run = random_tree(seed, anchored=True).record(5)
    assert opening(run) < 1e-6
    assert np.ptp(run.energies.total) < 1e-5 * run.energies.kinetic.max()


@seeds
def test_a_free_tree_keeps_its_energy_and_both_momenta(seed):
    world = random_tree(seed, anchored=False)
    before, run = momenta(world), world.record(5)
    assert opening(run) < 1e-6
    assert np.ptp(run.energies.total) < 1e-5 * run.energies.total[0]
    np.testing.assert_allclose(momenta(world), before, atol=1e-8 * np.abs(before).max())


@seeds
@pytest.mark.parametrize("anchored", [True, False])
def test_limits_hold_and_add_no_energy(seed, anchored):
    world = random_tree(seed, anchored, limits=True)
    before, run = momenta(world), world.record(5)
    assert opening(run) < 1e-6
    assert greatest_rise(run) < 1e-3 * run.energies.kinetic.max()
    if not anchored:
        np.testing.assert_allclose(momenta(world), before, atol=1e-8 * np.abs(before).max())


@seeds
def test_a_tree_that_falls_on_the_floor_stays_closed_above_it_and_gains_no_energy(seed):
    world = random_tree(seed, anchored=False, limits=seed % 2 == 0)
    floor = world.record(0).bounds[0, :, 0, 1].min() - 1
    material = Material(restitution=0.5 * (seed % 3 == 0))
    world.add(Plane(), kind="static", position=(0, floor, 0), layer="floor", material=material)
    world.gravity = (0, -G, 0)
    run = world.record(3)
    assert opening(run) < 1e-6
    assert run.bounds[:, :-1, 0, 1].min() > floor - 0.01
    assert greatest_rise(run) < 2e-3 * G * sum(body.mass for body in world.bodies[:-1])


@pytest.mark.parametrize("seed", range(6))
def test_halving_the_step_quarters_the_error(seed):
    def end(rate):
        world = random_tree(seed, anchored=True, time_step=1e-9)
        world.time_step = 1 / rate
        return world.record(0.2).positions[-1]

    coarse, medium, fine = end(240), end(480), end(960)
    assert 3 < np.linalg.norm(coarse - medium) / np.linalg.norm(medium - fine) < 5.5
