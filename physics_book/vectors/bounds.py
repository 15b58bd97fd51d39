"""The suites for bounding volumes and broad phases."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from physics import Vec3
from physics.geometry import AABB, KDOP, OBB, BoundingCylinder, BoundingHull, BoundingSphere
from physics.maths.vector import UP, ZERO
from physics_book.vectors import _generators as generate
from physics_book.vectors._suite import Case, Rule, Suite, generated

_ANY_ORDER: dict[str, Rule] = {"result": "any_order"}
_CUBE = AABB(ZERO, Vec3(1, 1, 1))
_AABB_EDGE_CASES = {
    "sharing a face": {"a": _CUBE, "b": AABB(UP, Vec3(1, 2, 1))},
    "equal": {"a": _CUBE, "b": _CUBE},
    "one inside the other": {"a": _CUBE.padded(1), "b": _CUBE},
    "a cross with no corner inside": {
        "a": AABB(Vec3(-4, -1, -1), Vec3(4, 1, 1)),
        "b": AABB(Vec3(-0.5, -4, -0.5), Vec3(0.5, 4, 0.5)),
    },
}
_aabbs = generated(_AABB_EDGE_CASES, a=generate.aabb, b=generate.aabb)
_points = generated({"two points": {"points": [ZERO, Vec3(1, 2, 2)]}}, points=generate.points)
_each_k = {f"k = {k}": {"k": k} for k in (6, 14, 18, 26)}


def _sphere(random: Random) -> BoundingSphere:
    return BoundingSphere(generate.near(random), generate.between(0.2, 1.2)(random))


def _cylinder(random: Random) -> BoundingCylinder:
    return BoundingCylinder(
        generate.near(random), generate.between(0.3, 1.2)(random), generate.positive(random)
    )


def _obb(random: Random) -> OBB:
    return OBB(generate.near(random) * 1.25, generate.size(random), generate.orientation(random))


def _kdop(random: Random) -> KDOP:
    return KDOP.around(generate.points(random))


def _hull(random: Random) -> BoundingHull:
    return BoundingHull.around(generate.points(random))


def _layouts(random: Random) -> Iterator[Case]:
    scattered = [generate.aabb(random) for _ in range(40)]
    shifts = [generate.vector(random) for _ in scattered]
    layouts: dict[str, list[Any]] = {
        "no boxes": [],
        "one box": [_CUBE],
        "all the same": [_CUBE] * 4,
        "a row that just touches": [(_CUBE.lower + UP * i, _CUBE.upper + UP * i) for i in range(5)],
        "one huge among small": [_CUBE.padded(500), *scattered[:6]],
        "points": [(UP, UP), (UP, UP), (ZERO, ZERO)],
        "random": [(a + shift, b + shift) for (a, b), shift in zip(scattered, shifts, strict=True)],
    }
    for label, boxes in layouts.items():
        corners = np.array(boxes, float).reshape(-1, 2, 3).round(3)
        yield Case(label, {"lower": corners[:, 0], "upper": corners[:, 1]})


_KINDS = {
    "AABB": generate.aabb,
    "BoundingSphere": _sphere,
    "BoundingCylinder": _cylinder,
    "OBB": _obb,
    "KDOP": _kdop,
    "BoundingHull": _hull,
}

SUITES = [
    *(
        Suite(f"geometry.{kind}.volume", "The space inside", generated(a=make), tolerance=1e-9)
        for kind, make in _KINDS.items()
    ),
    *(
        Suite(
            f"geometry.{kind}.overlaps",
            "Whether every pair of intervals meets"
            if kind == "KDOP"
            else "Whether they overlap or touch",
            _aabbs if kind == "AABB" else generated(a=make, b=make),
        )
        for kind, make in _KINDS.items()
    ),
    *(
        Suite(
            f"geometry.{kind}.corners",
            "Its corners",
            generated(a=_KINDS[kind]),
            rules=_ANY_ORDER,
            tolerance=1e-9,
        )
        for kind in ("AABB", "OBB")
    ),
    Suite("geometry.AABB.around", "The tight box", _points, result_names=["lower", "upper"]),
    Suite(
        "geometry.AABB.rotation_proof",
        "The smallest cube that holds the points however they turn about the pivot",
        generated(points=generate.points, pivot=generate.near),
        run=lambda points, pivot: AABB.rotation_proof(points, pivot=pivot),
        result_names=["lower", "upper"],
    ),
    Suite("geometry.AABB.contains", "Whether b is inside a, edges included", _aabbs),
    Suite(
        "geometry.AABB.joined", "The tight box round both", _aabbs, result_names=["lower", "upper"]
    ),
    Suite(
        "geometry.AABB.padded",
        "Grown by the margin on every side",
        generated(a=generate.aabb, margin=generate.fraction),
        result_names=["lower", "upper"],
    ),
    Suite(
        "geometry.BoundingSphere.around",
        "The smallest",
        _points,
        run=lambda points: vars(BoundingSphere.around(points)),
        tolerance=1e-6,
    ),
    Suite(
        "geometry.BoundingCylinder.around",
        "The smallest with its axis along y",
        _points,
        run=lambda points: vars(BoundingCylinder.around(points)),
        tolerance=1e-6,
    ),
    Suite(
        "geometry.OBB.moved",
        "Where the box goes when its frame is put at the pose",
        generated(a=_obb, pose=generate.pose),
        run=lambda box, pose: vars(box.moved(pose)),
        rules={"orientation": "up_to_sign"},
    ),
    Suite(
        "geometry.OBB.aabb",
        "The tight AABB round it",
        generated(a=_obb),
        result_names=["lower", "upper"],
    ),
    Suite(
        "geometry.KDOP.around",
        "The least and greatest of point . direction, for each of the directions",
        generated(_each_k, points=generate.points, k=lambda _: 18),
        run=lambda points, k: vars(KDOP.around(points, k=k)),
    ),
    Suite(
        "geometry.KDOP.directions",
        "The directions of a k-DOP's intervals, in order",
        lambda _: (Case(label, inputs) for label, inputs in _each_k.items()),
        run=lambda k: KDOP.around([ZERO], k=k).directions,
    ),
    Suite(
        "geometry.BoundingHull.around",
        "The corners of the points' convex hull",
        generated(
            {"an inner point": {"points": [*_CUBE.corners, _CUBE.upper / 2]}},
            points=generate.points,
        ),
        run=lambda points: BoundingHull.around(points).corners,
        rules=_ANY_ORDER,
    ),
    *(
        Suite(
            f"broadphase.{method}",
            "Each pair [i, j], with i < j, of boxes that overlap or touch",
            _layouts,
            rules=_ANY_ORDER,
        )
        for method in ("all_pairs", "sweep_and_prune", "uniform_grid", "aabb_tree")
    ),
]
