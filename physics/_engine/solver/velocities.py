"""The velocity solve: the impulses that hold bodies up, stop gentle arrivals and resist sliding."""

from physics._compile import Table, formula, kernel
from physics._engine.collision.time_of_impact import RESTITUTION_THRESHOLD
from physics._engine.constraints.contact import friction_coefficient, start_velocity
from physics._engine.integration import Displacement, predict_displacement
from physics._engine.solver.conjugate_gradient import SearchRow
from physics._engine.solver.gaps import gap_after
from physics._engine.solver.gauss_seidel import solve_islands
from physics._engine.solver.islands import Islands
from physics._engine.solver.stopping import SolverSettings, count_unconverged_steps, measure_islands
from physics._engine.solver.system import (
    System,
    prepare_system,
    store_impulses,
    store_velocities,
    warm_start,
)
from physics._engine.stages import stage
from physics._engine.state.body import Body, is_dynamic, slop_of
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State
from physics.maths.vector import across
from physics.mechanics.contact import relative_velocity

# A fraction of the slop. So small a gap counts as closed. If it were left to close, the weight of a
# pile would take a new path through its contacts in every step, and warm starting would fail.
CLOSED_GAP = 0.2
# A contact is slipping if its slip is this many times the solver's error, and over this many m/s.
MIN_SLIP_RATIO, MIN_SLIP = 100.0, 1e-6


@stage
def solve_contacts(
    state: State,
    islands: Islands,
    settings: SolverSettings,
    theta: float,
    warm: bool,
    with_restitution: bool,
) -> System:
    """``theta`` is that of the ``move`` to come. Restitution is needed if no impact is timed."""
    system = prepare_system(state, islands)
    displacements = state.scratch.table(Displacement, len(state.bodies))
    searches = state.scratch.table(SearchRow, len(system.constraints))
    bodies, contacts = state.bodies, state.contacts
    set_speculative_bias(system, bodies, contacts, displacements, state.dt, theta, with_restitution)
    solve_velocities(system, bodies, state.pairs, contacts, searches, settings, warm)
    return system


@kernel
def solve_velocities(
    system: System,
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    searches: Table[SearchRow],
    settings: SolverSettings,
    warm: bool,
) -> None:
    if warm:
        warm_start(system, contacts)
    measure_islands(bodies, system.islands)
    solve_islands(system, searches, settings)
    if switch_to_dynamic_friction(system):
        solve_islands(system, searches, settings)
    count_unconverged_steps(bodies, system.islands, settings.settled_tolerance)
    store_impulses(system, contacts)
    store_velocities(system, bodies, pairs)


@kernel
def set_speculative_bias(
    system: System,
    bodies: Table[Body],
    contacts: Table[Contact],
    displacements: Table[Displacement],
    dt: float,
    theta: float,
    with_restitution: bool,
) -> None:
    """Let each contact approach just fast enough to close its gap by the end of the step.

    An impulse that adds Δv to the normal velocity adds θ · Δv · time_left to the final gap. The
    bias is the normal velocity for which the final gap is 0.
    """
    for index in range(len(bodies)):
        predict_displacement(bodies[index], dt, theta, displacements[index])
    for constraint in system.constraints:
        a, b, contact = bodies[constraint.a], bodies[constraint.b], contacts[constraint.contact]
        # These two are what would be, with no impulse.
        final_gap = gap_after(contact, displacements[constraint.a], displacements[constraint.b])
        velocity = relative_velocity(constraint, a, b).dot(constraint.normal)
        was_pressed = contact.normal_impulse > 0
        if was_pressed or contact.gap < CLOSED_GAP * slop_of(a, b):
            final_gap -= CLOSED_GAP * slop_of(a, b)
        # Not above 0: a velocity that pushed out of an overlap would add energy.
        constraint.bias = min(velocity - final_gap / (theta * time_left(a, b, dt)), 0.0)
        constraint.friction = friction_coefficient(constraint, a, b)
        if with_restitution and final_gap < 0:
            approach = -start_velocity(constraint, a, b).dot(constraint.normal)
            if approach > RESTITUTION_THRESHOLD and constraint.restitution > 0:
                constraint.bias = constraint.restitution * approach


@formula
def time_left(a: Body, b: Body, dt: float) -> float:
    """For how much of the step an impulse between two bodies can still move one of them."""
    return dt - min(a.clock if is_dynamic(a) else dt, b.clock if is_dynamic(b) else dt)


@formula
def switch_to_dynamic_friction(system: System) -> bool:
    """Do so where static friction was not enough. Returns whether there is such a contact."""
    any_switched = False
    for island in system.islands:
        for index in range(island.start, island.stop):
            constraint = system.constraints[index]
            if constraint.friction > constraint.dynamic_friction and constraint.normal_impulse > 0:
                a, b = system.bodies[constraint.a], system.bodies[constraint.b]
                slip = across(relative_velocity(constraint, a, b), constraint.normal)
                if slip.length() > max(MIN_SLIP_RATIO * island.error, MIN_SLIP):
                    constraint.friction = constraint.dynamic_friction
                    island.pending = any_switched = True
    return any_switched
