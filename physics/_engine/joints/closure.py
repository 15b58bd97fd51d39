"""Closing the joints: moving an articulation to the nearest pose that all of them allow.

This is Newton's method. Each iteration solves the rows for pseudo-velocities, as position
correction does for contacts. In a taut chain, the least move would rotate the light links too far.
So from the second iteration on, the rows have the geometric stiffness of the last one's impulses.
"""

import math

from physics._compile import Table, formula
from physics._engine.constraints.joint import unit_of
from physics._engine.constraints.row import row_rate
from physics._engine.integration import displace
from physics._engine.joints.rows import (
    Joints,
    error_of,
    gap_to_limit,
    linearise,
    load_links,
    nearer_side,
    set_limit_row,
    set_row,
    stop_solver_bodies,
)
from physics._engine.joints.sparse import solve_articulation
from physics._engine.joints.stiffness import add_inertia, linear_impulse, set_stiffness_row
from physics._engine.state.body import Body, update_axes_and_inertia
from physics._engine.state.joints import GEOMETRIC_STIFFNESS, LIMIT, LOCK, Articulation
from physics.maths.matrix import IDENTITY
from physics.maths.scalar import sign
from physics.maths.vector import Vec3

# In radians, or as a fraction of the joint's size.
TOLERANCE = 1e-7
# rad in one iteration. The rows are linear, which is right only for a small rotation.
MAX_ROTATION = 0.5
# A body that a program has put somewhere else may need many. After a substep, one or two do.
MAX_ITERATIONS = 50
MAX_HALVINGS = 6
# The factor by which a move must shrink the squared errors. Joints that contradict each other would
# otherwise make their bodies creep.
PROGRESS = 0.99
# In the same units as the tolerance: how far a loop with no slack may stretch.
MAX_STRETCH = 1e-3
# In those units too. No rotation could remove so large an error.
FAR = 4.0


@formula
def close_articulation(
    joints: Joints, articulation: Articulation, bodies: Table[Body], time: float, hold: bool
) -> float:
    """Returns the energy that the move has added. The rows are left for the new pose.

    ``hold`` is for the end of a substep. Then a limit that pushed in the kick is met exactly, so
    that a rope stays taut, and the links keep their angular momentum.
    """
    linearise(joints, articulation, bodies, time)
    energy, (largest, squares) = 0.0, measure_errors(joints, articulation, hold)
    for iteration in range(MAX_ITERATIONS):
        if largest <= TOLERANCE:
            return energy
        if iteration > 0:  # The poses may have changed much.
            update_inertias(joints, articulation, bodies)
            load_links(joints, articulation, bodies)
            add_inertia(joints, articulation, bodies)
        elif largest > FAR:
            forbid_rotation(joints, articulation)
        solve_for_move(joints, articulation, hold, iteration > 0)
        if articulation.has_loop and largest < MAX_STRETCH and is_taut(joints, articulation, hold):
            break
        energy += search_along_move(joints, articulation, bodies, time, hold, squares)
        before, (largest, squares) = squares, measure_errors(joints, articulation, hold)
        if squares > PROGRESS * before and iteration > 0:
            break
    articulation.has_stopped = True  # It is taut or jammed, and takes a jerk as a rope does.
    return energy


@formula
def forbid_rotation(joints: Joints, articulation: Articulation) -> None:
    """The rows are exact for any translation, so that can remove an error of any size."""
    for place in range(articulation.first_link, articulation.stop_link):
        joints.bodies[joints.links[place].body].inverse_inertia = IDENTITY * 0.0


@formula
def solve_for_move(joints: Joints, articulation: Articulation, hold: bool, stiff: bool) -> None:
    set_error_rows(joints, articulation, hold, stiff)
    stop_solver_bodies(joints, articulation)
    solve_articulation(joints, articulation)
    for place in range(articulation.first_joint, articulation.stop_joint):
        joint = joints.table[joints.order[place]]
        joint.tension = linear_impulse(joints, joint).length()


@formula
def search_along_move(
    joints: Joints,
    articulation: Articulation,
    bodies: Table[Body],
    time: float,
    hold: bool,
    squares: float,
) -> float:
    """Halve the move until it helps, or take it all back. Returns the energy that it has added."""
    energy, share, moved = 0.0, safe_share(joints, articulation), 0.0
    for halvings in range(MAX_HALVINGS + 1):
        target = share / (1 << halvings) if halvings < MAX_HALVINGS else 0.0
        energy += move_links(joints, articulation, bodies, target - moved, hold)
        linearise(joints, articulation, bodies, time)
        moved = target
        if measure_errors(joints, articulation, hold)[1] <= PROGRESS * squares:
            break
    return energy


@formula
def update_inertias(joints: Joints, articulation: Articulation, bodies: Table[Body]) -> None:
    for place in range(articulation.first_link, articulation.stop_link):
        update_axes_and_inertia(bodies[joints.links[place].body])


@formula
def position_error(joints: Joints, index: int, hold: bool) -> float:
    part, value = joints.parts[index], joints.rows[index].value
    joint = joints.table[part.joint]
    if hold and part.role == LIMIT and part.impulse != 0 and not joint.broken:
        side = sign(part.impulse)
        return side * gap_to_limit(joint, part, value, side)
    return error_of(joint, part, value)


@formula
def measure_errors(joints: Joints, articulation: Articulation, hold: bool) -> tuple[float, float]:
    """The largest error, and the sum of their squares."""
    largest = squares = 0.0
    for index in range(articulation.start, articulation.stop):
        part = joints.parts[index]
        unit = unit_of(joints.table[part.joint], part.coordinate)
        error = position_error(joints, index, hold) / unit
        largest, squares = max(largest, abs(error)), squares + error * error
    return largest, squares


@formula
def set_error_rows(joints: Joints, articulation: Articulation, hold: bool, stiff: bool) -> None:
    """Ask for the velocities that would remove the errors in one second."""
    for index in range(articulation.start, articulation.stop):
        row, part = joints.rows[index], joints.parts[index]
        joint = joints.table[part.joint]
        if part.role == GEOMETRIC_STIFFNESS and stiff:
            set_stiffness_row(row, joint, row.value, 0.0)
        elif joint.broken or part.role not in (LOCK, LIMIT):
            set_row(row, 0.0, 0.0, 0.0)
        elif part.role == LOCK or (hold and part.impulse != 0):
            set_row(row, -position_error(joints, index, hold), -math.inf, math.inf)
        else:
            side = nearer_side(joint, part, row.value)
            set_limit_row(row, side, -gap_to_limit(joint, part, row.value, side), math.inf)


@formula
def is_taut(joints: Joints, articulation: Articulation, hold: bool) -> bool:
    """Whether the error is only of second order in the rotations that would remove it.

    So it is in a bridge with no slack. To be exactly straight, that would need an infinite tension.
    """
    errors = squares = 0.0
    for index in range(articulation.start, articulation.stop):
        row, part = joints.rows[index], joints.parts[index]
        joint = joints.table[part.joint]
        errors += abs(position_error(joints, index, hold)) / unit_of(joint, part.coordinate)
        if part.role == GEOMETRIC_STIFFNESS:  # A rod rotates by its sideways move over its length.
            sideways = row_rate(row, joints.bodies[row.a], joints.bodies[row.b])
            squares += sideways * sideways / (max(row.value, joint.size) * joint.size)
    for place in range(articulation.first_link, articulation.stop_link):
        rotation = joints.bodies[joints.links[place].body].angular_velocity
        squares += rotation.dot(rotation)
    return squares > errors / 10  # For a straight chain, the ratio is about a quarter.


@formula
def safe_share(joints: Joints, articulation: Articulation) -> float:
    angle = MAX_ROTATION
    for place in range(articulation.first_link, articulation.stop_link):
        angle = max(angle, joints.bodies[joints.links[place].body].angular_velocity.length())
    return MAX_ROTATION / angle


@formula
def move_links(
    joints: Joints, articulation: Articulation, bodies: Table[Body], time: float, hold: bool
) -> float:
    """Move with the solver bodies' velocities. Returns the energy that this has added."""
    energy = 0.0
    for place in range(articulation.first_link, articulation.stop_link):
        link = joints.links[place]
        body, solved = bodies[link.body], joints.bodies[link.body]
        translation, rotation = solved.velocity * time, solved.angular_velocity * time
        spin, momentum = body.angular_velocity, angular_momentum_of(body)
        displace(body, translation, rotation)
        energy -= body.mass * body.acceleration.dot(translation) + body.torque.dot(rotation)
        if hold:
            # Otherwise a gyroscope would precess at the wrong rate. With the true inverse inertia,
            # a thin rod would begin to spin about its length.
            body.angular_velocity += (momentum - angular_momentum_of(body)) / link.middle_moment
            energy += (
                body.angular_velocity.dot(angular_momentum_of(body)) - spin.dot(momentum)
            ) / 2
    return energy


@formula
def angular_momentum_of(body: Body) -> Vec3:
    spin = body.orientation.conjugate().rotate(body.angular_velocity)
    return body.orientation.rotate(body.local_inertia @ spin)
