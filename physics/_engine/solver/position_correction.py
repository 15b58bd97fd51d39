"""Position correction by split impulses: removing overlap without adding velocity.

The solver runs once more on the same constraints, with solver bodies that start at rest. The
pseudo-velocities that it finds move the bodies for one step, and are then thrown away.
"""

from physics._compile import Table, formula, kernel
from physics._engine.integration import displace
from physics._engine.solver.angular_momentum import (
    Totals,
    note_angular_momentum,
    restore_angular_momentum,
)
from physics._engine.solver.gauss_seidel import solve
from physics._engine.solver.islands import Islands
from physics._engine.solver.jointed_islands import solve_system
from physics._engine.solver.jointed_stages import move_joined_bodies, prepare_joint_correction
from physics._engine.solver.stopping import SolverSettings
from physics._engine.solver.system import System, greatest_impulse
from physics._engine.stages import stage
from physics._engine.state.body import Body, slop_of
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State
from physics.maths.vector import ZERO
from physics.mechanics.contact import relative_velocity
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
    state: State, system: System, islands: Islands, settings: SolverSettings
) -> None:
    bodies, contacts = state.bodies, state.contacts
    any_overlap = set_depth_bias(system, bodies, state.pairs, contacts, state.dt)
    if not (prepare_joint_correction(state, system) or any_overlap):
        return
    start_from_rest(system)
    solve_system(state, system, settings)
    totals = state.scratch.table(Totals, len(islands.table))
    any_free = note_angular_momentum(system, islands, bodies, totals)
    apply_pseudo_velocities(system, bodies, contacts, state.dt)
    move_joined_bodies(state, system)
    if any_free:
        restore_angular_momentum(islands, bodies, totals)


@kernel
def set_depth_bias(
    system: System, bodies: Table[Body], pairs: Table[Pair], contacts: Table[Contact], dt: float
) -> bool:
    """Ask each contact to rise to its allowed depth. Returns whether any island needs solving."""
    any_pending = False
    for island in system.islands:
        greatest = 0.0
        for index in range(island.start, island.stop):
            constraint = system.constraints[index]
            a, b = bodies[constraint.a], bodies[constraint.b]
            excess = -contacts[constraint.contact].gap - allowed_depth(pairs[constraint.pair], a, b)
            if excess > 0 and constraint.normal_impulse == 0:
                # A contact in flight leaves its overlap by itself, or after an impact.
                excess -= abs(relative_velocity(constraint, a, b).dot(constraint.normal)) * dt
            constraint.bias, greatest = excess / dt, max(greatest, excess)
            if excess > POSITION_TOLERANCE * slop_of(a, b):
                island.pending = any_pending = True
        if island.pending:  # A body in too narrow a gap cannot be corrected, and must not jump.
            for index in range(island.start, island.stop):
                system.constraints[index].max_impulse = greatest_impulse(island, greatest / dt)
    return any_pending


@formula
def allowed_depth(pair: Pair, a: Body, b: Body) -> float:
    """An old overlap shrinks gradually. What this step has added to it is removed completely."""
    most = MAX_CORRECTION * min(a.inner_radius, b.inner_radius)
    return pair.depth - min(correction(pair.depth, slop_of(a, b), CORRECTION_FRACTION), most)


@stage
def apply_split_impulses(state: State, system: System, settings: SolverSettings) -> None:
    """Move the bodies of the pending islands so that each gap grows by its bias times the step."""
    start_from_rest(system)
    solve(state, system, settings)
    apply_pseudo_velocities(system, state.bodies, state.contacts, state.dt)


@kernel
def start_from_rest(system: System) -> None:
    """There is no friction in this solve."""
    for constraint in system.constraints:
        constraint.normal_impulse, constraint.friction_impulse = 0.0, ZERO
        constraint.friction, constraint.under_relaxed_mass = 0.0, constraint.normal_mass
        constraint.slip_bias = ZERO
        for body in (system.bodies[constraint.a], system.bodies[constraint.b]):
            body.velocity = body.angular_velocity = ZERO


@kernel
def apply_pseudo_velocities(
    system: System, bodies: Table[Body], contacts: Table[Contact], dt: float
) -> None:
    for constraint in system.constraints:
        a, b = system.bodies[constraint.a], system.bodies[constraint.b]
        rate = relative_velocity(constraint, a, b).dot(constraint.normal)
        contacts[constraint.contact].gap += rate * dt
    for constraint in system.constraints:
        for index in (constraint.a, constraint.b):
            solved = system.bodies[index]
            if solved.velocity != ZERO or solved.angular_velocity != ZERO:
                displace(bodies[index], solved.velocity * dt, solved.angular_velocity * dt)
                solved.velocity = solved.angular_velocity = ZERO  # So it moves only once.
