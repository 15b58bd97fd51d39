"""The impulses that hold bodies up, stop gentle arrivals and resist sliding."""

from physics._compile import Table, formula, kernel
from physics._engine.bodies import gap_after_moving, is_dynamic, relative_velocity, slop_of
from physics._engine.fetching import FOR_TARGETS, prefetch_gaps, prefetch_rows
from physics._engine.lookahead import BOUNCE_SPEED
from physics._engine.motion import plan_move
from physics._engine.records import Body, Contact, Island, Row
from physics._engine.relaxation import Effort, solve
from physics._engine.rows import gather_rows, recall_impulses, remember_impulses
from physics._engine.state import State
from physics.maths.scalar import sqrt
from physics.maths.vector import ZERO, Vec3, across
from physics.mechanics.friction import mixed_friction
from physics.mechanics.impulse import mixed_restitution
from physics.mechanics.kinematics import point_velocity

# Of the slop. So small a gap counts as closed. Were it left to close, the weight of a pile would
# take a new path through its contacts in every step, and no warm start could keep up.
TOUCHING = 0.2
# m/s. A contact that slips more slowly than this at the start of a step may be stuck.
STUCK_SPEED = 1e-3
# Slip counts as real when it is this many times the solver's last correction.
SLIP_OVER_ERROR = 100.0
# m/s of slip that is mere rounding.
NO_SLIP = 1e-6


@formula
def starting_velocity(row: Row, a: Body, b: Body) -> Vec3:
    of_a = point_velocity(a.start_velocity, a.start_spin, row.arm_a)
    return point_velocity(b.start_velocity, b.start_spin, row.arm_b) - of_a


@formula
def friction_in_force(row: Row, a: Body, b: Body) -> float:
    if across(starting_velocity(row, a, b), row.normal).length() < STUCK_SPEED:
        return mixed_friction(a.static_friction, b.static_friction)
    return mixed_friction(a.dynamic_friction, b.dynamic_friction)


@formula
def time_left(a: Body, b: Body, dt: float) -> float:
    """For how much of the step an impulse between two bodies can still move one of them."""
    return dt - min(a.clock if is_dynamic(a) else dt, b.clock if is_dynamic(b) else dt)


@kernel
def measure_motion(bodies: Table[Body], islands: Table[Island]) -> None:
    """A stack that slides as a whole is as still as one that stands, and is solved as well."""
    for island in islands:
        island.motion, island.drift, island.bodies, island.calm = 0.0, ZERO, 0, True
    for body in bodies:
        if body.awake:
            island, size = islands[body.island], body.reach + body.radius
            island.drift += body.start_velocity
            island.motion += body.start_velocity.dot(body.start_velocity)
            island.motion += body.start_spin.dot(body.start_spin) * size * size
            if island.bodies == 0 or body.unsolved_steps < island.unsolved_steps:
                island.unsolved_steps = body.unsolved_steps
            island.bodies += 1
            island.calm &= body.calm
    for island in islands:
        if island.bodies > 0:
            common = island.drift.dot(island.drift) / island.bodies
            island.motion = sqrt(max(island.motion - common, 0.0) / island.bodies)


@kernel
def aim_at_touching(
    bodies: Table[Body],
    contacts: Table[Contact],
    rows: Table[Row],
    dt: float,
    new_share: float,
    bounce: bool,
) -> None:
    """Let each contact approach just fast enough to close its gap by the end of the step."""
    for body in bodies:
        if body.awake:
            plan_move(body, dt, new_share)
    for index in range(len(rows)):
        prefetch_rows(rows, index, 1, bodies)
        prefetch_gaps(rows, index, bodies, contacts, FOR_TARGETS)
        row = rows[index]
        a, b = bodies[row.a], bodies[row.b]
        contact = contacts[row.contact]
        free_gap = gap_after_moving(contact, a, b)
        if contact.normal_impulse > 0 or contact.gap < TOUCHING * slop_of(a, b):
            free_gap -= TOUCHING * slop_of(a, b)
        free_rate = relative_velocity(a, b, row.arm_a, row.arm_b).dot(row.normal)
        # Never above 0: to push out of an overlap with velocity would be to add energy.
        row.target = min(free_rate - free_gap / (new_share * time_left(a, b, dt)), 0.0)
        row.friction = friction_in_force(row, a, b)
        if bounce and free_gap < 0:
            approach = -starting_velocity(row, a, b).dot(row.normal)
            restitution = mixed_restitution(a.restitution, b.restitution)
            if approach > BOUNCE_SPEED and restitution > 0:
                row.target = restitution * approach


@kernel
def break_away(bodies: Table[Body], rows: Table[Row], islands: Table[Island]) -> bool:
    """Where static friction was not enough, change to dynamic friction. Was there such a place?"""
    any_broke = False
    for island in islands:
        for index in range(island.start, island.stop):
            row = rows[index]
            a, b = bodies[row.a], bodies[row.b]
            sliding = mixed_friction(a.dynamic_friction, b.dynamic_friction)
            if row.friction > sliding and row.normal_impulse > 0:
                slip = across(relative_velocity(a, b, row.arm_a, row.arm_b), row.normal)
                if slip.length() > max(SLIP_OVER_ERROR * island.error, NO_SLIP):
                    row.friction = sliding
                    island.unsolved = any_broke = True
    return any_broke


@kernel
def count_unsolved_steps(bodies: Table[Body], islands: Table[Island], tolerance: float) -> None:
    for body in bodies:
        if body.awake:
            island = islands[body.island]
            solved = island.stop == island.start or island.error <= tolerance
            body.unsolved_steps = 0 if solved else island.unsolved_steps + 1


def solve_contacts(
    state: State, effort: Effort, new_share: float, warm_start: bool, bounce: bool
) -> None:
    bodies, contacts, islands = state.bodies, state.contacts, state.scratch.islands
    rows = gather_rows(state)
    measure_motion(bodies, islands)
    aim_at_touching(bodies, contacts, rows, state.dt, new_share, bounce)
    if warm_start:
        recall_impulses(bodies, contacts, rows)
    solve(state, effort)
    if break_away(bodies, rows, islands):
        solve(state, effort)
    remember_impulses(contacts, rows)
    count_unsolved_steps(bodies, islands, effort.calm_tolerance)
