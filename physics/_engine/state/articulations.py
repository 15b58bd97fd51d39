"""Grouping the joints into articulations, and laying out their rows. It follows each edit."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from physics._compile import Table
from physics._engine.state import joints as kinds
from physics._engine.state.body import END, Body, is_dynamic
from physics._engine.state.joints import (
    GEOMETRIC_STIFFNESS,
    LIMIT,
    LOCK,
    MOTOR,
    SPRING,
    WORLD,
    Articulation,
    Joint,
    JointLayout,
    JointPart,
    Link,
)
from physics._engine.state.state import State
from physics.broadphase.pairs import KEY_BASE

_POINT = kinds.POINT_X, kinds.POINT_Y, kinds.POINT_Z
_ROTATION = kinds.ROTATION_X, kinds.ROTATION_Y, kinds.ROTATION_Z
LOCKED_COORDINATES = {
    kinds.BALL: _POINT,
    kinds.HINGE: (*_POINT, kinds.ROTATION_Y, kinds.ROTATION_Z),
    kinds.SLIDER: (kinds.SLIDE_Y, kinds.SLIDE_Z, *_ROTATION),
    kinds.DISTANCE: (),
    kinds.FIXED: (*_POINT, *_ROTATION),
}
# The one that limits, a motor and a spring act on.
FREE_COORDINATE = {kinds.SLIDER: kinds.SLIDE_X, kinds.DISTANCE: kinds.LENGTH}


def parts_of(joint: Joint) -> list[tuple[int, int]]:
    """The role and the coordinate of each of a joint's rows."""
    parts = [(LOCK, coordinate) for coordinate in LOCKED_COORDINATES[joint.kind]]
    free = FREE_COORDINATE.get(joint.kind, kinds.TWIST)
    if joint.lower > -math.inf or joint.upper < math.inf:
        parts.append((LOCK if joint.lower == joint.upper else LIMIT, free))
    if joint.swing < math.inf:
        parts.append((LIMIT, kinds.SWING))
    if joint.max_force > 0:
        parts.append((MOTOR, free))
    if joint.stiffness > 0 or joint.damping > 0:
        parts.append((SPRING, free))
    if joint.kind == kinds.DISTANCE:
        parts += [(GEOMETRIC_STIFFNESS, kinds.SIDEWAYS_1), (GEOMETRIC_STIFFNESS, kinds.SIDEWAYS_2)]
    return parts


def update_layout(state: State) -> None:
    """Call this before a step."""
    if not state.joints_outdated:
        return
    bodies, joints = state.bodies, state.joints
    acting = [index for index, joint in enumerate(joints) if _acts(joint, bodies)]
    idle = np.setdiff1d(np.arange(len(joints)), acting)
    for column in ("force", "torque", "load"):
        joints.array[column][idle] = 0.0
    links_of = {index: _dynamic_bodies(joints[index], bodies) for index in acting}
    groups = _connected_groups(links_of)
    order = [index for group in groups for index in group]
    parts, entry_count = _lay_out_parts(joints, order, links_of)
    articulations, links = Table(Articulation, len(groups)), Table(Link)
    bodies.array["articulation"] = bodies.array["next_link"] = END
    done = 0
    for number, group in enumerate(groups):
        articulation = articulations[number]
        members = sorted({body for index in group for body in links_of[index]})
        articulation.first_link, articulation.stop_link = len(links), len(links) + len(members)
        articulation.first_joint, articulation.stop_joint = done, done + len(group)
        articulation.start, articulation.stop = joints[group[0]].start, joints[group[-1]].stop
        articulation.mass = float(bodies.array["mass"][members].sum())
        articulation.anchored = any(len(links_of[index]) == 1 for index in group)
        articulation.has_loop = len(group) >= len(members) + articulation.anchored
        done += len(group)
        links.resize(articulation.stop_link)
        links.array["body"][articulation.first_link :] = members
        moments = np.linalg.eigvalsh(bodies.array["local_inertia"][members])
        links.array["middle_moment"][articulation.first_link :] = moments[:, 1]
        bodies.array["articulation"][members] = number
        bodies.array["link"][members] = range(articulation.first_link, articulation.stop_link)
        bodies.array["next_link"][members] = np.roll(members, -1)
    keys = sorted(_key_of(joints[index]) for index in acting if _is_filtered(joints[index]))
    state.layout = JointLayout(
        articulations,
        links,
        np.array(order, np.int64),
        parts,
        entry_count,
        np.array(keys, np.int64),
    )
    state.joints_outdated, state.pairs_outdated = False, True


def _acts(joint: Joint, bodies: Table[Body]) -> bool:
    is_enabled = bodies[joint.b].enabled and (joint.a == WORLD or bodies[joint.a].enabled)
    return is_enabled and not joint.broken


def _dynamic_bodies(joint: Joint, bodies: Table[Body]) -> list[int]:
    return [body for body in (joint.a, joint.b) if body != WORLD and is_dynamic(bodies[body])]


def _is_filtered(joint: Joint) -> bool:
    return joint.a != WORLD and not joint.collide


def _key_of(joint: Joint) -> int:
    return min(joint.a, joint.b) * KEY_BASE + max(joint.a, joint.b)


def _connected_groups(links_of: dict[int, list[int]]) -> list[list[int]]:
    """The joints of each articulation, in the reverse of a breadth-first order.

    This is the idea of the reverse Cuthill-McKee order. It keeps the matrix's entries near its
    diagonal, so that the cost of a chain or a ladder is linear in its length.
    """
    joints_of = defaultdict(list)
    for index, links in links_of.items():
        for body in links:
            joints_of[body].append(index)
    groups, seen = [], set()
    for seed in links_of:
        if seed not in seen:
            group = [seed]
            seen.add(seed)
            for index in group:  # The list grows as it is read.
                for body in links_of[index]:
                    group += [other for other in joints_of[body] if other not in seen]
                    seen.update(joints_of.pop(body))
            groups.append(group[::-1])
    return groups


def _lay_out_parts(
    joints: Table[Joint], order: Sequence[int], links_of: dict[int, list[int]]
) -> tuple[Table[JointPart], int]:
    """The table of parts, and the number of entries in the skyline of their matrix."""
    parts, entry_count = Table(JointPart), 0
    first_row_of: dict[int, int] = {}
    for index in order:
        joint, own = joints[index], parts_of(joints[index])
        joint.start, joint.stop = len(parts), len(parts) + len(own)
        first = min([first_row_of.setdefault(body, joint.start) for body in links_of[index]])
        parts.resize(joint.stop)
        for row, (role, coordinate) in enumerate(own, joint.start):
            part = parts[row]
            part.joint, part.role, part.coordinate = index, role, coordinate
            part.first, part.offset = first, entry_count - first
            entry_count += row - first + 1
    return parts, entry_count
