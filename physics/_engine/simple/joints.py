"""Joints as a first engine has them: one row at a time, with Baumgarte's term against the drift."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from physics._compile import Table, formula, kernel
from physics._engine.constraints.joint import PRESENT, position_and_speed
from physics._engine.constraints.rolling import solve_rolling
from physics._engine.constraints.row import apply_row_impulse, row_residual
from physics._engine.joints.closure import update_inertias
from physics._engine.joints.rows import (
    JointRow,
    Joints,
    collect_impulses,
    error_of,
    gap_to_limit,
    inverse_mass_of,
    joints_of,
    linearise,
    load_links,
    nearer_side,
    set_limit_row,
    set_row,
    store_links,
)
from physics._engine.solver.stopping import SolverSettings
from physics._engine.solver.system import System
from physics._engine.state.body import Body
from physics._engine.state.joints import HINGE, LIMIT, LOCK, MOTOR, SPRING, Joint, JointPart
from physics._engine.state.state import State
from physics.maths.scalar import clamp
from physics.maths.vector import ZERO


class Softness(NamedTuple):
    """How a constraint treats its position error."""

    fraction: float
    """Of the error, to be undone in one step."""
    compliance: float = 0.0
    """Times the effective mass. It is 0 for a rigid constraint."""


def soft_spring(frequency: float, damping_ratio: float, dt: float) -> Softness:
    """The softness that makes a constraint a damped spring, integrated by implicit Euler."""
    phase = math.tau * frequency * dt
    return Softness(phase / (2 * damping_ratio + phase), 1 / (phase * (2 * damping_ratio + phase)))


def prepare_simple_joints(state: State, system: System, softness: Softness, warm: bool) -> None:
    if len(system.articulations) > 0:
        prepare_rows(system, joints_of(state), state.bodies, softness, state.dt, warm)


@kernel
def prepare_rows(
    system: System, joints: Joints, bodies: Table[Body], softness: Softness, dt: float, warm: bool
) -> None:
    for number in system.articulations:
        articulation = joints.articulations[number]
        update_inertias(joints, articulation, bodies)
        load_links(joints, articulation, bodies)
        linearise(joints, articulation, bodies, PRESENT)
        for index in range(articulation.start, articulation.stop):
            row, part = joints.rows[index], joints.parts[index]
            prepare_row(row, joints.table[part.joint], part, softness.fraction, dt)
            if part.role in (LOCK, LIMIT):
                row.compliance = softness.compliance * inverse_mass_of(joints, row)
            if warm:
                impulse = clamp(part.impulse, row.lower, row.upper)
                apply_row_impulse(row, joints.bodies[row.a], joints.bodies[row.b], impulse)


@formula
def prepare_row(row: JointRow, joint: Joint, part: JointPart, fraction: float, dt: float) -> None:
    if part.role == LOCK:
        set_row(row, -fraction * error_of(joint, part, row.value) / dt, -math.inf, math.inf)
    elif part.role == LIMIT:
        side = nearer_side(joint, part, row.value)
        gap = gap_to_limit(joint, part, row.value, side)
        set_limit_row(row, side, -gap / dt * (1.0 if gap > 0 else fraction), math.inf)
    elif part.role == MOTOR:
        set_row(row, joint.motor_speed, -joint.max_force * dt, joint.max_force * dt)
    elif part.role == SPRING:  # Implicit Euler: the force is that of the end of the step.
        response = joint.damping + joint.stiffness * dt
        set_row(row, -joint.stiffness * (row.value - joint.rest) / response, -math.inf, math.inf)
        row.compliance = 1 / (response * dt)
    else:
        set_row(row, 0.0, 0.0, 0.0)


def between_joint_passes(
    state: State, system: System, settings: SolverSettings
) -> Iterator[SolverSettings]:
    """Yields the settings for solves of the contacts. Joints and contacts must take turns."""
    if len(system.articulations) == 0 and len(system.rolling) == 0:
        yield settings
        return
    joints, once = joints_of(state), settings._replace(max_iterations=1)
    for _ in range(settings.max_iterations):
        iterate_rows(system, joints)
        yield once


@kernel
def iterate_rows(system: System, joints: Joints) -> None:
    """Solve each row once, as ``solve_contact`` solves a contact."""
    for number in system.articulations:
        articulation = joints.articulations[number]
        for index in range(articulation.start, articulation.stop):
            row = joints.rows[index]
            a, b = joints.bodies[row.a], joints.bodies[row.b]
            inverse_mass = inverse_mass_of(joints, row) + row.compliance
            if inverse_mass > 0:
                wanted = row.impulse - row_residual(row, a, b) / inverse_mass
                apply_row_impulse(row, a, b, clamp(wanted, row.lower, row.upper) - row.impulse)
    for rolling in system.rolling:
        solve_rolling(
            rolling, system.constraints, system.bodies[rolling.a], system.bodies[rolling.b]
        )
    for island in system.islands:
        island.pending = island.stop > island.start


def make_joints_rigid(state: State, system: System) -> None:
    if len(system.articulations) > 0:
        remove_softness(system, joints_of(state))


@kernel
def remove_softness(system: System, joints: Joints) -> None:
    """A limit that is not reached keeps its bias, which lets it close its gap."""
    for number in system.articulations:
        articulation = joints.articulations[number]
        for index in range(articulation.start, articulation.stop):
            row, part = joints.rows[index], joints.parts[index]
            if part.role in (LOCK, LIMIT):
                is_violated = error_of(joints.table[part.joint], part, row.value) != 0
                row.bias, row.compliance = 0.0 if is_violated else row.bias, 0.0


def store_simple_joints(state: State, system: System) -> None:
    if len(system.articulations) > 0:
        store_rows(system, joints_of(state), state.bodies, state.dt)


@kernel
def store_rows(system: System, joints: Joints, bodies: Table[Body], dt: float) -> None:
    """A second call in one step replaces what the first has stored."""
    for number in system.articulations:
        articulation = joints.articulations[number]
        store_links(joints, articulation, bodies)
        for index in range(articulation.start, articulation.stop):
            part = joints.parts[index]
            part.impulse, joint = joints.rows[index].impulse, joints.table[part.joint]
            joint.impulse = joint.angular_impulse = ZERO
        collect_impulses(joints, articulation, dt)


def count_turns(state: State) -> None:
    """Call this with each move. A wheel may make over half a turn, which its pose does not show."""
    if len(state.joints) > 0:
        advance_angles(state.joints, state.bodies, state.dt)


@kernel
def advance_angles(joints: Table[Joint], bodies: Table[Body], dt: float) -> None:
    for joint in joints:
        if joint.kind == HINGE:
            joint.angle += position_and_speed(joint, bodies)[1] * dt
