"""A program's forces: a smooth one is followed to second order, and a jump acts as it is given."""

import numpy as np
import pytest

from physics import Box, Plane, Sphere, World

DT = 1 / 60


def pushed(force_of, steps, **start):
    world = World(gravity=(0, 0, 0))
    ball, states = world.add(Sphere(radius=0.1), **start), []
    for step in range(steps):
        if (force := force_of(step, ball)) is not None:
            ball.apply_force((force, 0, 0))
        world.step()
        states.append((ball.position.x, ball.velocity.x))
    return np.array(states).T


@pytest.mark.parametrize(
    "forces", [[5], [5, 3], [5, -5] * 4, [2] * 6 + [2.1] * 6, [0, 0, 7, 7, 7, 0, 1, 1]], ids=str
)
def test_a_force_that_jumps_gives_exactly_its_impulse_in_each_step(forces):
    _, velocities = pushed(lambda step, _: (forces + [None] * 5)[step], len(forces) + 5)
    assert velocities == pytest.approx(np.cumsum(forces + [0] * 5) * DT, abs=1e-15)


@pytest.mark.parametrize("stiffness", [1, 100, 400])
@pytest.mark.parametrize("phase", [0, 1, np.pi / 2])
@pytest.mark.parametrize("rest", [0, 0.3])
def test_a_spring_keeps_its_amplitude(stiffness, phase, rest):
    rate = stiffness**0.5
    start = {"position": (rest + np.cos(phase), 0, 0), "velocity": (rate * np.sin(phase), 0, 0)}
    places, _ = pushed(lambda _, ball: stiffness * (rest - ball.position.x), 1800, **start)
    assert np.abs(places[-400:] - rest).max() == pytest.approx(1, rel=0.02)


@pytest.mark.parametrize("damping", [0.05, 0.5, 0.7, 1, 1.5, 1.9])
def test_a_damper_is_stable_wherever_eulers_method_is(damping):
    _, velocities = pushed(lambda _, ball: damping * (2 - ball.velocity.x) / DT, 400)
    assert velocities[-2:] == pytest.approx(2, abs=1e-6)


def test_a_rising_push_that_friction_holds_moves_nothing():
    world = World()
    world.add(Plane(), kind="static")
    crate = world.add(Box(size=(1, 0.5, 1)), position=(0, 0.25, 0))
    for step in range(60):
        crate.apply_force((4.5 * step / 60, 0, 0))
        world.step()
    assert abs(crate.position.x) < 1e-7


def test_an_error_in_the_function_of_forces_leaves_the_bodies_where_they_were():
    def failing(*_):
        raise KeyError

    world = World(forces=failing)
    ball = world.add(Sphere(radius=1), velocity=(1, 2, 3), angular_velocity=(3, 2, 1))
    before = ball.pose, ball.velocity
    with pytest.raises(KeyError):
        world.step()
    assert (ball.pose, ball.velocity) == before
