"""The mid phase: searching two bodies' BVHs for the convex parts that may touch in this step."""

from physics._compile import formula
from physics._engine.collision.free_flight import present_time, primitive_at
from physics._engine.state.body import Body, posed_shape_of
from physics.geometry.bounding.aabb import AABB, aabb_of
from physics.geometry.shapes.convex import as_primitive
from physics.geometry.shapes.primitive import MESH, Primitive
from physics.geometry.shapes.table import PosedShape, ShapeTable, next_leaf, part_at


@formula
def next_leaves(
    a: Body, b: Body, shapes: ShapeTable, horizon: float, leaf_a: int, leaf_b: int
) -> tuple[int, int]:
    """The pair of leaves after this one. Give -1 to get the first. After the last comes a -1."""
    if a.shape_kind == MESH:  # The larger BVH belongs in the inner loop.
        leaf_b, leaf_a = next_nested_leaves(b, a, shapes, horizon, leaf_b, leaf_a)
        return leaf_a, leaf_b
    return next_nested_leaves(a, b, shapes, horizon, leaf_a, leaf_b)


@formula
def next_nested_leaves(
    outer: Body, inner: Body, shapes: ShapeTable, horizon: float, outer_leaf: int, inner_leaf: int
) -> tuple[int, int]:
    """Resume two nested loops: over one body's parts, and over the other's parts near each."""
    now, duration = present_time(outer, inner), horizon - min(outer.clock, inner.clock)
    inner_primitive, nodes = primitive_at(inner, now), shapes.nodes
    outer_shape = posed_shape_of(outer, primitive_at(outer, now), shapes)
    inner_shape = posed_shape_of(inner, inner_primitive, shapes)
    near_inner = swept_aabb_in_frame(inner_primitive, inner, outer, outer_shape, duration)
    if outer_leaf < 0:
        outer_leaf, start = next_leaf(nodes, outer.root, near_inner), inner.root
    else:
        start = nodes[inner_leaf].escape
    while outer_leaf >= 0:
        part = as_primitive(part_at(outer_shape, outer_leaf))
        near_part = swept_aabb_in_frame(part, outer, inner, inner_shape, duration)
        inner_leaf = next_leaf(nodes, start, near_part)
        if inner_leaf >= 0:
            break
        outer_leaf, start = next_leaf(nodes, nodes[outer_leaf].escape, near_inner), inner.root
    return outer_leaf, inner_leaf


@formula
def swept_aabb_in_frame(
    primitive: Primitive, owner: Body, other: Body, frame: PosedShape, duration: float
) -> AABB:
    """Where a primitive of one body may go, in the frame of the other. Either may be stopped."""
    kind, half_size, radius, position, axes = primitive
    position, axes = frame.axes @ (position - frame.position), axes @ frame.axes.transposed()
    box = aabb_of(Primitive(kind, half_size, radius, position, axes))
    for velocity in (owner.velocity, -other.velocity):
        translation = frame.axes @ velocity * duration
        box = box.joined(AABB(box.lower + translation, box.upper + translation))
    return box.padded(owner.margin + other.margin)
