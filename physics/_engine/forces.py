"""A program's forces. It can only sample them, and a sample from the wrong moment adds energy.

A spring's force that is taken at the start of a step, and then held for the whole step, is always
late by half a step. Such a spring swings wider and wider.
"""

from typing import NamedTuple

from physics._compile import Table, formula, kernel
from physics._engine.integration import displace
from physics._engine.stages import stage
from physics._engine.state.body import (
    Body,
    is_dynamic,
    is_supported,
    update_axes_and_inertia,
    velocity_error,
)
from physics._engine.state.editing import wake
from physics._engine.state.state import ForceField, State
from physics.maths.matrix import Mat3
from physics.maths.vector import ZERO, Vec3
from physics.mechanics.dynamics import linear_acceleration
from physics.mechanics.kinematics import orientation_after

# The third difference of smooth samples, over their first. For a sine wave this is (ω·Δt)², for a
# jump at least 2, and for samples that alternate 4.
MAX_ROUGHNESS = 1.0


class Change(NamedTuple):
    change: Vec3
    """Since the last sample that was used."""
    overdue: Vec3
    """The sum of the changes that are used late, each times the steps by which it is late."""
    unused: int


def sample_field(state: State, field: ForceField) -> list[tuple[Body, Vec3]]:
    """The field's force on each dynamic body, as it is now. A force wakes the body."""
    forces = [
        (body, field(index, body.position, body.velocity))
        for index, body in enumerate(state.bodies)
        if body.enabled and is_dynamic(body)
    ]
    for body, force in forces:
        if any(force):
            wake(body)
    return forces


@stage
def add_force_field(state: State, field: ForceField) -> None:
    """The field's forces at the start of the step."""
    for body, force in sample_field(state, field):
        body.force += force


@stage
def add_smooth_forces(state: State, field: ForceField | None) -> None:
    """Treat both kinds of force to second order in the time step."""
    forces = [] if field is None else _sample_at_middle(state, field)
    complete_last_step(state.bodies, state.dt)
    for body, force in forces:
        body.force += force


def _sample_at_middle(state: State, field: ForceField) -> list[tuple[Body, Vec3]]:
    """All bodies are put at the middle of the step, since one's force may depend on another."""
    table, half = state.bodies.array, state.dt / 2
    saved = {name: table[name].copy() for name in ("position", "orientation", "velocity")}
    try:
        move_for_trial(state.bodies, half)
        for body, force in sample_field(state, field):  # A force may depend on the velocity.
            free = linear_acceleration(state.gravity, body.force + force, body.inverse_mass)
            if body.awake:
                body.velocity += (free + body.support) * half
        return sample_field(state, field)
    finally:
        for name, column in saved.items():
            table[name] = column


@kernel
def move_for_trial(bodies: Table[Body], time: float) -> None:
    for body in bodies:
        if body.awake:
            body.position += body.velocity * time
            body.orientation = orientation_after(body.orientation, body.angular_velocity, time)


@kernel
def complete_last_step(bodies: Table[Body], dt: float) -> None:
    """Velocity Verlet: the last step should have had the mean of its force and this step's."""
    for body in bodies:
        body.pushed_steps, body.pushed = body.pushed_steps + 1 if body.pushed else 0, False
        if body.pushed_steps == 0:
            continue
        force = smooth_change(body.force, body.recent_forces, body.unused_forces, body.pushed_steps)
        torque = smooth_change(
            body.torque, body.recent_torques, body.unused_torques, body.pushed_steps
        )
        body.unused_forces, body.unused_torques = force.unused, torque.unused
        body.recent_forces = Mat3(body.force, body.recent_forces.x, body.recent_forces.y)
        body.recent_torques = Mat3(body.torque, body.recent_torques.x, body.recent_torques.y)
        if (force.change != ZERO or torque.change != ZERO) and not is_held(body):
            update_axes_and_inertia(body)
            linear, angular = body.inverse_mass * dt / 2, body.inverse_inertia * (dt / 2)
            body.velocity += force.change * linear
            body.angular_velocity += angular @ torque.change
            displace(body, force.overdue * (linear * dt), angular @ torque.overdue * dt)


@formula
def smooth_change(sample: Vec3, recent: Mat3, unused: int, samples: int) -> Change:
    """A force that jumps is meant to jump, and acts exactly as it was given.

    Only four samples can show that a force is smooth, so its first two changes are used late.
    """
    third_difference = sample - 3.0 * recent.x + 3.0 * recent.y - recent.z
    if samples < 4 or third_difference.length() >= MAX_ROUGHNESS * (recent.x - recent.y).length():
        return Change(ZERO, ZERO, min(unused + 1, samples - 1, 2))
    overdue = ZERO
    for index in range(unused):
        overdue += recent[index] - recent[unused]
    return Change(sample - recent[unused], overdue, 0)


@formula
def is_held(body: Body) -> bool:
    """The contacts of such a body would have taken the change of the force."""
    return is_supported(
        body
    ) and body.velocity.length() + body.angular_velocity.length() < velocity_error(body, body)
