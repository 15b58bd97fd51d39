"""The stages that call a reader's own Python functions. They run interpreted."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from physics._compile import Integers, Table
from physics._engine.collision.active_set import whole_world
from physics._engine.collision.contact_cache import make_room, replace_contacts
from physics._engine.collision.pairs import update_pairs
from physics._engine.forces import sample_field
from physics._engine.simple.impulses import ImpulseRule
from physics._engine.stages import stage
from physics._engine.state.body import Body, is_dynamic, pose_of
from physics._engine.state.records import Contact
from physics._engine.state.state import ForceField, State
from physics._support import checks
from physics.errors import SimulationError
from physics.geometry.narrowphase.dispatch import Hit
from physics.geometry.shapes.basic import Shape
from physics.maths.pose import Pose
from physics.maths.vector import Vec3, VectorLike, as_direction, as_vector
from physics.mechanics.dynamics import linear_acceleration
from physics.mechanics.integrators import Acceleration

Integrator: TypeAlias = Callable[
    [Vec3, Vec3, Acceleration[Vec3], float], tuple[VectorLike, VectorLike]
]
NarrowPhase: TypeAlias = Callable[[Shape, Pose, Shape, Pose], Hit | None]


def _is_finite(value: Any) -> bool:
    """A value that is not a number passes here. A later check refuses it by name."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, tuple | list):
        return all(map(_is_finite, value))
    return not isinstance(value, float | np.floating) or math.isfinite(value)


def result_of(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a reader's function. An overflow in it is a blow-up, and not a bad argument."""
    cure = f"Try a smaller time_step or gentler forces, or look for a mistake in {name}."
    try:
        result = function(*arguments)
    except OverflowError as error:  # ** and math.exp raise this where * gives infinity.
        raise SimulationError(f"The simulation blew up: {name} overflowed. {cure}") from error
    if not _is_finite(result):
        raise SimulationError(f"The simulation blew up: {name} returned {result}. {cure}")
    return result


def run_integrator(
    state: State, integrator: Integrator, field: ForceField | None
) -> list[tuple[Body, Vec3, Vec3]]:
    """Where the integrator takes each body that is awake, and at what velocity."""

    def acceleration(index: int, position: VectorLike, velocity: VectorLike) -> Vec3:
        body = state.bodies[index]
        force = body.force
        if field is not None:
            force += field(index, Vec3(*position), Vec3(*velocity))
        return linear_acceleration(state.gravity, force, body.inverse_mass)

    if field is not None:
        sample_field(state, field)
    moves = []
    for index, body in enumerate(state.bodies):
        if body.awake and is_dynamic(body):
            arguments = body.position, body.velocity, partial(acceleration, index), state.dt
            result = result_of("integrator", integrator, *arguments)
            position, velocity = checks.items(
                "integrator's result", result, 2, "vectors (position, velocity)"
            )
            position = as_vector("integrator's position", position)
            moves.append((body, position, as_vector("integrator's velocity", velocity)))
    return moves


@stage
def integrate(state: State, moves: list[tuple[Body, Vec3, Vec3]]) -> None:
    """Replace the result of the engine's own integration with that of ``run_integrator``."""
    for body, position, velocity in moves:
        body.position, body.velocity = position, velocity


def checked_rule(rule: ImpulseRule) -> ImpulseRule:
    return lambda *given: checks.number("impulse's result", result_of("impulse", rule, *given))


def _contacts_of(hit: Hit, a: Body, b: Body) -> Table[Contact]:
    checks.instance("narrow_phase's result", hit, Hit, "Hit(normal, depth, points), or None")
    normal = as_direction("narrow_phase's normal", hit.normal)
    depth = checks.not_negative("narrow_phase's depth", hit.depth)
    points = checks.points("narrow_phase's points", hit.points, least=0).tolist()
    found = Table(Contact, len(points))
    for contact, point in zip(found, map(Vec3._make, points), strict=True):
        contact.normal, contact.gap = normal, -depth
        contact.arm_a, contact.arm_b = point - a.position, point - b.position
    return found


@stage
def find_contacts_with(state: State, narrow_phase: NarrowPhase) -> Integers:
    """Returns the pairs that have new contacts."""
    update_pairs(state, whole_world(state), 0.0)
    updated = []
    for index, pair in enumerate(state.pairs):
        a, b = state.bodies[pair.a], state.bodies[pair.b]
        if not (a.dirty or b.dirty):
            continue
        hit = narrow_phase(state.shapes[pair.a], pose_of(a), state.shapes[pair.b], pose_of(b))
        if hit is None:
            pair.size = 0
            continue
        found = _contacts_of(hit, a, b)
        if state.contacts_used + len(found) > len(state.contacts):
            make_room(state, len(found))
        state.contacts_used = replace_contacts(
            pair, found, len(found), state.contacts, state.contacts_used
        )
        pair.depth = float(hit.depth)
        updated.append(index)
    state.bodies.array["dirty"] = False
    return np.array(updated, np.int64)
