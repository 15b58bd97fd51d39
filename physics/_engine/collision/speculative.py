"""Speculative contacts: the points of two convex shapes that touch, or could touch in this step.

The solver lets such a contact close its gap, but go no further. So a fast body cannot tunnel.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias, TypeVar

from physics._compile import Table, formula
from physics._engine.collision.free_flight import gap_change, primitive_at
from physics._engine.state.body import Body, slop_of
from physics._engine.state.records import Contact
from physics.geometry.narrowphase.manifold import Manifold, ManifoldPoint
from physics.geometry.shapes.primitive import Primitive
from physics.maths.vector import ZERO

# The face bias is the slop divided by this. The narrow phase prefers a face's normal to any other
# that is better by less than the face bias, so that a resting contact does not flicker.
FACE_BIAS_DIVISOR = 5


class CollisionSettings(NamedTuple):
    horizon: float
    """s into the step. Contacts that may close by then are found. With 0, only overlaps are."""
    time_of_impact: bool
    """Find a pair's contacts at the moment when it will touch."""
    reuse: bool
    """Keep the contacts of a pair that has hardly moved."""
    follow: bool = False
    """These are the contacts of the middle of a substep, and continue those of its start."""


# Collision detection at the present poses only.
DISCRETE = CollisionSettings(horizon=0.0, time_of_impact=False, reuse=False)


class QueryTables(Protocol):
    """What a narrow phase is given to work with. Each kind adds fields of its own."""

    @property
    def points(self) -> Table[ManifoldPoint]:
        """Where it leaves the points of its manifold."""

    @property
    def contacts(self) -> Table[Contact]:
        """Where those become contacts."""


Query = TypeVar("Query", bound=QueryTables)
# Takes two primitives, a margin, a face bias and a query. Returns the manifold of the points
# within the margin, and whether it is a ghost collision: one with an internal edge of a mesh.
Collide: TypeAlias = Callable[[Primitive, Primitive, float, float, Query], tuple[Manifold, bool]]


class ContactResult(NamedTuple):
    """The contacts are the first ``size`` rows of the query's ``contacts``."""

    size: int
    separation: float
    is_ghost: bool


@formula
def contacts_at(
    a: Body, b: Body, time: float, horizon: float, collide: Collide[Query], query: Query
) -> ContactResult:
    """Collide two bodies as they will be at a ``time``. The gaps are then taken back to now."""
    duration, slop = horizon - min(a.clock, b.clock), slop_of(a, b)
    margin = a.margin + b.margin
    at_a, at_b = primitive_at(a, time), primitive_at(b, time)
    # Another contact may stop either body. So their speeds are added, and never cancel.
    widest = margin + (a.velocity.length() + b.velocity.length()) * duration
    (normal, separation, size), is_ghost = collide(
        at_a, at_b, widest, slop / FACE_BIAS_DIVISOR, query
    )
    margin += (max(a.velocity.dot(normal), 0.0) + max(-b.velocity.dot(normal), 0.0)) * duration

    excess = clipping_excess(query.points, size, separation) if separation > slop else 0.0
    count = 0
    for index in range(size):
        point, contact = query.points[index], query.contacts[count]
        if point.gap - excess <= margin:
            contact.normal = normal
            contact.arm_a = point.position - at_a.position
            contact.arm_b = point.position + normal * point.gap - at_b.position
            contact.normal_impulse, contact.friction_impulse = 0.0, ZERO
            contact.followed = contact.predicted = False
            contact.gap = point.gap - excess - gap_change(contact, a, b, time)[0]
            count += 1
    return ContactResult(count, separation, is_ghost)


@formula
def clipping_excess(points: Table[ManifoldPoint], size: int, separation: float) -> float:
    """By how much all the gaps of two bodies that are apart are too large.

    Clipping may have cut off the corner that will touch first. Its gap is the separation.
    """
    excess = math.inf
    for index in range(size):
        excess = min(excess, max(points[index].gap - separation, 0.0))
    return excess
