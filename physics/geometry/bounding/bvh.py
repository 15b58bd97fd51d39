"""A bounding volume hierarchy (BVH): a binary tree of AABBs, built from the top down.

Each node stores an escape index, which is the node to visit when its subtree is finished or
skipped. This allows stackless traversal.
"""

from physics._compile import Record, Table, formula, kernel
from physics.geometry.bounding.aabb import AABB
from physics.maths.vector import greatest_of, largest_axis, least_of


class Item(Record):
    bounds: AABB
    label: int  # The index of the object that this bounds. Building a tree reorders the items.


class Node(Record):
    bounds: AABB
    start: int  # It holds the items from start up to stop.
    stop: int
    child: int  # Its children are this node and the next. A leaf has 0.
    escape: int  # The next node to visit after this node's subtree, or -1 at the end


@formula
def partition(items: Table[Item], start: int, stop: int, axis: int, twice_middle: float) -> int:
    """Move the items whose centres are below the middle to the front, and return the split."""
    split = start
    for index in range(start, stop):
        item, other = items[index], items[split]
        if item.bounds.lower[axis] + item.bounds.upper[axis] < twice_middle:
            item.bounds, other.bounds = other.bounds, item.bounds
            item.label, other.label = other.label, item.label
            split += 1
    # If all the centres coincide, one side is empty. Any split into two halves is then as good.
    return split if start < split < stop else (start + stop) // 2


@kernel
def build_tree(items: Table[Item], nodes: Table[Node], leaf_size: int) -> int:
    """Split each node at the middle of the axis along which its items' centres spread most.

    Returns the number of nodes. There must be at least one item, and room for twice as many nodes
    as items.
    """
    nodes[0].start, nodes[0].stop, nodes[0].escape = 0, len(items), -1
    done, count = 0, 1
    while done < count:
        node = nodes[done]
        done += 1
        bounds = items[node.start].bounds
        min_centre = max_centre = bounds.lower + bounds.upper  # Doubled, to save a division
        for index in range(node.start + 1, node.stop):
            other = items[index].bounds
            twice_centre = other.lower + other.upper
            bounds = bounds.joined(other)
            min_centre = least_of(min_centre, twice_centre)
            max_centre = greatest_of(max_centre, twice_centre)
        node.bounds, node.child = bounds, 0
        if node.stop - node.start > leaf_size:
            axis = largest_axis(max_centre - min_centre)
            twice_middle = (min_centre[axis] + max_centre[axis]) / 2
            split = partition(items, node.start, node.stop, axis, twice_middle)
            node.child = count
            nodes[count].start, nodes[count].stop = node.start, split
            nodes[count + 1].start, nodes[count + 1].stop = split, node.stop
            nodes[count].escape, nodes[count + 1].escape = count + 1, node.escape
            count += 2
    return count
