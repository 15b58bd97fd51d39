"""Each switch of the accurate solver: right with it on, and the stated failure with it off."""

import dataclasses
import math

import numpy as np
import pytest

from physics import Box, Material, Sphere, World
from physics.solvers import Accurate, accurate
from tests.solvers.setups import BALL, CUBE, G, farthest_move, momentum_drift, on_a_floor, stack

WEIGHTLESS = (0, 0, 0)


def distance_beyond_a_thin_wall(solver):
    world = World(gravity=WEIGHTLESS, solver=solver)
    world.add(Box(size=(0.02, 9, 9)), kind="static")
    bullet = world.add(Sphere(radius=0.05), position=(-5, 0, 0), velocity=(200, 0, 0))
    world.record(0.1)
    return abs(bullet.position.x + 0.06)


def deflection_by_a_near_miss(solver):
    world = World(gravity=WEIGHTLESS, solver=solver)
    world.add(BALL, kind="static")
    ball = world.add(BALL, position=(-3.3, 0, 1.01), velocity=(60, 0, 0))
    world.record(0.2)
    return math.dist(ball.velocity, (60, 0, 0))


def worst_error_in_a_bounces_height(solver):
    errors = []
    for height in np.linspace(1.9, 2.1, 5):
        drop = {"position": (0, height + 0.5, 0)}
        world, ball = on_a_floor(solver, Material(restitution=0.5), BALL, **drop)
        world.record(0.8)
        errors.append((ball.position.y - 0.5 + ball.velocity.y**2 / (2 * G)) / (height / 4) - 1)
    return np.abs(errors).max()


def speed_lost_over_tiles(solver):
    world, ice = World(solver=solver), Material(dynamic_friction=0)
    for x in range(8):
        world.add(CUBE, kind="static", position=(x, -0.5, 0))
    puck = world.add(CUBE, position=(0.03, 0.4997, 0), velocity=(5, 0, 0), material=ice)
    world.record(1)
    return math.dist(puck.velocity, (5, 0, 0))


def sag_of_a_stack_on_few_sweeps(solver):
    """Given all the sweeps that it wants, a cold start is as exact, and only slower."""
    return farthest_move(stack(dataclasses.replace(solver, max_sweeps=16), [1] * 6), 5)


def worst_sway_of_tall_stacks(solver):
    return max(farthest_move(stack(solver, [1] * 30, seed), 20) for seed in range(3))


def crushing_by_a_heavy_cube(solver):
    return farthest_move(stack(solver, [1, 1000]), 5)


def overlap_left(solver):
    world, cube = on_a_floor(solver, position=(0, 0.3, 0))
    world.record(2)
    return abs(0.5 - cube.position.y)


def error_in_a_fall(solver):
    world = World(solver=solver)
    ball = world.add(BALL)
    world.record(1)
    return abs(ball.position.y + G / 2)


# The experiment, the most that it may give with the switch on, and the least with it off.
FAILURES = {
    "continuous": (distance_beyond_a_thin_wall, 1e-3, 10),
    "look_ahead": (deflection_by_a_near_miss, 1e-12, 1),
    "timed_impacts": (worst_error_in_a_bounces_height, 1e-4, 0.01),
    "smooth_seams": (speed_lost_over_tiles, 1e-3, 1),
    "warm_start": (sag_of_a_stack_on_few_sweeps, 1e-3, 0.01),
    "symmetric_sweeps": (worst_sway_of_tall_stacks, 1e-3, 0.01),
    "conjugate_gradient": (crushing_by_a_heavy_cube, 1e-3, 0.01),
    "projection": (overlap_left, 1e-3, 0.199),
    "mean_velocity": (error_in_a_fall, 1e-9, 0.08),
    "gyroscopic": (momentum_drift, 1e-12, 0.05),
}


@pytest.mark.parametrize("switch", FAILURES)
def test_a_switch_prevents_its_failure(switch):
    experiment, most_when_on, least_when_off = FAILURES[switch]
    assert experiment(Accurate()) < most_when_on
    assert experiment(Accurate(**{switch: False})) > least_when_off


@pytest.mark.parametrize("reuse", [True, False])
def test_reusing_contacts_spares_a_resting_pair_the_narrow_phase(reuse, monkeypatch):
    world = stack(Accurate(reuse_contacts=reuse), [1] * 5)
    assert farthest_move(world, 1) < 1e-4
    collided = []
    monkeypatch.setattr(
        accurate, "filter_internal_edges", lambda _, pairs, __: collided.extend(pairs)
    )
    world.step()
    assert len(collided) == (0 if reuse else 5)


def test_every_switch_is_tried():
    switches = {field.name for field in dataclasses.fields(Accurate) if field.type is bool}
    assert switches == {*FAILURES, "reuse_contacts"}


def test_a_limit_on_sweeps_is_obeyed():
    assert crushing_by_a_heavy_cube(Accurate(max_sweeps=2)) > 0.01
