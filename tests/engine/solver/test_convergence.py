"""Cases in which the iterative solver, or its choice of when to stop, could be led astray."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import nnls

from physics import Box, Material, Plane, Quat, Sphere, World, geometry
from physics._engine.solver.conjugate_gradient import minimise_quadratic

DT = 1 / 60
NUMBERS = st.floats(-3, 3)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(NUMBERS, NUMBERS, st.floats(0.5, 3), NUMBERS, st.floats(0.5, 3))
def test_an_accelerating_step_is_the_best_that_does_not_go_back(x, y, first, mixed, second):
    matrix, target = np.array([[first, mixed], [0, second]]), np.array([x, y])
    (uu, uv), (_, vv) = matrix.T @ matrix
    # Only v must not be negative, so u is the difference of two numbers that are not.
    (forwards, v, backwards), _ = nnls(np.c_[matrix, -matrix[:, 0]], target)
    found = minimise_quadratic(*(-matrix.T @ target), uu, uv, vv)
    assert found == pytest.approx((forwards - backwards, v), abs=1e-6)


# In the last six, the solver's best step would go back along its last search direction.
@pytest.mark.parametrize("seed", [0, 1, 2, 3, 326, 973, 1248, 1674, 1690, 2727])
def test_a_corner_that_strikes_the_floor_obeys_coulombs_law(seed):
    chance, world = np.random.default_rng(seed), World(gravity=(0, 0, 0))
    friction = chance.uniform(0.1, 1)
    material, brick = Material(dynamic_friction=friction), Box(size=chance.uniform(0.2, 1, 3))
    world.add(Plane(), kind="static", material=material)
    body = world.add(brick, orientation=chance.normal(size=4), material=material)
    corner = geometry.support(brick, body.pose, (0, -1, 0))
    body.velocity = before = (10 * chance.normal(), -20, 10 * chance.normal())
    body.position = (0, 20 * DT * (1 - 1e-9) - corner.y, 0)  # It strikes as the step ends.
    world.step()
    kick = np.subtract(body.velocity, before)
    velocity = np.add(body.velocity, np.cross(body.angular_velocity, corner))
    drag, slip = kick[::2] / kick[1], velocity[::2]
    assert velocity[1] == pytest.approx(0, abs=1e-6)
    assert np.linalg.norm(drag) <= friction + 1e-9
    assert drag * np.linalg.norm(slip) == pytest.approx(-friction * slip, abs=1e-6)


def test_a_gentle_corner_strikes_in_its_turn_before_a_swift_one(bench):
    """The plank's left end comes down at 0.4 m/s and its right end at 2, both within one step."""
    tilt, gap = 0.012, 0.001
    height = gap + np.sin(tilt) + 0.1 * np.cos(tilt)
    plank = {
        "position": (0, height, 0),
        "orientation": Quat.from_axis_angle((0, 0, 1), tilt),
        "velocity": (0, -1.2, 0),
        "angular_velocity": (0, 0, -0.8),
    }
    parts = [(Box(size=(2, 0.2, 0.2)), plank), (Plane(), {"kind": "static"})]
    world, *_ = bench.build(parts, gravity=0, report_events=True)
    world.step()
    assert world.events[0].time == pytest.approx(gap / 0.4, rel=0.01)


@pytest.mark.parametrize("ratio", [10, 100, 300])
def test_a_heavy_ball_bounces_off_a_light_crate_that_nearly_touches_a_wall(bench, ratio):
    """The contacts with the wall are open, and must not hinder the solving of the rest."""
    cube, (rubber, wood) = Box(size=(1, 1, 1)), bench.materials(0.5, restitution=0.5)
    falling = {"position": (0, 1.45, 0), "velocity": (0, -6, 0), "mass": ratio, "material": rubber}
    parts = [
        (Sphere(radius=0.4), falling),
        (cube, {"position": (0, 0.5, 0), "material": wood}),
        (cube, {"position": (1.005, 0.5, 0), "kind": "static"}),
        (Plane(), {"kind": "static"}),
    ]
    world, ball, *_ = bench.build(parts, gravity=0)
    world.step()
    assert ball.velocity == pytest.approx((0, 3, 0), abs=3e-4)


# In the last four, conjugate-gradient steps of full length would overshoot further each time,
# and multiply the energy.
@pytest.mark.parametrize("seed", [0, 1, 2, 3, 369, 645, 807, 853])
def test_tonnes_that_crash_onto_kilograms_do_not_explode(seed):
    chance, world = np.random.default_rng(seed), World()
    draw = chance.uniform
    world.add(Plane(), kind="static")
    for level in range(6):
        orientation, is_box = chance.normal(size=4), chance.random() < 0.6
        world.add(
            Box(size=draw(0.5, 1, 3)) if is_box else Sphere(radius=draw(0.25, 0.5)),
            position=(draw(-0.3, 0.3), 1 + 1.8 * level, draw(-0.3, 0.3)),
            orientation=orientation,
            velocity=(0, -15, 0),
            angular_velocity=3 * chance.normal(size=3),
            mass=chance.choice([1, 1000]),
            material=Material(restitution=chance.choice([0, 0.3, 0.6])),
        )
    energy = world.record(1).energies.total
    assert (energy - np.minimum.accumulate(energy)).max() < 0.06 * energy[0]


def test_friction_is_not_warm_started_where_nothing_presses():
    """A contact inherits friction alone when its normal turns by over a right angle in a step."""
    world = World(gravity=(0, 0, 0))
    world.add(Plane(), kind="static")
    crate = world.add(Box(size=(1, 1, 1)), position=(0, 0.505, 0), velocity=(1, 0, 0))
    world.step()
    assert world._state.contacts_used == 4
    world._state.contacts.array["friction_impulse"][:4] = (0, 0, 5)
    world.step()
    assert crate.velocity == (1, 0, 0)


@pytest.mark.parametrize("speed", [0, 3, 30])
def test_a_stack_that_slides_on_ice_stands_as_well_as_one_at_rest(speed):
    world = World(sleeping=False)
    world.add(Plane(), kind="static", material=Material(dynamic_friction=0))
    for level in range(20):
        world.add(Box(size=(1, 1, 1)), position=(0, level + 0.5, 0), velocity=(speed, 0, 0))
    run = world.record(5, every=6)
    places = run.positions[:, 1:] - np.multiply.outer(run.times, (speed, 0, 0))[:, None]
    assert np.abs(places - places[0]).max() < 3e-4


@pytest.mark.parametrize("ratio", [1000, 10_000])
def test_a_heavy_ball_rebounds_from_any_point_of_a_light_crate(ratio):
    draw = np.random.default_rng(0).uniform
    for _ in range(100):
        world, height, restitution = World(gravity=(0, 0, 0)), draw(0.2, 1), draw(0.1, 1)
        world.add(Plane(), kind="static")
        world.add(Box(size=(draw(0.8, 2), height, draw(0.8, 2))), position=(0, height / 2, 0))
        ball = world.add(
            Sphere(radius=0.3),
            mass=ratio,
            position=(draw(-0.35, 0.35), height + 0.35, draw(-0.35, 0.35)),
            velocity=(0, -6, 0),
            material=Material(restitution=restitution),
        )
        world.step()
        assert ball.velocity.y == pytest.approx(6 * restitution, rel=1e-4)
