"""A binary tree of bounding boxes, built from the top down."""

from physics._compile import Record, Table, formula, kernel
from physics.geometry.bounding.aabb import AABB
from physics.maths.vector import greatest_of, largest_axis, least_of


class Item(Record):
    bounds: AABB
    label: int  # Which thing this bounds. Building a tree shuffles the items.


class Node(Record):
    bounds: AABB
    start: int  # It holds the items from start up to stop.
    stop: int
    child: int  # Its children are this node and the next. A leaf has 0.
    after: int  # Where a walk goes on when it is done with this node, or -1 at the end


@formula
def partition(items: Table[Item], start: int, stop: int, axis: int, twice_middle: float) -> int:
    """Put the items whose centres lie before the middle first. Returns where the rest begin."""
    split = start
    for index in range(start, stop):
        item, other = items[index], items[split]
        if item.bounds.lower[axis] + item.bounds.upper[axis] < twice_middle:
            item.bounds, other.bounds = other.bounds, item.bounds
            item.label, other.label = other.label, item.label
            split += 1
    # Items that share one centre cannot be told apart, so any halving will do.
    return split if start < split < stop else (start + stop) // 2


@kernel
def build_tree(items: Table[Item], nodes: Table[Node], leaf_size: int) -> int:
    """Halve each node across the axis on which its items spread most. Returns the node count.

    There must be at least one item, and room for twice as many nodes as items.
    """
    nodes[0].start, nodes[0].stop, nodes[0].after = 0, len(items), -1
    done, count = 0, 1
    while done < count:
        node = nodes[done]
        done += 1
        bounds = items[node.start].bounds
        least = most = bounds.lower + bounds.upper
        for index in range(node.start + 1, node.stop):
            other = items[index].bounds
            twice_centre = other.lower + other.upper
            bounds = bounds.joined(other)
            least, most = least_of(least, twice_centre), greatest_of(most, twice_centre)
        node.bounds, node.child = bounds, 0
        if node.stop - node.start > leaf_size:
            axis = largest_axis(most - least)
            split = partition(items, node.start, node.stop, axis, (least[axis] + most[axis]) / 2)
            node.child = count
            nodes[count].start, nodes[count].stop = node.start, split
            nodes[count + 1].start, nodes[count + 1].stop = split, node.stop
            nodes[count].after, nodes[count + 1].after = count + 1, node.after
            count += 2
    return count
