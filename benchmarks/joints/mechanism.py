"""A world's joints as trees, which is how the peers' reduced coordinates need them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from physics import Body, Quat, Vec3, World
from physics.joints import Motor, Spring


@dataclass(frozen=True)
class Connection:
    """One joint, in the world's frame. None stands for the world and for any static body."""

    index: int
    kind: str
    a: Body | None
    b: Body | None
    anchor_a: Vec3
    anchor_b: Vec3
    frame: Quat
    """Its x axis is the joint's."""
    limits: tuple[float, float]
    swing: float
    motor: Motor | None
    spring: Spring | None
    """Its ``rest`` is always given."""

    @property
    def axis(self) -> Vec3:
        return self.frame.rotate((1, 0, 0))

    def reversed(self) -> "Connection":
        """With the axis reversed too, the joint's position keeps its sign."""
        ends = {"a": self.b, "b": self.a, "anchor_a": self.anchor_b, "anchor_b": self.anchor_a}
        return replace(self, frame=self.frame * Quat(0, 0, 1, 0), **ends)

    def points_of_loop(self) -> list[Vec3]:
        """Points that the two bodies must share, if this joint closes a loop."""
        return [self.anchor_b, self.anchor_b + self.axis * 0.5][: 1 + (self.kind == "hinge")]

    @property
    def can_close_loop(self) -> bool:
        is_limited = np.isfinite([*self.limits, self.swing]).any()
        return self.kind in ("ball", "hinge") and not (is_limited or self.motor or self.spring)


@dataclass
class Link:
    body: Body
    joint: Connection | None
    """Its b is this body, and its a the parent. A free body has none."""
    children: list["Link"] = field(default_factory=list)

    def depth_first(self) -> Iterator["Link"]:
        yield self
        for child in self.children:
            yield from child.depth_first()

    def relative_motion(self) -> tuple[Vec3, Vec3]:
        """The velocity at the anchor and the angular velocity, relative to the parent."""
        body, parent, anchor = self.body, self.joint.a, self.joint.anchor_b
        if parent is None:
            return body.velocity_at(anchor), body.angular_velocity
        velocity = body.velocity_at(anchor) - parent.velocity_at(anchor)
        return velocity, body.angular_velocity - parent.angular_velocity


class Mechanism:
    """Of a world that has taken no step. Its bodies are uniform, and static or dynamic.

    A branch is cut after ``max_depth`` joints, where it can be. The cut is closed like a loop.
    """

    def __init__(self, world: World, max_depth: float = math.inf) -> None:
        joints = connections_of(world)
        self.distances = [joint for joint in joints if joint.kind == "distance"]
        # The trees take their joints from this list. Each one that is left closes a loop.
        self.loops = [joint for joint in joints if joint.kind != "distance"]
        self._unplaced = [body for body in world.bodies if body.kind == "dynamic"]
        self.roots = self._children_of(None, max_depth)
        while self._unplaced:
            body = self._unplaced.pop(0)
            self.roots.append(Link(body, None, self._children_of(body, max_depth)))

    def _children_of(self, parent: Body | None, depth_left: float) -> list[Link]:
        children = []
        for joint in [joint for joint in self.loops if parent in (joint.a, joint.b)]:
            outward = joint if joint.a is parent else joint.reversed()
            if outward.b in self._unplaced and (depth_left > 0 or not joint.can_close_loop):
                self._unplaced.remove(outward.b)
                self.loops.remove(joint)
                children.append(Link(outward.b, outward))
        for child in children:
            child.children = self._children_of(child.body, depth_left - 1)
        return children


def connections_of(world: World) -> list[Connection]:
    records, connections = world.record(0).joints, []
    for index, joint in enumerate(world.joints):
        a, b = joint.bodies
        on_a, on_b = (Vec3(*anchor) for anchor in records.anchors[index].tolist())
        spring = joint.spring
        if spring is not None and spring.rest is None:
            spring = replace(spring, rest=joint.position)
        connections.append(
            Connection(
                index,
                joint.kind,
                *(body if body and body.kind == "dynamic" else None for body in (a, b)),
                anchor_a=on_a if a is None else a.pose.to_world(on_a),
                anchor_b=b.pose.to_world(on_b),
                frame=b.orientation * Quat(*records.frames[index, 1].tolist()),
                limits=tuple(records.limits[index].tolist()),
                swing=float(records.swings[index]),
                motor=joint.motor,
                spring=spring,
            )
        )
    return connections


def local_point(body: Body | None, point: Vec3) -> Vec3:
    return point if body is None else body.pose.to_local(point)


def local_direction(body: Body, direction: Vec3) -> Vec3:
    return body.orientation.conjugate().rotate(direction)


def collision_bits(world: World) -> list[tuple[int, int]]:
    """For each body, the bit of its layer and the bits of the layers that it does not ignore."""
    layers = sorted({body.layer for body in world.bodies})
    bits = {layer: 1 << index for index, layer in enumerate(layers)}
    return [
        (bits[body.layer], sum(bit for layer, bit in bits.items() if layer not in body.ignores))
        for body in world.bodies
    ]
