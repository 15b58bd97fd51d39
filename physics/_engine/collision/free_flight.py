"""Predicting poses and gaps within a step, for bodies that no contact pushes.

Each body has its own clock, so each is extrapolated from a different moment.
"""

from physics._compile import formula, inlined_formula
from physics._engine.state.body import Body, expected_acceleration
from physics._engine.state.records import Contact
from physics.geometry.shapes.primitive import Primitive
from physics.maths.vector import Vec3
from physics.mechanics.kinematics import point_velocity, position_after
from physics.mechanics.tumbling import tumble


@formula
def present_time(a: Body, b: Body) -> float:
    """s into the step. Nothing can happen to a pair before the later of its two clocks."""
    return max(a.clock, b.clock)


@inlined_formula
def position_at(body: Body, time: float) -> Vec3:
    wait = time - body.clock
    return position_after(body.position, body.velocity, expected_acceleration(body), wait)


@inlined_formula
def primitive_at(body: Body, time: float) -> Primitive:
    """Where a body will be at a ``time`` into the step."""
    wait, axes = time - body.clock, body.axes
    if wait != 0 and body.max_extent > 0:
        inertia, inverse = body.local_inertia, body.local_inverse_inertia
        orientation, _ = tumble(body.orientation, body.angular_velocity, inertia, inverse, wait)
        axes = orientation.to_matrix().transposed()
    return Primitive(body.shape_kind, body.half_size, body.radius, position_at(body, time), axes)


@formula
def motion_along(body: Body, arm: Vec3, normal: Vec3, time: float) -> tuple[float, float]:
    """How far a point of a body moves along a normal by a ``time``, and how fast it then moves."""
    wait, acceleration = time - body.clock, expected_acceleration(body).dot(normal)
    rate = point_velocity(body.velocity, body.angular_velocity, arm).dot(normal)
    return (rate + acceleration * wait / 2) * wait, rate + acceleration * wait


@inlined_formula
def gap_change(contact: Contact, a: Body, b: Body, time: float) -> tuple[float, float]:
    """How much a contact's gap grows by a ``time`` into the step, and how fast it then grows."""
    distance_a, rate_a = motion_along(a, contact.arm_a, contact.normal, time)
    distance_b, rate_b = motion_along(b, contact.arm_b, contact.normal, time)
    return distance_b - distance_a, rate_b - rate_a


@inlined_formula
def gap_at(contact: Contact, a: Body, b: Body, time: float) -> tuple[float, float]:
    """A contact's gap at a ``time`` into the step, and its rate of change."""
    change, rate = gap_change(contact, a, b, time)
    return contact.gap + change, rate


@formula
def min_gap(contact: Contact, a: Body, b: Body, time: float) -> float:
    """A contact's gap now, or at a ``time`` into the step if that is smaller."""
    return min(contact.gap, gap_at(contact, a, b, time)[0])
