"""Experiments on joints, rolling resistance and scripted runs that have exact answers.

``size`` multiplies every length. Gravity stays the same, so speeds and durations are multiplied by
its square root. The time step stays at 1/60 s, except where an error is that of the step itself: in
a period, a rate of precession or a sampled amplitude. There it is multiplied by the square root
too. The limits never change, not even those in metres.
"""

import math

import numpy as np
from numpy.linalg import norm
from scipy.special import ellipk

from benchmarks.cases import case
from benchmarks.joints.assembly import Assembly, Outcome, Setup
from benchmarks.joints.engines import simulate
from benchmarks.motion import ELASTIC, about_z, error_of
from benchmarks.scene import STEP, G
from physics import Box, Cylinder, Material, Plane, Sphere, Vec3, World, scenes
from physics.joints import Ball, Distance, Hinge, Motor, Slider, Spring

ORIGIN, X, Y, Z = Vec3(0, 0, 0), Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)
LINKS, LOAD = 10, 1000  # of the loaded chain, whose links are 1 kg each


def with_scaled_step(setup: Setup, size: float, gravity: float = G) -> Assembly:
    return Assembly(setup, gravity, time_step=STEP * size**0.5)


def hanging_at(angle: float) -> Vec3:
    """The direction at an angle from straight down, towards +x."""
    return Vec3(math.sin(angle), -math.cos(angle), 0)


def add_rod(assembly: Assembly, start: Vec3, span: Vec3, width: float, **options: object) -> int:
    pose = {"position": start + span / 2, "orientation": about_z(math.atan2(span.y, span.x))}
    return assembly.add(Box(size=(span.length(), width, width)), **pose, **options)


def measured_period(values: np.ndarray, time_step: float) -> float:
    """From the first and the last time at which the values fall through zero."""
    before = np.flatnonzero((values[:-1] > 0) & (values[1:] <= 0))
    if len(before) < 2:
        return math.inf
    crossings = before + values[before] / (values[before] - values[before + 1])
    return time_step * (crossings[-1] - crossings[0]) / (len(crossings) - 1)


def pendulum_period(inertia: float, greatest_torque: float, amplitude: float) -> float:
    return 4 * math.sqrt(inertia / greatest_torque) * ellipk(math.sin(amplitude / 2) ** 2)


def rod_inertia(length: float) -> float:
    """About one end, for 1 kg and a width of a tenth of the length."""
    return length**2 / 3 + (length / 10) ** 2 / 12


def pendulum(setup: Setup, size: float) -> tuple[float, ...]:
    assembly = with_scaled_step(setup, size)
    rod = add_rod(assembly, ORIGIN, X * size, size / 10)
    assembly.join(None, rod, Hinge(at=ORIGIN, axis=Z))
    outcome = assembly.run(60 * size**0.5)
    path, period = outcome.path(rod), pendulum_period(rod_inertia(size), G * size / 2, math.pi / 2)
    return (
        error_of(measured_period(path[:, 0], outcome.time_step), period),
        outcome.energy_range() / (setup.mass * G * size / 2),
        np.abs(norm(path, axis=1) - size / 2).max(),
        norm(outcome.last_velocity(rod) - np.cross(outcome.last_spin(rod), path[-1])),
    )


def double_pendulum(setup: Setup, size: float) -> tuple[float]:
    assembly = Assembly(setup)
    upper, lower = (
        add_rod(assembly, start, X * size, size / 10, ignores="default")
        for start in (ORIGIN, X * size)
    )
    assembly.join(None, upper, Hinge(at=ORIGIN, axis=Z))
    assembly.join(upper, lower, Hinge(at=X * size, axis=Z))
    return (assembly.run(60 * size**0.5).energy_range() / (2 * setup.mass * G * size),)


def add_loaded_chain(assembly: Assembly, size: float, direction: Vec3) -> tuple[int, int]:
    """Returns the top joint and the load."""
    span, above, joints = direction * (0.3 * size), None, []
    for index in range(LINKS):
        link = add_rod(assembly, span * index, span, 0.05 * size, ignores="default")
        joints.append(assembly.join(above, link, Ball(at=span * index)))
        above = link
    ball, centre = Sphere(radius=0.15 * size), span * (LINKS + 0.5)
    load = assembly.add(ball, mass=LOAD, position=centre, ignores="default")
    assembly.join(above, load, Ball(at=span * LINKS))
    return joints[0], load


def swinging_chain(setup: Setup, size: float) -> tuple[float, float]:
    assembly = Assembly(setup)
    _, load = add_loaded_chain(assembly, size, X)
    outcome = assembly.run(10 * size**0.5)
    reach = norm(outcome.path(load), axis=1)
    energy_of_fall = LOAD * setup.mass * G * LINKS * 0.3 * size
    return reach.max() - reach[0], outcome.energy_range() / energy_of_fall


def hanging_chain(setup: Setup, size: float) -> tuple[float]:
    assembly = Assembly(setup, sleeping=False)
    top, _ = add_loaded_chain(assembly, size, -Y)
    force = assembly.run(2 * size**0.5).last_force(top)
    return (error_of(force.y, (LINKS + LOAD) * setup.mass * G),)


def gyroscope(setup: Setup, size: float) -> tuple[float]:
    """Its axis is level, and it starts in steady precession."""
    assembly, radius, arm = with_scaled_step(setup, size), 0.2 * size, 0.1 * size
    spin = 100 / size**0.5
    precession = G * arm / (spin * radius**2 / 2)
    disc = assembly.add(
        Cylinder(radius=radius, height=radius / 5),
        position=X * arm,
        orientation=about_z(math.pi / 2),
        velocity=(Y * precession).cross(X * arm),
        angular_velocity=X * spin + Y * precession,
    )
    assembly.join(None, disc, Ball(at=ORIGIN))
    outcome = assembly.run(10 * size**0.5)
    x, _, z = outcome.path(disc).T
    return (error_of(np.unwrap(np.arctan2(-z, x))[-1], precession * outcome.seconds),)


def parallelogram(setup: Setup, size: float) -> tuple[float]:
    """Two rods hang side by side, and a third joins their ends. That one does not rotate."""
    assembly, amplitude = with_scaled_step(setup, size), math.pi / 3
    span, tops = hanging_at(amplitude) * size, (ORIGIN, X * size)
    sides = [add_rod(assembly, top, span, size / 10) for top in tops]
    bar = add_rod(assembly, span, X * size, size / 10)
    for side, top in zip(sides, tops, strict=True):
        assembly.join(None, side, Hinge(at=top, axis=Z))
    for side, top in zip(sides, tops, strict=True):
        assembly.join(side, bar, Hinge(at=top + span, axis=Z))
    outcome = assembly.run(30 * size**0.5)
    period = pendulum_period(2 * rod_inertia(size) + size**2, 2 * G * size, amplitude)
    return (error_of(measured_period(outcome.path(sides[0])[:, 0], outcome.time_step), period),)


def add_flywheel(assembly: Assembly, size: float, spin: float = 0) -> int:
    return assembly.add(Cylinder(radius=size, height=size / 10), angular_velocity=Y * spin)


def hinge_limits(setup: Setup, size: float) -> tuple[float]:
    errors = []
    for limit, spin in ((math.radians(270), 5), (3.14, 20)):
        assembly = Assembly(setup, gravity=0)
        wheel = add_flywheel(assembly, size, spin / size**0.5)
        hinge = assembly.join(None, wheel, Hinge(at=ORIGIN, axis=Y, limits=(-limit, limit)))
        errors.append(abs(assembly.run(2 * size**0.5).last_position(hinge) - limit))
    return (max(errors),)


def capped_motor(setup: Setup, size: float) -> tuple[float]:
    motor, errors = Motor(speed=10 / size**0.5, max_force=2 * setup.mass * size), []
    acceleration = motor.max_force / (setup.mass * size**2 / 2)
    for time_step in (STEP, STEP / 4):
        assembly = Assembly(setup, gravity=0, time_step=time_step)
        wheel = add_flywheel(assembly, size)
        assembly.join(None, wheel, Hinge(at=ORIGIN, axis=Y, motor=motor))
        outcome = assembly.run(size**0.5)
        errors.append(error_of(outcome.last_spin(wheel)[1], acceleration * outcome.seconds))
    return (max(errors),)


def spring_errors(setup: Setup, size: float, stiffness: float) -> tuple[float, float]:
    """Of the amplitude in the last third of the run, and of the period."""
    assembly, end = with_scaled_step(setup, size, gravity=0), X * (1.1 * size)
    spring = Spring(stiffness=stiffness * setup.mass / size, rest=size)
    left, right = (assembly.add(Sphere(radius=size / 20), position=at) for at in (ORIGIN, end))
    assembly.join(left, right, Distance(on_a=ORIGIN, on_b=end, spring=spring))
    outcome = assembly.run(30 * size**0.5)
    extension = (outcome.path(right) - outcome.path(left))[:, 0] - size
    period = math.tau * math.sqrt(setup.mass / 2 / spring.stiffness)
    return (
        error_of(np.abs(extension[-600:]).max(), size / 10),
        error_of(measured_period(extension, outcome.time_step), period),
    )


def stiff_spring(setup: Setup, size: float) -> tuple[float]:
    """Its period is shorter than a step, so only the amplitude can be right."""
    return spring_errors(setup, size, stiffness=1e6)[:1]


def slider(setup: Setup, size: float) -> tuple[float]:
    assembly, slope = Assembly(setup), math.pi / 6
    block = assembly.add(Box(size=Vec3(1, 2, 3) * size), mass=4)
    rail = assembly.join(None, block, Slider(axis=about_z(-slope).rotate(X)))
    outcome = assembly.run(2 * size**0.5)
    return (error_of(outcome.last_position(rail), G * math.sin(slope) * outcome.seconds**2 / 2),)


def breaking(setup: Setup, size: float) -> tuple[float]:
    setup.require_our_engine()
    weight, wrong = 10 * setup.mass * G, 0
    for rating in (1.01 * weight, 0.99 * weight):
        assembly = Assembly(setup)
        ball = assembly.add(Sphere(radius=size / 10), mass=10, position=-Y * size)
        rod = assembly.join(None, ball, Distance(on_a=ORIGIN, on_b=-Y * size), breaks_at=rating)
        assembly.run(size**0.5)
        wrong += assembly.joints[rod].broken != (rating < weight)
    return (wrong,)


def cradle(setup: Setup, size: float) -> tuple[float, float]:
    assembly, amplitude, balls = Assembly(setup), 0.5, []
    for index, angle in enumerate((-amplitude, 0, 0, 0, 0)):
        top = X * (0.2 * size * index)
        centre = top + hanging_at(angle) * size
        balls.append(assembly.add(Sphere(radius=size / 10), position=centre, material=ELASTIC))
        assembly.join(None, balls[-1], Distance(on_a=top, on_b=centre))
    outcome = assembly.run(1.3 * size**0.5)
    _, *middle, last = (outcome.path(ball) - outcome.path(ball)[0] for ball in balls)
    return error_of(last[:, 1].max(), size * (1 - math.cos(amplitude))), norm(middle, axis=2).max()


def roll_to_rest(assembly: Assembly, size: float) -> tuple[Outcome, int, float]:
    """Also returns the ball, and the distance in which it should stop."""
    radius, speed, arm = size / 10, 2 * size**0.5, size / 200
    material = Material(static_friction=1, rolling_resistance=arm)
    assembly.add(Plane(), kind="static", material=material)
    rolling = {"velocity": X * speed, "angular_velocity": Z * (-speed / radius)}
    ball = assembly.add(Sphere(radius=radius), position=Y * radius, material=material, **rolling)
    return assembly.run(12 * size**0.5), ball, 0.7 * speed**2 * radius / (arm * G)


def rolling_distance(setup: Setup, size: float) -> tuple[float]:
    outcome, ball, distance = roll_to_rest(Assembly(setup), size)
    return (error_of(outcome.path(ball)[-1, 0], distance),)


def rolling_sleep(setup: Setup, size: float) -> tuple[float]:
    setup.require_our_engine()
    assembly = Assembly(setup)
    roll_to_rest(assembly, size)
    return (count_awake(assembly.world),)


def scripted_run(setup: Setup, size: float) -> tuple[float]:
    setup.require_our_engine()
    assembly = Assembly(setup)
    assembly.add(Sphere(radius=size / 10), mass=2)
    world = assembly.build()
    setup.engine(world)  # Sets the solver.
    (ball,) = world.bodies
    run = world.record(size**0.5, each_step=lambda _: ball.apply_force(world.gravity * -ball.mass))
    return (np.abs(run.positions).max(),)


def count_awake(world: World) -> int:
    return sum(not body.asleep for body in world.bodies if body.kind == "dynamic")


def ragdoll_energy(setup: Setup, _: float) -> tuple[float]:
    """The scene has one size and one mass. Only the seed varies it."""
    world = scenes.ragdolls(seed=setup.seed or 0)
    energies = simulate(setup.engine, world, 20).run.energies()
    return (energies.max() / energies[0] - 1,)


def ragdoll_sleep(setup: Setup, _: float) -> tuple[float]:
    setup.require_our_engine()
    world = scenes.ragdolls(seed=setup.seed or 0)
    simulate(setup.engine, world, 20)
    return (count_awake(world),)


def percent(limit: float) -> tuple[float, str]:
    return limit / 100, "%"


_NONE = (0, "")

CASES = {
    "pendulum": case(
        "A rod swings from 90°, 60 s: period; energy; gap and speed at the hinge",
        pendulum,
        percent(0.06),
        percent(0.001),
        (1e-6, "m"),
        (1e-6, "m/s"),
    ),
    "double_pendulum": case("Double pendulum, 60 s: energy", double_pendulum, percent(0.001)),
    "swinging_chain": case(
        "1,000 kg swings on 10 links of 1 kg, 10 s: stretch; energy",
        swinging_chain,
        (1e-4, "m"),
        percent(0.01),
    ),
    "hanging_chain": case("The same at rest: force at the top", hanging_chain, percent(0.01)),
    "gyroscope": case("Gyroscope at 100 rad/s, 10 s: precession", gyroscope, percent(0.1)),
    "parallelogram": case("A closed loop of four hinges: period", parallelogram, percent(0.06)),
    "limits": case("A wheel hits its hinge's limit: final angle", hinge_limits, (1e-3, "rad")),
    "motor": case("A motor at its greatest torque: acceleration", capped_motor, percent(0.01)),
    "soft_spring": case(
        "Spring of 50 N/m, 30 s: amplitude; period",
        spring_errors,
        percent(0.1),
        percent(0.3),
        stiffness=50,
    ),
    "stiff_spring": case("Spring of 1,000,000 N/m: amplitude", stiff_spring, percent(0.1)),
    "slider": case("A slider at 30°, 2 s: distance", slider, percent(0.01)),
    "breaking": case("Rods rated at 101% and 99% of the load: wrong outcomes", breaking, _NONE),
    "cradle": case(
        "Cradle of 5 on rods: the last ball's height; the middle balls' movement",
        cradle,
        percent(1),
        (1e-3, "m"),
    ),
    "rolling": case("Rolling resistance stops a ball: distance", rolling_distance, percent(0.1)),
    "rolling_sleep": case("The same: bodies left awake", rolling_sleep, _NONE),
    "scripted_run": case("`each_step` cancels gravity, 1 s: movement", scripted_run, (1e-9, "m")),
    "ragdolls": case("4 ragdolls fall, 20 s: energy gained", ragdoll_energy, percent(0.1)),
    "ragdoll_sleep": case("The same: bodies left awake", ragdoll_sleep, _NONE),
}
