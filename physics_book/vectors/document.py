"""The vectors as one JSON document."""

import dataclasses
import json
from random import Random
from typing import Any

import numpy as np
from tqdm import tqdm

from physics import Box, Capsule, Compound, ConvexHull, Cylinder, Plane, Sphere, TriangleMesh
from physics.geometry import AABB
from physics_book.vectors import bounds, collisions, jacobians, maths, mechanics
from physics_book.vectors._suite import Suite

FORMAT_VERSION = 1
SUITES = [*maths.SUITES, *mechanics.SUITES, *jacobians.SUITES, *collisions.SUITES, *bounds.SUITES]

CONVENTIONS = {
    "units": "SI and radians. Axes are right-handed with y up.",
    "vector": "[x, y, z], a column. Angular velocity is in the world's frame.",
    "quaternion": "[w, x, y, z], with Hamilton's product. In a b, the rotation b happens first.",
    "matrix": "A list of three rows. It acts on a column vector from the left.",
    "euler_angles": "[yaw, pitch, roll]: roll about z, then pitch about x, then yaw about y.",
    "pose": "{position, orientation}: turn by the unit quaternion, then move.",
    "shape": "An object with a type, centred on its origin unless given by points. A box's size is "
    "its full sides. A cylinder and a capsule lie along y, and a capsule's height leaves out its "
    "caps. A plane is all at or below y = 0. A mesh is hollow to the touch, and its faces are "
    "anticlockwise from outside.",
    "sweep": "{shape, pose, shift, turn}: over one step, the centre of mass moves by shift and the "
    "shape turns steadily about it by turn, a world axis times an angle.",
    "jacobian": "{linear, angular_a, angular_b}: dC/dt = linear . (v_b - v_a) + angular_a . spin_a "
    "+ angular_b . spin_b. An arm goes from a centre of mass to its anchor, and the offset from "
    "a's anchor to b's. Vectors are in the world's frame unless a summary says otherwise.",
    "normal": "Of length 1, from a to b. In a cast, out of the surface that is hit.",
    "direction": "That of a cast or a support may have any length. Distances are in metres.",
    "indices": "From 0.",
    "tolerance": "A number passes if |got - expected| <= tolerance * max(1, |expected|).",
    "compare": "value: number by number. up_to_sign: the whole field may be negated. any_order: "
    "the list's items may come in any order. A field that a case does not give is not compared.",
}

_OF_THE_TREE = "It describes how the engine lays out its tree. Another tree can be as right."
_GIVEN = "It reads back what the shape was made from."
OMITTED = {
    "geometry.OBB.around": "It finds a small box, not the smallest, so another can be as right.",
    "geometry.KDOP.corners": "It is for drawing. geometry.KDOP.volume depends on it.",
    "geometry.BoundingHull.corners": "It is the result of geometry.BoundingHull.around.",
    "geometry.ConvexHull.vertices": "It is the result of geometry.BoundingHull.around.",
    "geometry.ConvexHull.faces": "A face can be cut into triangles in many ways.",
    "geometry.Compound.parts": _GIVEN,
    "geometry.TriangleMesh.vertices": _GIVEN,
    "geometry.TriangleMesh.faces": _GIVEN,
    "geometry.Hierarchy.mesh": _GIVEN,
    "geometry.Hierarchy.boxes": _OF_THE_TREE,
    "geometry.Hierarchy.depth": _OF_THE_TREE,
    "geometry.BSPTree.depth": _OF_THE_TREE,
    "geometry.BSPTree.nodes": _OF_THE_TREE,
    "geometry.BSPTree.splits": _OF_THE_TREE,
}


def as_json(seed: int) -> str:
    """Strict JSON in ASCII, with a line for each case."""
    head = {"format": "physics-book-vectors", "version": FORMAT_VERSION, "seed": seed}
    notes = json.dumps({**head, "conventions": CONVENTIONS, "omitted": OMITTED}, indent=1)
    suites = ",\n".join(_suite(each, seed) for each in tqdm(SUITES, desc="Vectors", unit="suite"))
    return notes.removesuffix("\n}") + f',\n "suites": [\n{suites}\n ]\n}}\n'


def _suite(suite: Suite, seed: int) -> str:
    # A seed for each suite, so that adding one changes no other.
    cases: list[dict[str, Any]] = [
        {"label": case.label, "input": case.inputs, "expected": suite.expected(case)}
        for case in suite.cases(Random(f"{seed} {suite.name}"))
    ]
    fields = {
        name: {
            "compare": suite.rules.get(name, "value"),
            "tolerance": suite.field_tolerances.get(name, suite.tolerance),
        }
        for case in cases
        for name in case["expected"]
    }
    head = json.dumps({"name": suite.name, "summary": suite.summary, "fields": fields})
    lines = ",\n".join(f"   {json.dumps(_plain(case), allow_nan=False)}" for case in cases)
    return f'  {head.removesuffix("}")}, "cases": [\n{lines}\n  ]}}'


def _plain(value: Any) -> Any:
    match value:
        case Sphere() | Box() | Capsule() | Cylinder() | Plane():
            return {"type": type(value).__name__.lower(), **_fields(value)}
        case ConvexHull():
            return {"type": "hull", "points": value.vertices.tolist()}
        case TriangleMesh():
            return _plain({"type": "mesh", "vertices": value.vertices, "faces": value.faces})
        case Compound():
            parts = [{"shape": shape, "pose": pose} for shape, pose in value.parts]
            return _plain({"type": "compound", "parts": parts})
        case AABB():
            return _plain(value._asdict())
        case dict():
            return {name: _plain(item) for name, item in value.items()}
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case list() | tuple():
            return [_plain(item) for item in value]
        case float():
            return value + 0.0  # -0.0 would only distract.
        case int() | str():
            return value
    return _fields(value)


def _fields(value: Any) -> dict[str, Any]:
    return {each.name: _plain(getattr(value, each.name)) for each in dataclasses.fields(value)}
