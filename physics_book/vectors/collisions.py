"""The suites for shapes: their mass, the narrow phase, casts and times of impact."""

import math
from collections.abc import Callable, Iterator
from itertools import product
from random import Random
from typing import Any

from physics import Box, Plane, Pose, Quat, Sphere, Vec3, geometry
from physics.geometry import BSPTree, Hierarchy, Sweep
from physics.maths.vector import UP, ZERO
from physics_book.vectors import _generators as generate
from physics_book.vectors._generators import BOUNDED, CONVEX, POLYTOPES, SHAPES, Shapes
from physics_book.vectors._suite import Case, Cases, Inputs, Rule, Suite, generated, joined

# An iteration that has a length to 1e-6 has a direction, or a place on a curve, to its square root.
_ITERATED: dict[str, Any] = {
    "tolerance": 1e-6,
    "field_tolerances": dict.fromkeys(["normal", "point", "points", "point_a", "point_b"], 1e-3),
}
_CUBE, _BALL, _ORIGIN = Box((2, 2, 2)), Sphere(1), Pose()
_UNORDERED: dict[str, Rule] = {"vertices": "any_order"}


def _pair(a: Any, b: Any, position: Any, orientation: Any = (1, 0, 0, 0)) -> Inputs:
    return {"shape_a": a, "pose_a": _ORIGIN, "shape_b": b, "pose_b": Pose(position, orientation)}


def _each(shapes: Shapes, times: int = 2, **generators: Callable[[Random], Any]) -> Cases:
    def cases(random: Random) -> Iterator[Case]:
        for kind, _ in product(shapes, range(times)):
            rest = {name: make(random) for name, make in generators.items()}
            yield Case(kind, {"shape": shapes[kind](random), **rest})

    return cases


def _pairs(shapes: Shapes, *distances: float) -> Cases:
    """Each ordered pair of kinds, with their origins each of these distances apart."""

    def cases(random: Random) -> Iterator[Case]:
        for a, b, distance in product(shapes, shapes, distances):
            if {a, b} <= {"plane", "mesh"}:
                continue
            first = generate.pose(random)
            second = Pose(
                first.position + generate.unit(random) * distance, generate.orientation(random)
            )
            inputs = {"shape_a": shapes[a](random), "pose_a": first}
            inputs |= {"shape_b": shapes[b](random), "pose_b": second}
            # Which points stand for a patch of contact is a choice. A ball has only one.
            one_point = "sphere" in (a, b) and not {a, b} & {"compound", "mesh"}
            yield Case(f"{a} and {b}", inputs, [] if one_point else ["points"])

    return cases


def _hit(found: Any, *fields: str) -> dict[str, Any]:
    if found is None:
        return {"hit": False}
    return {"hit": True} | {name: getattr(found, name) for name in fields}


def _distance(*pair: Any) -> dict[str, Any]:
    gap = geometry.distance(*pair)
    return vars(gap) if gap.distance > 0 else {"distance": 0.0}


def _separating_axis(*pair: Any) -> dict[str, Any]:
    """Of shapes that are apart, any axis that separates them is a right answer."""
    axis = geometry.separating_axis(*pair)
    return {"apart": axis.gap > 0} | (
        {} if axis.gap > 0 else {"gap": axis.gap, "normal": axis.normal}
    )


def _random_ray(random: Random) -> Inputs:
    """From outside, at somewhere near the origin."""
    origin = generate.unit(random) * 5
    return {
        "origin": origin,
        "direction": generate.within(-0.6, 0.6)(random) - origin,
        "max_distance": 20,
    }


def _rays(shapes: Shapes, times: int) -> Cases:
    def cases(random: Random) -> Iterator[Case]:
        for kind, _ in product(shapes, range(times)):
            pose = Pose(generate.near(random) / 4, generate.orientation(random))
            yield Case(kind, {"shape": shapes[kind](random), "pose": pose, **_random_ray(random)})

    return cases


def _ray(label: str, shape: Any, origin: Any, direction: Any, max_distance: float = 20) -> Case:
    ray = {"origin": origin, "direction": direction, "max_distance": max_distance}
    return Case(label, {"shape": shape, "pose": _ORIGIN, **ray})


def _raycast(shape: Any, pose: Pose, origin: Vec3, direction: Vec3, max_distance: float) -> object:
    hit = geometry.raycast(
        shape, pose, origin=origin, direction=direction, max_distance=max_distance
    )
    return _hit(hit, "distance", "point", "normal")


def _bsp_raycast(mesh: Any, origin: Vec3, direction: Vec3, max_distance: float) -> object:
    hit = BSPTree(mesh).raycast(origin=origin, direction=direction, max_distance=max_distance)
    return _hit(hit, "distance", "point", "normal", "part")


def _shapecast_cases(random: Random) -> Iterator[Case]:
    for a, b in product(CONVEX, SHAPES):
        pose = generate.pose(random)
        start = pose.to_world(UP * 5 + generate.near(random))  # clear of a plane too
        direction = pose.position - start + generate.near(random) * 1.5
        inputs = {"shape": CONVEX[a](random), "pose": Pose(start, generate.orientation(random))}
        inputs |= {"target": SHAPES[b](random), "target_pose": pose}
        yield Case(f"{a} and {b}", {**inputs, "direction": direction, "max_distance": 20})


def _shapecast(*inputs: Any) -> object:
    *pair, direction, max_distance = inputs
    hit = geometry.shapecast(*pair, direction=direction, max_distance=max_distance)
    return _hit(hit, "distance", "point", "normal")


def _sweep(random: Random, *, rotating: bool = True) -> Sweep:
    shape = POLYTOPES["hull"](random)  # whose centre of mass is not its origin
    turn = generate.vector(random) if rotating else ZERO
    return Sweep(shape, generate.pose(random), shift=generate.vector(random), turn=turn)


def _impact(name: str, summary: str, *, rotating: bool = False, tolerance: float = 1e-6) -> Suite:
    def cases(random: Random) -> Iterator[Case]:
        bullet = Sweep(Sphere(0.125), Pose((-1, 0, 0)), shift=(5, 0, 0))
        yield Case("through a thin wall", {"a": bullet, "b": Sweep(Box((0.25, 4, 4)))})
        yield Case("overlapping at the start", {"a": bullet, "b": Sweep(Box((4, 4, 4)))})
        yield Case("at rest and apart", {"a": Sweep(_BALL, Pose(UP * 3)), "b": Sweep(_CUBE)})
        for a, b in product(CONVEX, ["sphere", "box"]):
            start, spin = generate.unit(random) * 4, float(rotating)
            moves = {
                "a": (a, start, generate.near(random) - start),
                "b": (b, ZERO, generate.near(random)),
            }
            sweeps = {
                key: Sweep(
                    CONVEX[kind](random),
                    Pose(position, generate.orientation(random)),
                    shift=shift,
                    turn=generate.near(random) * spin,
                )
                for key, (kind, position, shift) in moves.items()
            }
            yield Case(f"{a} and {b}", sweeps)

    def run(a: Sweep, b: Sweep) -> object:
        fraction = getattr(geometry, name)(a, b)
        return {"hit": False} if fraction is None else {"hit": True, "fraction": fraction}

    return Suite(f"geometry.{name}", summary, cases, run=run, tolerance=tolerance)


_EIGHTH_ABOUT_X, _EIGHTH_ABOUT_Z = (
    Quat.from_axis_angle(axis, math.pi / 4) for axis in ((1, 0, 0), (0, 0, 1))
)
_EDGE_CASES = [
    Case("balls that just touch", _pair(_BALL, _BALL, (2, 0, 0))),
    Case("balls with one centre", _pair(_BALL, Sphere(0.5), ZERO), ["normal", "points"]),
    Case("a ball's centre inside a box", _pair(_CUBE, Sphere(0.5), (0.25, 0.75, 0))),
    Case("a box flat on a plane", _pair(Plane(), _CUBE, (0, 0.75, 0))),
    Case("a box's edge on a plane", _pair(Plane(), _CUBE, (0, 1.25, 0), _EIGHTH_ABOUT_Z)),
    Case("faces that partly meet", _pair(_CUBE, _CUBE, (0.5, 1.75, 1))),
    Case(
        "crossed edges",
        _pair(_CUBE, _CUBE, (0, 2.75, 0), _EIGHTH_ABOUT_X)
        | {"pose_a": Pose(ZERO, _EIGHTH_ABOUT_Z)},
    ),
    Case(
        "apart along an edge axis only",
        _pair(_CUBE, _CUBE, (0, 2.875, 0), _EIGHTH_ABOUT_X)
        | {"pose_a": Pose(ZERO, _EIGHTH_ABOUT_Z)},
    ),
    Case("a cross with no corner inside", _pair(Box((8, 1, 1)), Box((1, 1, 8)), (0, 0.25, 0))),
]
_BOX_EDGE_CASES = [
    case
    for case in _EDGE_CASES
    if isinstance(case.inputs["shape_a"], Box) and isinstance(case.inputs["shape_b"], Box)
]
_meshes = generated(a=generate.star, pose_a=generate.pose, b=generate.star, pose_b=generate.pose)

SUITES = [
    Suite("geometry.Shape.volume", "Overlaps in a compound count twice", _each(BOUNDED)),
    Suite("geometry.Shape.centre_of_mass", "In the shape's frame", _each(BOUNDED)),
    Suite(
        "geometry.Shape.inertia",
        "About the centre of mass, in the shape's frame",
        _each(BOUNDED, mass=generate.positive),
        run=lambda shape, mass: shape.inertia(mass),
    ),
    Suite(
        "geometry.support",
        "The point that lies farthest in a direction",
        _each(BOUNDED, pose=generate.pose, direction=generate.vector),
    ),
    Suite(
        "geometry.bounding_box",
        "The tight AABB",
        _each(BOUNDED, pose=generate.pose),
        result_names=["lower", "upper"],
    ),
    Suite(
        "geometry.overlaps",
        "Whether two shapes overlap or touch",
        joined(*_EDGE_CASES, _pairs(SHAPES, 1.6)),
    ),
    Suite(
        "geometry.collide",
        "The least move of b along the normal that parts it from a; for a compound or a mesh, that "
        "of the deepest part. Each point is halfway between the surfaces",
        joined(*_EDGE_CASES, _pairs(SHAPES, 0.8, 1.6)),
        run=lambda *pair: _hit(geometry.collide(*pair), "depth", "normal", "points"),
        rules={"points": "any_order"},
        **_ITERATED,
    ),
    Suite(
        "geometry.distance",
        "The nearest points, or a distance of 0 on overlap",
        joined(
            Case("parallel faces", _pair(_CUBE, _CUBE, (0.5, 3, 0)), ["point_a", "point_b"]),
            Case("overlapping", _pair(_CUBE, _BALL, UP)),
            _pairs(SHAPES, 3),
        ),
        run=_distance,
        **_ITERATED,
    ),
    Suite(
        "geometry.separating_axis",
        "Whether any axis parts them; if none, the axis of least overlap and its negative gap",
        joined(*_BOX_EDGE_CASES, _pairs(POLYTOPES, 0.5, 1, 1.5, 2)),
        run=_separating_axis,
        tolerance=1e-9,
    ),
    Suite(
        "geometry.minkowski_sum",
        "The corners of the set of every a + b",
        joined(Case("aligned boxes", _pair(_CUBE, _CUBE, UP)), _pairs(POLYTOPES, 1)),
        run=lambda *pair: {"vertices": geometry.minkowski_sum(*pair).vertices},
        rules=_UNORDERED,
    ),
    Suite(
        "geometry.minkowski_difference",
        "The corners of the set of every a - b",
        joined(Case("aligned boxes", _pair(_CUBE, _CUBE, UP)), _pairs(POLYTOPES, 1)),
        run=lambda *pair: {"vertices": geometry.minkowski_difference(*pair).vertices},
        rules=_UNORDERED,
    ),
    Suite(
        "geometry.raycast",
        "Where a ray first meets a shape. From inside a solid: at 0, with a normal back along it",
        joined(
            _ray("from inside", _CUBE, ZERO, UP),
            _ray("pointing away", _BALL, UP * 3, UP),
            _ray("too short", _BALL, UP * 3, -UP, 1.5),
            _ray("along an axis", _CUBE, Vec3(0.5, 3, 0.25), -UP),
            _ray("level with a plane", Plane(), UP, Vec3(1, 0, 0)),
            _rays(SHAPES, 4),
        ),
        run=_raycast,
        tolerance=1e-9,
    ),
    Suite(
        "geometry.shapecast",
        "Where a sliding shape first touches the target, and the target's normal there",
        _shapecast_cases,
        run=_shapecast,
        **_ITERATED,
    ),
    Suite(
        "geometry.Sweep.pose_at",
        "The pose at a fraction of the step",
        generated(sweep=_sweep, fraction=generate.fraction),
        run=lambda sweep, fraction: vars(sweep.pose_at(fraction)),
        rules={"orientation": "up_to_sign"},
    ),
    Suite(
        "geometry.Sweep.bounds",
        "The tight AABB of a sweep that does not turn",
        generated(sweep=lambda random: _sweep(random, rotating=False)),
        result_names=["lower", "upper"],
    ),
    Suite(
        "geometry.safe_time_step",
        "The longest step in which nothing crosses the thinnest body",
        generated(smallest_size=generate.positive, top_speed=generate.between(1, 300)),
    ),
    _impact(
        "impact_by_bisection",
        "The first touch, to 20 halvings. No hit unless they overlap at the start or the end",
        tolerance=2e-6,
    ),
    _impact("impact_by_centre_line", "When a's centre of mass enters b"),
    _impact("impact_by_minkowski_ray", "The first touch of shapes that do not turn"),
    _impact("impact_by_advancement", "The first touch", rotating=True),
    Suite(
        "geometry.Hierarchy.overlaps",
        "Whether the surfaces of two meshes touch",
        _meshes,
        run=lambda a, pose_a, b, pose_b: Hierarchy(a).overlaps(pose_a, Hierarchy(b), pose_b),
    ),
    Suite(
        "geometry.Hierarchy.touching",
        "Each pair [face of a, face of b] that touches",
        _meshes,
        run=lambda a, pose_a, b, pose_b: Hierarchy(a).touching(pose_a, Hierarchy(b), pose_b),
        rules={"result": "any_order"},
    ),
    Suite(
        "geometry.BSPTree.contains",
        "Whether a point is inside a closed mesh",
        generated(mesh=generate.star, point=generate.within(-0.4, 0.4)),
        run=lambda mesh, point: BSPTree(mesh).contains(point),
    ),
    Suite(
        "geometry.BSPTree.raycast",
        "Where a ray first meets a mesh, and on which face",
        lambda random: (
            Case("random", {"mesh": generate.star(random), **_random_ray(random)})
            for _ in range(12)
        ),
        run=_bsp_raycast,
        tolerance=1e-9,
    ),
    Suite(
        "geometry.BSPTree.touching_sphere",
        "The faces that a ball touches",
        generated(mesh=generate.star, centre=generate.near, radius=generate.between(0.2, 0.9)),
        run=lambda mesh, centre, radius: BSPTree(mesh).touching_sphere(centre, radius),
        rules={"result": "any_order"},
    ),
]
