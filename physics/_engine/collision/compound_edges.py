"""Internal edges between the flush parts of one compound, by the rule of ``internal_edges``."""

from physics._compile import Table, formula
from physics._engine.collision.free_flight import min_gap
from physics._engine.collision.internal_edges import CEILING_COSINE
from physics._engine.state.body import Body, posed_shape_of, primitive_of, slop_of
from physics._engine.state.records import Contact
from physics.geometry.shapes.convex import support
from physics.geometry.shapes.primitive import MESH
from physics.geometry.shapes.table import ShapeTable, part_at

# Cosine of a quarter of a degree. Two contacts this nearly parallel carry a body together.
SAME_NORMAL_COSINE = 1 - 1e-5


@formula
def remove_covered_contacts(
    contacts: Table[Contact], size: int, a: Body, b: Body, shapes: ShapeTable, horizon: float
) -> int:
    """Returns how many contacts are left."""
    for index in range(size - 1, -1, -1):
        for other in range(size):
            cover = contacts[other]
            touches = min_gap(cover, a, b, horizon) < slop_of(a, b)
            if touches and is_covered(contacts[index], cover, a, b, shapes):
                size -= 1
                contacts[index] = contacts[size]
                break
    return size


@formula
def is_covered(contact: Contact, cover: Contact, a: Body, b: Body, shapes: ShapeTable) -> bool:
    """Whether a part meets an obstacle whose top is level with the floor that ``cover`` is on."""
    same_a, same_b = contact.leaf_a == cover.leaf_a, contact.leaf_b == cover.leaf_b
    alignment = contact.normal.dot(cover.normal)
    if same_a == same_b or not CEILING_COSINE < alignment < SAME_NORMAL_COSINE:
        return False
    owner, up = (b, -cover.normal) if same_a else (a, cover.normal)
    if owner.shape_kind == MESH:  # Triangles that share their highest corner would seem level.
        return False
    obstacle, floor = (contact.leaf_b, cover.leaf_b) if same_a else (contact.leaf_a, cover.leaf_a)
    shape = posed_shape_of(owner, primitive_of(owner), shapes)
    difference = (support(part_at(shape, obstacle), up) - support(part_at(shape, floor), up)).dot(
        up
    )
    return abs(difference) < slop_of(a, b)
