"""Choosing a few contacts to stand for the many that a compound or a fine mesh can give."""

import math

from physics._compile import Table, formula
from physics._engine.bodies import least_gap, slop_of
from physics._engine.records import Body, Contact

# For one pair of bodies: enough for a cylinder's rim, or for a box against three sides of a corner.
MAX_CONTACTS = 16
# Of the slop. Contacts that differ by less are one, found from both sides of an edge.
SAME_PLACE = 2.0


@formula
def difference(first: Contact, second: Contact, size: float) -> float:
    """In m. Another normal counts as far as it would carry a point on a body of this size."""
    apart, turned = first.arm_a - second.arm_a, (first.normal - second.normal) * size
    return math.sqrt(apart.dot(apart) + turned.dot(turned))


@formula
def worth(found: Table[Contact], chosen: int, index: int, a: Body, b: Body, time: float) -> float:
    """The deepest to come, the nearest now, then whichever is least like those and soonest needed.

    Every other choice ignores the need, as the near contacts may swing a far corner down.
    """
    contact, slop = found[index], slop_of(a, b)
    gap = least_gap(contact, a, b, time)
    if chosen == 0:
        return -gap
    novelty = math.inf
    for other in range(chosen):
        novelty = min(novelty, difference(contact, found[other], min(a.thickness, b.thickness)))
    if novelty <= SAME_PLACE * slop:
        return -math.inf
    if chosen == 1:
        return -contact.gap
    return novelty / (slop + max(gap, 0.0)) if chosen % 2 == 1 else novelty


@formula
def thin_out(found: Table[Contact], size: int, a: Body, b: Body, horizon: float) -> int:
    """Move the contacts to keep to the front, and count them. The last row is used as a spare."""
    spare = len(found) - 1
    for chosen in range(min(size, MAX_CONTACTS)):
        best, best_worth = chosen, -math.inf
        for index in range(chosen, size):
            gain = worth(found, chosen, index, a, b, horizon)
            if gain > best_worth:
                best, best_worth = index, gain
        if best_worth == -math.inf:
            return chosen
        found[spare] = found[chosen]
        found[chosen] = found[best]
        found[best] = found[spare]
    return min(size, MAX_CONTACTS)
