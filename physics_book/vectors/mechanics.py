"""The suites for `physics.mechanics`."""

from collections.abc import Iterator
from random import Random

from physics import mechanics
from physics.maths import Mat3, Quat, Vec3, diagonal
from physics.maths.quaternion import NO_ROTATION
from physics.maths.vector import UP, ZERO
from physics_book.vectors._generators import (
    between,
    fraction,
    inertia,
    orientation,
    positive,
    rotation,
    size,
    unit,
    vector,
)
from physics_book.vectors._suite import RANDOM_CASES, Case, Suite, generated

_STILL = {"no spin": {"angular_velocity": ZERO}}
_step = between(0.005, 0.1)


def _integrator(name: str, summary: str) -> Suite:
    def run(x: Vec3, v: Vec3, gravity: Vec3, stiffness: float, damping: float, dt: float) -> object:
        return getattr(mechanics, name)(
            x, v, lambda x, v: gravity - x * stiffness - v * damping, dt
        )

    cases = generated(
        {"free fall": {"stiffness": 0, "damping": 0}, "no damping": {"damping": 0}},
        position=vector,
        velocity=vector,
        gravity=vector,
        stiffness=between(1, 50),
        damping=positive,
        dt=_step,
    )
    summary += ", with acceleration = gravity - stiffness position - damping velocity"
    return Suite(
        f"mechanics.{name}", summary, cases, run=run, result_names=["position", "velocity"]
    )


def _tumble(orientation: Quat, angular_velocity: Vec3, inertia: Mat3, time: float) -> object:
    return mechanics.tumble(orientation, angular_velocity, inertia, inertia.inverse(), time)


def _contacts(random: Random) -> Iterator[Case]:
    def response(direction: Vec3) -> Vec3:
        return mechanics.point_response(
            positive(random), inertia(random), vector(random), direction
        )

    for label in ["b is static", *["random"] * RANDOM_CASES]:
        direction = unit(random)
        a, b = response(direction), response(direction) if label == "random" else ZERO
        yield Case(label, {"response_a": a, "response_b": b, "direction": direction})


SUITES = [
    Suite(
        "mechanics.velocity_after",
        "Under constant acceleration",
        generated(velocity=vector, acceleration=vector, time=positive),
    ),
    Suite(
        "mechanics.position_after",
        "Under constant acceleration",
        generated(position=vector, velocity=vector, acceleration=vector, time=positive),
    ),
    Suite(
        "mechanics.point_velocity",
        "The velocity of the point at arm from the centre of mass",
        generated(_STILL, velocity=vector, angular_velocity=vector, arm=vector),
    ),
    Suite(
        "mechanics.orientation_rate",
        "dq/dt",
        generated(_STILL, orientation=orientation, angular_velocity=vector),
    ),
    Suite(
        "mechanics.orientation_after",
        "Under constant angular velocity, exactly",
        generated(_STILL, orientation=orientation, angular_velocity=vector, time=positive),
        rules={"result": "up_to_sign"},
    ),
    Suite("mechanics.sphere_inertia", "Of a solid ball", generated(mass=positive, radius=positive)),
    Suite("mechanics.box_inertia", "Of a solid box", generated(mass=positive, size=size)),
    *(
        Suite(
            f"mechanics.{kind}_inertia",
            f"Of a solid {kind}",
            generated({"thin": {"radius": 0.001}}, mass=positive, radius=positive, height=positive),
        )
        for kind in ("cylinder", "capsule")
    ),
    Suite(
        "mechanics.parallel_axis",
        "The inertia about a point at offset from the centre of mass",
        generated({"no offset": {"offset": ZERO}}, inertia=inertia, mass=positive, offset=vector),
    ),
    Suite(
        "mechanics.world_inertia",
        "From the body's frame to the world's",
        generated(rotation=rotation, inertia=inertia),
    ),
    Suite(
        "mechanics.torque_of", "Of a force that acts at arm", generated(force=vector, arm=vector)
    ),
    Suite(
        "mechanics.angular_acceleration",
        "Euler's equations",
        generated(
            {**_STILL, "no torque": {"torque": ZERO}},
            inertia=inertia,
            angular_velocity=vector,
            torque=vector,
        ),
        run=lambda tensor, *rest: mechanics.angular_acceleration(tensor, tensor.inverse(), *rest),
    ),
    Suite(
        "mechanics.angular_momentum",
        "About the centre of mass",
        generated(inertia=inertia, angular_velocity=vector),
    ),
    Suite(
        "mechanics.kinetic_energy",
        "Of moving and of turning",
        generated(_STILL, mass=positive, velocity=vector, inertia=inertia, angular_velocity=vector),
    ),
    Suite(
        "mechanics.potential_energy",
        "Zero at the origin",
        generated(mass=positive, gravity=vector, position=vector),
    ),
    Suite(
        "mechanics.tumble",
        "One step without torque, by the engine's implicit midpoint rule (another method agrees "
        "only to about 1e-4). The inertia is in the body's frame",
        generated(
            {
                **_STILL,
                "about a principal axis": {
                    "orientation": NO_ROTATION,
                    "angular_velocity": UP * 90,
                    "inertia": diagonal(2, 3, 4),
                },
            },
            orientation=orientation,
            angular_velocity=vector,
            inertia=inertia,
            time=between(0.005, 0.02),
        ),
        run=_tumble,
        result_names=["orientation", "angular_velocity"],
        rules={"orientation": "up_to_sign"},
        tolerance=1e-9,
    ),
    _integrator("explicit_euler", "A step that moves with the old velocity"),
    _integrator("semi_implicit_euler", "A step that moves with the new velocity"),
    _integrator("verlet", "Half a kick, a drift, half a kick"),
    _integrator("runge_kutta_4", "A step of the classical fourth-order method"),
    Suite(
        "mechanics.point_response",
        "The velocity that an impulse adds to the point that it strikes",
        generated(
            {"static": {"inverse_mass": 0, "inverse_inertia": diagonal(0, 0, 0)}},
            inverse_mass=positive,
            inverse_inertia=inertia,
            arm=vector,
            impulse=vector,
        ),
    ),
    Suite(
        "mechanics.effective_mass",
        "From each body's point_response to a unit impulse along direction",
        _contacts,
    ),
    Suite(
        "mechanics.collision_impulse",
        "The impulse that turns a normal velocity u into -restitution u",
        generated(
            {"no bounce": {"restitution": 0}, "perfect bounce": {"restitution": 1}},
            normal_velocity=between(-9, 0),
            mass=positive,
            restitution=fraction,
        ),
    ),
    Suite(
        "mechanics.coulomb_impulse",
        "The sticking impulse if static friction can supply it, and otherwise dynamic friction",
        generated(
            {
                "no slip": {"sticking": ZERO},
                "no pressure": {"normal_impulse": 0},
                "on the cone": {"sticking": Vec3(3, 0, 4), "normal_impulse": 10, "static": 0.5},
            },
            sticking=vector,
            normal_impulse=between(1, 8),
            static=between(0.5, 1),
            dynamic=between(0.1, 0.5),
        ),
    ),
    Suite(
        "mechanics.friction.mixed_friction",
        "The geometric mean",
        generated({"perfect ice": {"a": 0}}, a=fraction, b=fraction),
    ),
    Suite("mechanics.impulse.mixed_restitution", "The greater", generated(a=fraction, b=fraction)),
    Suite(
        "mechanics.projection.correction",
        "The fraction of the depth beyond the slack, and never less than 0",
        generated(
            {"in the slack": {"depth": 0.001}}, depth=fraction, slack=_step, fraction=fraction
        ),
    ),
    Suite(
        "mechanics.projection.shares",
        "How far each body gives way, so that their centre of mass stays put",
        generated(
            {"b is static": {"inverse_mass_b": 0}},
            distance=fraction,
            inverse_mass_a=positive,
            inverse_mass_b=positive,
        ),
        result_names=["a", "b"],
    ),
]
