"""Position correction by split impulses: removing overlap without adding velocity.

The solver runs once more on the same constraints, with solver bodies that start at rest. The
pseudo-velocities that it finds move the bodies for one step, and are then thrown away.
"""

import numpy as np

from physics._compile import Integers, Table, formula, kernel
from physics._engine.collision.active_set import active_set_of
from physics._engine.collision.contacts import find_contacts
from physics._engine.collision.fast_rotation import rotates_fast
from physics._engine.collision.speculative import DISCRETE
from physics._engine.integration import Displacement, add_travel, rotate_conserving_energy
from physics._engine.reporting.contacts import log_impulses
from physics._engine.solver.gaps import update_gaps
from physics._engine.solver.gauss_seidel import solve
from physics._engine.solver.linear_projection import project_with_blocking
from physics._engine.solver.stopping import SolverSettings
from physics._engine.solver.system import System
from physics._engine.stages import stage
from physics._engine.state.body import SLOP, Body, slop_of
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State
from physics.maths.vector import ZERO
from physics.mechanics.projection import correction

# A fraction of an old overlap, per step. All at once would overshoot, since the constraints are
# only linear.
CORRECTION_FRACTION = 0.2
# A fraction of the smaller inner radius, per step. A deeply buried body slides out, and does not
# jump.
MAX_CORRECTION = 0.1
# A fraction of the slop. An island with no larger error than this is left alone.
POSITION_TOLERANCE = 0.1


@stage
def correct_positions(
    state: State, system: System, moved: Table[Displacement], settings: SolverSettings
) -> None:
    """``moved`` is the displacement that ``move`` has just made."""
    bodies, pairs, fast = state.bodies, state.pairs, np.zeros(len(state.bodies), np.int64)
    any_fast = mark_fast_rotation(bodies, pairs, system.pairs, moved, fast)
    if set_depth_bias(system, bodies, pairs, state.contacts, state.dt):
        moved = apply_split_impulses(state, system, settings)
        any_fast |= mark_fast_rotation(bodies, pairs, system.pairs, moved, fast)
    if any_fast:  # The gaps of these bodies are wrong, so collide them again where they now are.
        log_impulses(state, system.pairs, fast)
        bodies.array["dirty"][fast != 0] = True
        updated = find_contacts(state, active_set_of(state, fast), DISCRETE).updated
        project_with_blocking(state, updated, POSITION_TOLERANCE * SLOP)


@kernel
def set_depth_bias(
    system: System, bodies: Table[Body], pairs: Table[Pair], contacts: Table[Contact], dt: float
) -> bool:
    """Ask each contact to rise to its allowed depth. Returns whether any island needs solving."""
    any_pending = False
    for island in system.islands:
        for index in range(island.start, island.stop):
            constraint = system.constraints[index]
            a, b = bodies[constraint.a], bodies[constraint.b]
            excess = -contacts[constraint.contact].gap - allowed_depth(pairs[constraint.pair], a, b)
            constraint.bias = excess / dt
            if excess > POSITION_TOLERANCE * slop_of(a, b):
                island.pending = any_pending = True
    return any_pending


@formula
def allowed_depth(pair: Pair, a: Body, b: Body) -> float:
    """An old overlap shrinks gradually. What this step has added to it is removed completely."""
    most = MAX_CORRECTION * min(a.inner_radius, b.inner_radius)
    return pair.depth - min(correction(pair.depth, slop_of(a, b), CORRECTION_FRACTION), most)


@stage
def apply_split_impulses(
    state: State, system: System, settings: SolverSettings
) -> Table[Displacement]:
    """Move the bodies of the pending islands so that each gap grows by its bias times the step."""
    moved = state.scratch.table(Displacement, len(state.bodies))
    start_from_rest(system)
    solve(state, system, settings)
    apply_pseudo_velocities(system, state.bodies, state.dt, moved)
    update_gaps(system, state.contacts, moved)
    return moved


@kernel
def start_from_rest(system: System) -> None:
    """There is no friction in this solve."""
    for body in system.bodies:
        body.velocity = body.angular_velocity = ZERO
    for constraint in system.constraints:
        constraint.normal_impulse, constraint.friction_impulse = 0.0, ZERO
        constraint.friction, constraint.under_relaxed_mass = 0.0, constraint.normal_mass


@kernel
def apply_pseudo_velocities(
    system: System, bodies: Table[Body], dt: float, moved: Table[Displacement]
) -> None:
    for index in range(len(bodies)):
        body, solved, displacement = bodies[index], system.bodies[index], moved[index]
        displacement.translation = solved.velocity * dt
        displacement.rotation = solved.angular_velocity * dt
        if body.awake:
            body.position += displacement.translation
            rotate_conserving_energy(body, displacement.rotation)
            add_travel(body, displacement)


@kernel
def mark_fast_rotation(
    bodies: Table[Body],
    pairs: Table[Pair],
    chosen: Integers,
    moved: Table[Displacement],
    fast: Integers,
) -> bool:
    """Mark the bodies that rotated too far for their contacts. Is there any?"""
    any_fast = False
    for index in chosen:
        pair = pairs[index]
        for own, other in ((pair.a, pair.b), (pair.b, pair.a)):
            if rotates_fast(bodies[own], moved[own].rotation, bodies[other]):
                fast[own] = any_fast = True
    return any_fast
