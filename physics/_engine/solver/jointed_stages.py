"""What joints and rolling resistance add to impacts, the kick and position correction.

Each function here does nothing for a system that has neither.
"""

import math

from physics._compile import Table, kernel
from physics._engine.constraints.joint import unit_of
from physics._engine.constraints.rolling import apply_angular_impulse_pair
from physics._engine.constraints.row import row_rate
from physics._engine.joints.closure import move_links, update_inertias
from physics._engine.joints.kick import finish_kick, substep_of
from physics._engine.joints.rows import (
    Joints,
    collect_impulses,
    gap_to_limit,
    joints_of,
    linearise,
    load_links,
    nearer_side,
    set_limit_row,
    set_rigid_rows,
    set_row,
    stop_solver_bodies,
    store_links,
)
from physics._engine.joints.sparse import solve_articulation
from physics._engine.solver.system import System, share_of_step
from physics._engine.state.body import Body
from physics._engine.state.joints import LIMIT, LOCK
from physics._engine.state.records import Pair
from physics._engine.state.state import State

# In radians, or as a fraction of the joint's size. A limit that is passed by more is corrected
# together with the contacts. Otherwise it would push a light wheel into the road.
OVERSHOOT_TOLERANCE = 1e-3


def warm_start_rolling(state: State, system: System) -> None:
    if len(system.rolling) > 0:
        apply_last_rolling(system, state.bodies, state.pairs, state.dt)


@kernel
def apply_last_rolling(system: System, bodies: Table[Body], pairs: Table[Pair], dt: float) -> None:
    for rolling in system.rolling:
        share = share_of_step(bodies[rolling.a], bodies[rolling.b], dt)
        rolling.impulse = pairs[rolling.pair].rolling_impulse * share
        a, b = system.bodies[rolling.a], system.bodies[rolling.b]
        apply_angular_impulse_pair(a, b, rolling.impulse)


def store_joint_results(state: State, system: System) -> None:
    """After the kick."""
    if len(system.rolling) > 0:
        store_rolling(system, state.bodies, state.pairs, state.dt)
    if len(system.articulations) > 0:
        finish_kick(joints_of(state), system.articulations, state.bodies, state.dt)


@kernel
def store_rolling(system: System, bodies: Table[Body], pairs: Table[Pair], dt: float) -> None:
    for rolling in system.rolling:
        pair, share = pairs[rolling.pair], share_of_step(bodies[rolling.a], bodies[rolling.b], dt)
        pair.rolling_impulse = pair.rolling_impulse * (1 - share) + rolling.impulse


def begin_joint_impact(state: State, system: System) -> None:
    if len(system.articulations) > 0:
        prepare_impact_rows(system, joints_of(state), state.bodies, state.dt)


@kernel
def prepare_impact_rows(system: System, joints: Joints, bodies: Table[Body], dt: float) -> None:
    for number in system.articulations:
        articulation = joints.articulations[number]
        update_inertias(joints, articulation, bodies)
        load_links(joints, articulation, bodies)
        clock = bodies[joints.links[articulation.first_link].body].clock
        linearise(joints, articulation, bodies, clock)
        set_rigid_rows(joints, articulation, bodies, dt)


def end_joint_phase(state: State, system: System) -> None:
    """After each phase of an impact. The next one starts with no impulses."""
    if len(system.rolling) > 0:
        system.rolling.array["impulse"] = 0.0
    if len(system.articulations) > 0:
        finish_impact_rows(system, joints_of(state), state.bodies, state.dt)


@kernel
def finish_impact_rows(system: System, joints: Joints, bodies: Table[Body], dt: float) -> None:
    for number in system.articulations:
        articulation = joints.articulations[number]
        solve_articulation(joints, articulation)  # The contacts' impulses may have been scaled.
        store_links(joints, articulation, bodies)
        collect_impulses(joints, articulation, dt)
        set_rigid_rows(joints, articulation, bodies, dt)


def prepare_joint_correction(state: State, system: System) -> bool:
    """Returns whether a limit needs position correction."""
    if len(system.rolling) > 0:
        system.islands.array["rolling_stop"] = system.islands.array["rolling_start"]
    return len(system.articulations) > 0 and set_correction_rows(
        system, joints_of(state), state.bodies, state.dt
    )


@kernel
def set_correction_rows(system: System, joints: Joints, bodies: Table[Body], dt: float) -> bool:
    """A contact that pushes one link out of an overlap must move the others too."""
    any_pending = False
    for number in system.articulations:
        articulation = joints.articulations[number]
        island = system.islands[bodies[joints.links[articulation.first_link].body].island]
        h = substep_of(joints, articulation, bodies)
        for index in range(articulation.start, articulation.stop):
            row, part = joints.rows[index], joints.parts[index]
            joint = joints.table[part.joint]
            if part.role == LIMIT and not joint.broken:
                rate = row_rate(row, joints.bodies[row.a], joints.bodies[row.b])
                value = part.start_value + (part.middle_rate + rate) * h / 2
                side = nearer_side(joint, part, value)
                gap = gap_to_limit(joint, part, value, side)
                set_limit_row(row, side, -gap / dt, math.inf)
                is_passed = gap < -OVERSHOOT_TOLERANCE * unit_of(joint, part.coordinate)
                if is_passed and island.stop > island.start:
                    island.pending = any_pending = True
            else:
                most = math.inf if part.role == LOCK and not joint.broken else 0.0
                set_row(row, 0.0, -most, most)
        articulation.factorised = articulation.start  # The compliances have changed.
    for number in system.articulations:  # Only now, since two may share a kinematic anchor.
        stop_solver_bodies(joints, joints.articulations[number])
    return any_pending


def move_joined_bodies(state: State, system: System) -> None:
    """After the contacts' bodies have been moved by their pseudo-velocities."""
    if len(system.articulations) > 0:
        move_articulations(system, joints_of(state), state.bodies, state.dt)


@kernel
def move_articulations(system: System, joints: Joints, bodies: Table[Body], dt: float) -> None:
    for number in system.articulations:
        move_links(joints, joints.articulations[number], bodies, dt, False)
