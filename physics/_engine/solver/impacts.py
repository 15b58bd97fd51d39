"""Resolving impacts by Poisson's rule of restitution.

The compression phase stops the approach. The expansion phase then gives back e times its impulse.
Newton's rule, which reverses the velocity, can create energy when there is friction. In rare cases
Poisson's does too, so the expansion may return at most the energy that the compression absorbed.
"""

from physics._compile import Record, Table, formula, kernel
from physics._engine.collision.active_set import ActiveSet
from physics._engine.collision.free_flight import present_time
from physics._engine.constraints.contact import total_impulse
from physics._engine.solver.conjugate_gradient import SearchRow
from physics._engine.solver.gauss_seidel import solve_islands
from physics._engine.solver.impact_order import advance_to_impacts
from physics._engine.solver.islands import Island, Islands, build_islands
from physics._engine.solver.stopping import SolverSettings
from physics._engine.solver.system import System, prepare_system, store_velocities
from physics._engine.stages import stage
from physics._engine.state.body import Body
from physics._engine.state.records import Contact, ContactReport, Pair
from physics._engine.state.state import State
from physics.maths.vector import ZERO, Vec3
from physics.mechanics.contact import apply_impulse_pair, relative_velocity


class PhaseStart(Record):
    """One for each constraint."""

    velocity: Vec3  # The relative velocity when the present phase began


class Compression(Record):
    """One for each island."""

    energy: float  # J that the compression phase absorbed


@stage
def resolve_impacts(state: State, active: ActiveSet, settings: SolverSettings) -> None:
    """One round: the impacts that are the earliest for both of their bodies."""
    bodies, pairs, contacts, log = state.bodies, state.pairs, state.contacts, state.impulse_log
    chosen = advance_to_impacts(state, active)
    islands = Islands(build_islands(state, active.bodies, chosen), chosen)
    system = prepare_system(state, islands, speculative=False)  # No gap closes in an instant.
    starts = state.scratch.table(PhaseStart, len(system.constraints))
    absorbed = state.scratch.table(Compression, len(system.islands))
    log.reuse(len(log) + len(system.constraints))
    searches = state.scratch.table(SearchRow, len(system.constraints))
    solve_impacts(system, bodies, pairs, contacts, starts, absorbed, searches, log, settings)


@kernel
def solve_impacts(
    system: System,
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    starts: Table[PhaseStart],
    absorbed: Table[Compression],
    searches: Table[SearchRow],
    log: Table[ContactReport],
    settings: SolverSettings,
) -> None:
    start_phase(system, starts)
    prepare_compression(system)
    solve_islands(system, searches, settings)
    finish_compression(system, starts, bodies, pairs, contacts, absorbed, log)

    start_phase(system, starts)
    prepare_expansion(system, contacts)
    solve_islands(system, searches, settings)
    finish_expansion(system, starts, absorbed, log)
    store_velocities(system, bodies, pairs)


@formula
def start_phase(system: System, starts: Table[PhaseStart]) -> None:
    for index in range(len(system.constraints)):
        constraint = system.constraints[index]
        a, b = system.bodies[constraint.a], system.bodies[constraint.b]
        starts[index].velocity = relative_velocity(constraint, a, b)


@formula
def prepare_compression(system: System) -> None:
    for constraint in system.constraints:
        constraint.bias, constraint.friction = 0.0, constraint.dynamic_friction


@formula
def finish_compression(
    system: System,
    starts: Table[PhaseStart],
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    absorbed: Table[Compression],
    log: Table[ContactReport],
) -> None:
    """Measure the energy that was absorbed, and write the impulses in the last rows of the log."""
    for index in range(len(system.islands)):
        island = system.islands[index]
        sinking = sinking_energy(system, island, bodies, pairs, contacts)
        absorbed[index].energy = max(-phase_work(system, starts, island) - sinking, 0.0)
    first_row = len(log) - len(system.constraints)
    for index in range(len(system.constraints)):
        constraint, report = system.constraints[index], log[first_row + index]
        a, b = bodies[constraint.a], bodies[constraint.b]
        report.a, report.b, report.point = constraint.a, constraint.b, a.position + constraint.arm_a
        report.normal, report.impulse = constraint.normal, total_impulse(constraint)
        report.depth, report.time = 0.0, present_time(a, b)


@formula
def prepare_expansion(system: System, contacts: Table[Contact]) -> None:
    """Apply the rebound. The solver then adds friction, and stops any new approach."""
    for constraint in system.constraints:
        a, b = system.bodies[constraint.a], system.bodies[constraint.b]
        restitution = constraint.restitution if contacts[constraint.contact].bounces else 0.0
        constraint.rebound_impulse = restitution * constraint.normal_impulse
        constraint.normal_impulse, constraint.friction_impulse = 0.0, ZERO
        apply_impulse_pair(constraint, a, b, total_impulse(constraint))
    for island in system.islands:
        island.pending = island.stop > island.start


@formula
def finish_expansion(
    system: System,
    starts: Table[PhaseStart],
    absorbed: Table[Compression],
    log: Table[ContactReport],
) -> None:
    """Friction that reverses can return more energy than was absorbed. Then scale the impulses."""
    first_row = len(log) - len(system.constraints)
    for number in range(len(system.islands)):
        island, limit = system.islands[number], absorbed[number].energy
        returned = phase_work(system, starts, island)
        share = limit / returned if returned > limit else 1.0
        for index in range(island.start, island.stop):
            constraint = system.constraints[index]
            a, b = system.bodies[constraint.a], system.bodies[constraint.b]
            apply_impulse_pair(constraint, a, b, total_impulse(constraint) * (share - 1))
            log[first_row + index].impulse += total_impulse(constraint) * share


@formula
def phase_work(system: System, starts: Table[PhaseStart], island: Island) -> float:
    """The work that a phase did: each impulse times the mean velocity of its point."""
    work = 0.0
    for index in range(island.start, island.stop):
        constraint = system.constraints[index]
        a, b = system.bodies[constraint.a], system.bodies[constraint.b]
        velocity = relative_velocity(constraint, a, b)
        work += total_impulse(constraint).dot(starts[index].velocity + velocity) / 2
    return work


@formula
def sinking_energy(
    system: System,
    island: Island,
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
) -> float:
    """The energy that a resting body gained as it sank in free fall to the time of the impact.

    Position correction will lift it again at no cost, so the rebound must not return this energy.
    """
    most = 0.0
    for index in range(island.start, island.stop):
        constraint = system.constraints[index]
        a, b = bodies[constraint.a], bodies[constraint.b]
        sunk = -contacts[constraint.contact].gap - pairs[constraint.pair].depth
        pull = (a.acceleration - b.acceleration).dot(constraint.normal)
        most = max(most, max(sunk, 0.0) * pull / (a.inverse_mass + b.inverse_mass))
    return most
