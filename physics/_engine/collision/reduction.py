"""Manifold reduction: a few contacts stand for the many that a compound or a fine mesh gives."""

import math

from physics._compile import Table, formula
from physics._engine.collision.free_flight import min_gap
from physics._engine.state.body import Body, slop_of
from physics._engine.state.records import Contact

# For one pair of bodies: enough for a cylinder's rim, or for a box against three sides of a corner.
MAX_CONTACTS = 16
# A fraction of the slop. Contacts that differ by less are the same one, found from both sides of an
# edge.
DUPLICATE_DISTANCE = 2.0


@formula
def reduce_contacts(contacts: Table[Contact], size: int, a: Body, b: Body, horizon: float) -> int:
    """Move the best contacts to the front, and count them. The last row must be free, for swaps."""
    spare = len(contacts) - 1
    for chosen in range(min(size, MAX_CONTACTS)):
        best, best_score = chosen, -math.inf
        for index in range(chosen, size):
            score = score_of(contacts, chosen, index, a, b, horizon)
            if score > best_score:
                best, best_score = index, score
        if best_score == -math.inf:  # Only duplicates are left.
            return chosen
        contacts[spare] = contacts[chosen]
        contacts[chosen] = contacts[best]
        contacts[best] = contacts[spare]
    return min(size, MAX_CONTACTS)


@formula
def score_of(
    contacts: Table[Contact], chosen: int, index: int, a: Body, b: Body, horizon: float
) -> float:
    """How good a contact would be as the next choice, after the first ``chosen`` rows.

    The first choice is the contact that will be deepest, and the second the one that is deepest
    now. Each later one is far from those already chosen. Every second choice also favours a small
    gap. The others do not, since the near contacts may rotate a distant corner down.
    """
    contact, slop = contacts[index], slop_of(a, b)
    gap = min_gap(contact, a, b, horizon)
    if chosen == 0:
        return -gap
    distance, radius = math.inf, min(a.inner_radius, b.inner_radius)
    for other in range(chosen):
        distance = min(distance, distance_between(contact, contacts[other], radius))
    if distance <= DUPLICATE_DISTANCE * slop:
        return -math.inf
    if chosen == 1:
        return -contact.gap
    return distance / (slop + max(gap, 0.0)) if chosen % 2 == 1 else distance


@formula
def distance_between(first: Contact, second: Contact, radius: float) -> float:
    """In m. Different normals count as far apart as they would be on a sphere of this radius."""
    offset, tilt = first.arm_a - second.arm_a, (first.normal - second.normal) * radius
    return math.sqrt(offset.dot(offset) + tilt.dot(tilt))
