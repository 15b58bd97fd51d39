"""The loops behind queries and events. A world that asks for neither never compiles them."""

import math

import numpy as np

from physics._compile import Integers, Record, Table, formula, kernel
from physics._engine.bodies import relative_velocity, slop_of
from physics._engine.filters import is_among, notice_each_other
from physics._engine.lookahead import BOUNCE_SPEED
from physics._engine.records import Body, Contact, Pair, Waypoint
from physics.geometry.bounding.aabb import AABB
from physics.geometry.queries.rays import Interval, Ray, within_radius
from physics.geometry.shapes.primitive import PLANE
from physics.maths.vector import ZERO, Vec3

# A bounding ball is this much too large, lest rounding hide a touch.
ROOMY = 1.000001


class Candidate(Record):
    body: int
    distance: float  # m along a ray, before which it cannot be hit


class Closeness(Record):
    """A pair that touches at the end of a step."""

    a: int
    b: int
    landing: bool  # It still approaches, so the rest of its impulse comes in the next step.


class Trail(Record):
    """Where a body has been in a step."""

    bounds: AABB


@formula
def bounding_radius(body: Body) -> float:
    """Of a ball about its centre that holds it, however it is turned."""
    return math.inf if body.shape == PLANE else (body.reach + body.radius) * ROOMY


@kernel
def bodies_along(
    bodies: Table[Body],
    ray: Ray,
    reach: float,
    radius: float,
    ignored: int,
    triggers: bool,
    found: Table[Candidate],
) -> int:
    """List the bodies whose bounding balls come within a radius of a ray."""
    count = 0
    for index in range(len(bodies)):
        body = bodies[index]
        if body.enabled and (triggers or not body.trigger) and not is_among(body, ignored):
            origin, within = ray.origin - body.position, bounding_radius(body) + radius * ROOMY
            enter, leave, _ = within_radius(
                Interval(0.0, reach, ZERO), origin, ray.direction, within
            )
            if enter <= leave:
                found[count].body, found[count].distance = index, enter
                count += 1
    return count


@kernel
def list_close_pairs(
    bodies: Table[Body], pairs: Table[Pair], contacts: Table[Contact], close: Table[Closeness]
) -> int:
    count = 0
    for pair in pairs:
        a, b = bodies[pair.a], bodies[pair.b]
        touching = landing = False
        for index in range(pair.first, pair.first + pair.size):
            contact = contacts[index]
            if contact.normal_impulse > 0 or contact.gap < slop_of(a, b):
                rate = relative_velocity(a, b, contact.arm_a, contact.arm_b).dot(contact.normal)
                touching, landing = True, landing or rate < -BOUNCE_SPEED
        if touching:
            close[count].a, close[count].b, close[count].landing = pair.a, pair.b, landing
            count += 1
    return count


@formula
def ball_at(body: Body, position: Vec3) -> AABB:
    return AABB(position, position).padded(bounding_radius(body))


@kernel
def find_visitors(
    bodies: Table[Body],
    waypoints: Table[Waypoint],
    triggers: Integers,
    visitors: Integers,
    trails: Table[Trail],
    found: Integers,
) -> int:
    """Count the pairs of a trigger and a body that came near it, and list them if there is room."""
    for index in range(len(bodies)):
        body = bodies[index]
        bounds = ball_at(body, body.previous_position).joined(ball_at(body, body.position))
        # A trigger that stands still has a tighter box, which the broad phase has found already.
        still = body.trigger and body.velocity.length() + body.angular_velocity.length() == 0
        trails[index].bounds = body.path if still else bounds
    for waypoint in waypoints:
        trail = trails[waypoint.body]
        trail.bounds = trail.bounds.joined(ball_at(bodies[waypoint.body], waypoint.position))
    count = 0
    for i in triggers:
        for j in visitors:
            near = trails[i].bounds.overlaps(trails[j].bounds)
            if near and notice_each_other(bodies[i], bodies[j]):
                if count < len(found):
                    found[count], found[count + 1] = i, j
                count += 2
    return count


def note_waypoints(bodies: Table[Body], waypoints: Table[Waypoint]) -> None:
    """The stale bodies have just been brought to an impact, where their paths will bend."""
    struck, start = np.flatnonzero(bodies.array["stale"]), len(waypoints)
    waypoints.resize(start + len(struck))
    waypoints.array["body"][start:] = struck
    for column in ("clock", "position", "orientation"):
        waypoints.array[column][start:] = bodies.array[column][struck]
