"""A reader's own functions in the engine's place, and what happens when a simulation blows up."""

import math
import pickle

import numpy as np
import pytest

from physics import Box, Material, Plane, SimulationError, Sphere, World, geometry, mechanics
from physics.solvers import Accurate, Simple

BALL = Sphere(radius=0.5)
INTEGRATORS = [
    mechanics.explicit_euler,
    mechanics.semi_implicit_euler,
    mechanics.verlet,
    mechanics.runge_kutta_4,
]


def on_a_spring(solver, forces, **options):
    world = World(gravity=(0, 0, 0), solver=solver, forces=forces, **options)
    return world, world.add(BALL, mass=2, position=(1, 0, 0))


def tumble_down(solver, friction=0.5):
    world, rubber = World(solver=solver), Material(dynamic_friction=friction, restitution=0.5)
    world.add(Plane(), kind="static", material=rubber)
    world.add(BALL, position=(0, 0.6, 0), material=rubber)
    world.add(Box(size=(1, 0.5, 0.7)), position=(0.3, 2, 0), orientation=(4, 3, 2, 1))
    return world.record(1)


@pytest.mark.parametrize(("solver", "order"), [(Accurate(), 2), (Simple(), 1)])
def test_a_spring_force_gives_a_cosine(solver, order):
    errors = []
    for time_step in (0.01, 0.005):
        world, ball = on_a_spring(solver, lambda body, x, v: -body.mass * x, time_step=time_step)
        world.record(1)
        errors.append(abs(ball.position.x - math.cos(1)))
    assert math.log2(errors[0] / errors[1]) == pytest.approx(order, abs=0.05)


def test_drag_gives_a_terminal_speed_and_only_free_bodies_are_asked(solver):
    asked = set()

    def drag(body, position, velocity):
        asked.add(body)
        return np.array(velocity) * -10

    world = World(solver=solver, forces=drag)
    world.add(BALL, kind="static", position=(9, 0, 0))
    world.add(BALL, position=(-9, 0, 0)).enabled = False
    ball = world.add(BALL, mass=2)
    world.record(4)
    assert ball.velocity.y == pytest.approx(-2 * 9.81 / 10)
    assert asked == {ball}


@pytest.mark.parametrize("solver", [Accurate(), Simple(integrator=mechanics.verlet)])
def test_a_force_function_wakes_a_sleeper(solver):
    world, ball = on_a_spring(solver, lambda *_: (2 * (world.time > 0.999), 0, 0))
    world.record(1)
    assert ball.asleep
    world.record(1)
    assert ball.velocity.x == pytest.approx(1)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_an_integrator_moves_a_body_as_it_moves_a_number(integrator):
    world, ball = on_a_spring(Simple(integrator=integrator), lambda _, x, v: -8 * x - v)
    world.gravity, x, v = (3, 0, 0), 1.0, 0.0
    for _ in range(60):
        ball.apply_force((2, 0, 0))
        world.step()
        x, v = integrator(x, v, lambda x, v: 3 + (2 - 8 * x - v) / 2, 1 / 60)
    assert (ball.position.x, ball.velocity.x) == pytest.approx((x, v), abs=1e-13)


@pytest.mark.parametrize(
    ("plugin", "friction"),
    [
        ({"integrator": mechanics.semi_implicit_euler}, 0.5),
        ({"impulse": mechanics.collision_impulse}, 0.5),
        # A Hit's points lie between the surfaces, which would give friction a shorter arm.
        ({"narrow_phase": geometry.collide}, 0),
    ],
)
def test_the_books_own_function_as_a_plugin_changes_nothing(plugin, friction):
    run, plain = tumble_down(Simple(**plugin), friction), tumble_down(Simple(), friction)
    assert sum(map(len, run.contacts)) > 20
    assert run.positions == pytest.approx(plain.positions, abs=1e-9)


def test_a_narrow_phase_decides_what_touches_and_at_how_many_points():
    def many_points(*pair):
        hit = geometry.collide(*pair)
        return hit and geometry.Hit(hit.normal, hit.depth, hit.points * 40)

    assert tumble_down(Simple(narrow_phase=lambda *_: None)).positions[-1, 1:, 1].max() < -2
    assert (
        tumble_down(Simple(narrow_phase=many_points, iterations=1)).positions[-1, 1:, 1].min() > 0
    )


def test_an_impulse_rule_decides_the_rebound():
    world = World(gravity=(0, 0, 0), solver=Simple(impulse=lambda u, mass, e: -3 * u * mass))
    world.add(Plane(), kind="static")
    ball = world.add(BALL, mass=7, position=(0, 0.6, 0), velocity=(0, -1, 0))
    world.record(0.5)
    assert ball.velocity == pytest.approx((0, 2, 0))


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("integrator", None),
        ("integrator", (1, 2, 3)),
        ("integrator", ((0, 0), (0, 0, 0))),
        ("impulse", None),
        ("impulse", (0, 1, 0)),
        ("narrow_phase", True),
        ("narrow_phase", geometry.Hit((0, 0, 0), 0.1, ((0, 0, 0),))),
        ("narrow_phase", geometry.Hit((0, 1, 0), -0.1, ((0, 0, 0),))),
        ("narrow_phase", geometry.Hit((0, 1, 0), 0.1, (0, 0, 0))),
        ("narrow_phase", geometry.Hit((0, 1, 0), 0.1, None)),
    ],
)
def test_a_result_of_the_wrong_form_names_the_plugin(name, result):
    with pytest.raises((TypeError, ValueError), match=f"{name}'s"):
        tumble_down(Simple(**{name: lambda *_: result}))


@pytest.mark.parametrize("result", [None, 3.0, (1, 2)])
def test_a_bad_force_is_named_and_changes_nothing(solver, result):
    world, first = on_a_spring(solver, lambda body, x, v: (1, 0, 0) if body is first else result)
    second = world.add(BALL, position=(9, 0, 0))
    with pytest.raises((TypeError, ValueError), match="forces' result"):
        world.step()
    world.remove(second)
    world.step()
    assert (world.time, first.velocity.x) == pytest.approx((1 / 60, 1 / 120))


FIERCE_FORCES = {
    "stiff": lambda body, x, v: x * -1e7,
    "infinite": lambda body, x, v: x * -1e200 * 1e200,
    "not a number": lambda body, x, v: np.array([math.inf - math.inf, 0, 0]),
    "power": lambda body, x, v: (-((3 * x.x) ** 999), 0, 0),
    "exponential": lambda body, x, v: (math.exp(9 * x.x), 0, 0),
}


@pytest.mark.parametrize("force", FIERCE_FORCES)
@pytest.mark.parametrize(
    "solver", [Accurate(), Simple(), *(Simple(integrator=each) for each in INTEGRATORS)]
)
def test_a_blow_up_suggests_a_smaller_step(solver, force):
    world, _ = on_a_spring(solver, FIERCE_FORCES[force])
    with pytest.raises(SimulationError, match=r"blew up.*(smaller time_step|time_step smaller)"):
        world.record(2)


def test_an_absurd_torque_on_a_new_body_is_caught_before_it_acts(solver):
    world = World(solver=solver)
    ball = world.add(BALL)
    ball.apply_torque((0, 1e15, 0))
    with pytest.raises(SimulationError, match="blew up"):
        world.step()
    assert ball.angular_velocity == (0, 0, 0)


@pytest.mark.parametrize(
    "plugin",
    [
        {"integrator": lambda x, v, a, dt: (x, (v + a(x, v)) * 1e200 * 1e200)},
        {"integrator": lambda x, v, a, dt: (x, (0, 10.0**400, 0))},
        {"integrator": lambda x, v, a, dt: (x * 1e300, v)},
        {"impulse": lambda u, mass, e: -u * 1e200},
        {"impulse": lambda u, mass, e: math.inf},
    ],
)
def test_a_plugin_that_overflows_is_a_blow_up(plugin):
    with pytest.raises(SimulationError, match=r"blew up.*smaller"):
        tumble_down(Simple(**plugin))


@pytest.mark.parametrize("push", ["apply_force", "apply_torque", "apply_impulse"])
def test_a_copy_made_before_a_blow_up_goes_on(solver, push):
    world = World(solver=solver)
    ball, saved = world.add(BALL), pickle.dumps(world)
    getattr(ball, push)((1e308, 0, 0))
    with pytest.raises(SimulationError, match=r"body 0 .* smaller than 0\.0167 s"):
        world.step()
    assert pickle.loads(saved).record(1).velocities[-1, ball, 1] == pytest.approx(-9.81)
