"""Sliding over the seams between the flush parts of one compound, by the rule of ``seams``."""

from physics._compile import Table, formula
from physics._engine.bodies import assembly_of, least_gap, slop_of, solid_of
from physics._engine.records import Body, Contact
from physics._engine.seams import OVERHEAD
from physics.geometry.shapes.convex import support
from physics.geometry.shapes.primitive import MESH
from physics.geometry.shapes.table import ShapeTable, part_at

# Cosine of a quarter of a degree. Two contacts this nearly parallel bear a body together.
TOGETHER = 1 - 1e-5


@formula
def is_covered(contact: Contact, cover: Contact, a: Body, b: Body, shapes: ShapeTable) -> bool:
    """Whether one part meets two others, and the top of one is level with its seat on the other."""
    same_a, same_b = contact.leaf_a == cover.leaf_a, contact.leaf_b == cover.leaf_b
    if same_a == same_b or not OVERHEAD < contact.normal.dot(cover.normal) < TOGETHER:
        return False
    floor, up = (b, -cover.normal) if same_a else (a, cover.normal)
    if floor.shape == MESH:  # Triangles that share their highest corner would pass for level.
        return False
    obstacle, seat = (contact.leaf_b, cover.leaf_b) if same_a else (contact.leaf_a, cover.leaf_a)
    whole = assembly_of(floor, solid_of(floor), shapes)
    step = (support(part_at(whole, obstacle), up) - support(part_at(whole, seat), up)).dot(up)
    return abs(step) < slop_of(a, b)


@formula
def drop_covered(
    found: Table[Contact], size: int, a: Body, b: Body, shapes: ShapeTable, horizon: float
) -> int:
    """Returns how many contacts are left."""
    for index in range(size - 1, -1, -1):
        for other in range(size):
            cover = found[other]
            holds = least_gap(cover, a, b, horizon) < slop_of(a, b)
            if holds and is_covered(found[index], cover, a, b, shapes):
                size -= 1
                found[index] = found[size]
                break
    return size
