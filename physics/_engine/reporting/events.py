"""The loops behind contact events and triggers. A world without events never compiles them."""

from physics._compile import Integers, Record, Table, formula, kernel
from physics._engine.collision.arrivals import RESTITUTION_THRESHOLD
from physics._engine.reporting.queries import bounding_radius
from physics._engine.state.body import Body, slop_of
from physics._engine.state.filters import passes_filter
from physics._engine.state.records import Contact, Pair, Waypoint
from physics.geometry.bounding.aabb import AABB
from physics.maths.vector import Vec3
from physics.mechanics.contact import relative_velocity


class TouchingPair(Record):
    """A pair that touches at the end of a step."""

    a: int
    b: int
    landing: bool  # It still approaches, so the rest of its impulse comes in the next step.


class PathBounds(Record):
    """Contains all the places where a body has been in a step."""

    bounds: AABB


@kernel
def list_touching_pairs(
    bodies: Table[Body], pairs: Table[Pair], contacts: Table[Contact], out: Table[TouchingPair]
) -> int:
    count = 0
    for pair in pairs:
        a, b = bodies[pair.a], bodies[pair.b]
        touching = landing = False
        for index in range(pair.first, pair.first + pair.size):
            contact = contacts[index]
            if contact.normal_impulse > 0 or contact.gap < slop_of(a, b):
                rate = relative_velocity(contact, a, b).dot(contact.normal)
                touching, landing = True, landing or rate < -RESTITUTION_THRESHOLD
        if touching:
            out[count].a, out[count].b, out[count].landing = pair.a, pair.b, landing
            count += 1
    return count


@kernel
def find_visitors(
    bodies: Table[Body],
    waypoints: Table[Waypoint],
    triggers: Integers,
    visitors: Integers,
    paths: Table[PathBounds],
    found: Integers,
) -> int:
    """Count the pairs of a trigger and a body that came near it, and list them if there is room."""
    for index in range(len(bodies)):
        body = bodies[index]
        bounds = bounds_at(body, body.previous_position).joined(bounds_at(body, body.position))
        # A trigger that stands still has a tighter box, which the broad phase has found already.
        still = body.trigger and body.velocity.length() + body.angular_velocity.length() == 0
        paths[index].bounds = body.swept_aabb if still else bounds
    for waypoint in waypoints:
        path = paths[waypoint.body]
        path.bounds = path.bounds.joined(bounds_at(bodies[waypoint.body], waypoint.position))
    count = 0
    for i in triggers:
        for j in visitors:
            if paths[i].bounds.overlaps(paths[j].bounds) and passes_filter(bodies[i], bodies[j]):
                if count < len(found):
                    found[count], found[count + 1] = i, j
                count += 2
    return count


@formula
def bounds_at(body: Body, position: Vec3) -> AABB:
    return AABB(position, position).padded(bounding_radius(body))


def record_waypoints(bodies: Table[Body], struck: Integers, waypoints: Table[Waypoint]) -> None:
    """The struck bodies have just been advanced to an impact, where their paths will bend."""
    start = len(waypoints)
    waypoints.resize(start + len(struck))
    waypoints.array["body"][start:] = struck
    for column in ("clock", "position", "orientation"):
        waypoints.array[column][start:] = bodies.array[column][struck]
