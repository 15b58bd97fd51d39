"""For each geometry suite, the answer by Qhull, least squares, search or brute force."""

from itertools import combinations, product

import numpy as np
from scipy import optimize, spatial

from tests.vectors import solids
from tests.vectors.solids import ORIGIN, corners, gap, hull, pieces, placed, point, swept, unit


class Such:
    """An answer that is checked by its properties, and not found."""

    def __init__(self, holds):
        self.holds = holds


def on(*things):
    return Such(lambda p: all(abs(gap(thing, point(p))[0]) < 1e-5 for thing in things))


def collide(shape_a, pose_a, shape_b, pose_b):
    a, b = (shape_a, pose_a), (shape_b, pose_b)
    distance, normal = gap(a, b)
    if distance > 1e-9:
        return {"hit": False}

    def halfway(points):
        offset = normal * -distance / 2
        return all(on(a).holds(p + offset) and on(b).holds(p - offset) for p in points)

    return {"hit": True, "depth": -distance, "normal": normal, "points": Such(halfway)}


def distance(shape_a, pose_a, shape_b, pose_b):
    a, b = (shape_a, pose_a), (shape_b, pose_b)
    length, normal = gap(a, b)

    def nearest(own, other):
        return Such(lambda p: on(own).holds(p) and abs(gap(other, point(p))[0] - length) < 1e-5)

    ends = {"point_a": nearest(a, b), "point_b": nearest(b, a)}
    return {"distance": max(length, 0), "normal": normal, **ends}


def separating_axis(shape_a, pose_a, shape_b, pose_b):
    length, normal = gap((shape_a, pose_a), (shape_b, pose_b))
    return {"apart": length > 0, "gap": length, "normal": normal}


def minkowski(sign):
    def oracle(shape_a, pose_a, shape_b, pose_b):
        sums = corners(shape_a, pose_a)[:, None] + sign * corners(shape_b, pose_b)
        return {"vertices": solids.extremes(sums.reshape(-1, 3))}

    return oracle


def shapecast(shape, pose, target, target_pose, direction, max_distance):
    def pair_at(length):
        moved = pose | {"position": pose["position"] + unit(direction) * length}
        return (shape, moved), (target, target_pose)

    if (length := solids.first_touch(pair_at, max_distance)) is None:
        return {"hit": False}
    normal = -unit(direction) if length == 0 else -gap(*pair_at(length - 1e-5))[1]
    return {"hit": True, "distance": length, "normal": normal, "point": on(*pair_at(length))}


def raycast(shape, pose, origin, direction, max_distance):
    start = ORIGIN | {"position": origin}
    hit = shapecast(hull([[0, 0, 0]]), start, shape, pose, direction, max_distance)
    return hit | {"point": origin + unit(direction) * hit.get("distance", 0)}


def as_impact(fraction):
    return {"hit": fraction is not None, "fraction": fraction}


def sliding_impact(a, b):
    return as_impact(solids.first_touch(lambda time: (swept(a, time), swept(b, time)), 1))


def bisection(a, b):
    seen = any(gap(swept(a, time), swept(b, time))[0] <= 0 for time in (0, 1))
    return sliding_impact(a, b) if seen else {"hit": False}


def centre_line(a, b):
    def pair_at(time):
        position = placed(a["pose"], solids.centre_of(a["shape"])) + a["shift"] * time
        return (hull([[0, 0, 0]]), ORIGIN | {"position": position}), swept(b, time)

    return as_impact(solids.first_touch(pair_at, 1))


def turning_impact(a, b):
    def gap_at(time):
        return gap(swept(a, time), swept(b, time))[0]

    first = next((time for time in np.linspace(0, 1, 26) if gap_at(time) <= 0), None)
    return as_impact(first and optimize.brentq(gap_at, first - 0.04, first, xtol=1e-8))


def touching(a, pose_a, b, pose_b):
    first, second = ([corners(*piece) for piece in pieces(*m)] for m in ((a, pose_a), (b, pose_b)))
    return [
        [i, j]
        for (i, p), (j, q) in product(enumerate(first), enumerate(second))
        if np.linalg.norm(solids.nearest_in_hull((p[:, None] - q).reshape(-1, 3))) < 1e-9
    ]


def bsp_raycast(mesh, origin, direction, max_distance):
    lengths = solids.ray_through(mesh, origin, direction)
    if lengths.min() > max_distance:
        return {"hit": False}
    p, q, r = mesh["vertices"][mesh["faces"][lengths.argmin()]]
    place = {
        "point": origin + unit(direction) * lengths.min(),
        "normal": unit(np.cross(q - p, r - p)),
    }
    return {"hit": True, "distance": lengths.min(), "part": lengths.argmin(), **place}


def box_of(points):
    return {"lower": np.min(points, axis=0), "upper": np.max(points, axis=0)}


def aabb_corners(a):
    return np.where(solids.SIGNS > 0, a["upper"], a["lower"])


def as_primitive(volume):
    if "shape" in volume:
        return volume["shape"], ORIGIN
    if "lower" in volume:
        return hull(aabb_corners(volume)), ORIGIN
    kind = "box" if "size" in volume else "cylinder" if "height" in volume else "sphere"
    orientation = volume.get("orientation", ORIGIN["orientation"])
    return {"type": kind, **volume}, {"position": volume["centre"], "orientation": orientation}


FACES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
EDGES = [[1, 1, 0], [1, 0, 1], [1, 0, -1], [1, -1, 0], [0, 1, 1], [0, 1, -1]]
CORNERS = [[1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1]]
DIRECTIONS = {6: FACES, 14: FACES + CORNERS, 18: FACES + EDGES, 26: FACES + EDGES + CORNERS}


def kdop_volume(a):
    normals = np.array(DIRECTIONS[2 * len(a["lower"])])
    planes = np.block([[normals, -a["upper"][:, None]], [-normals, a["lower"][:, None]]])
    margins = np.column_stack([planes[:, :3], np.ones(len(planes))])
    inside = optimize.linprog([0, 0, 0, -1], margins, -planes[:, 3], bounds=(None, None)).x[:3]
    return spatial.ConvexHull(spatial.HalfspaceIntersection(planes, inside).intersections).volume


def intervals_meet(a, b):
    return (np.maximum(a["lower"], b["lower"]) <= np.minimum(a["upper"], b["upper"])).all()


def smallest_cylinder(points):
    (x, z), radius = solids.smallest_ball(points[:, ::2])
    y = (points[:, 1].min() + points[:, 1].max()) / 2
    return {"centre": [x, y, z], "radius": radius, "height": np.ptp(points[:, 1])}


def all_pairs(lower, upper):
    boxes = [{"lower": a, "upper": b} for a, b in zip(lower, upper, strict=True)]
    pairs = combinations(range(len(boxes)), 2)
    return [[i, j] for i, j in pairs if intervals_meet(boxes[i], boxes[j])]


VOLUMES = ["AABB", "BoundingSphere", "BoundingCylinder", "OBB", "BoundingHull"]
GEOMETRY = {
    "Shape.volume": lambda shape: solids.moments(shape)[3, 3],
    "Shape.centre_of_mass": solids.centre_of,
    "Shape.inertia": solids.inertia_of,
    "support": solids.farthest,
    "bounding_box": solids.box_round,
    "overlaps": lambda **pair: collide(**pair)["hit"],
    "collide": collide,
    "distance": distance,
    "separating_axis": separating_axis,
    "minkowski_sum": minkowski(1),
    "minkowski_difference": minkowski(-1),
    "raycast": raycast,
    "shapecast": shapecast,
    "Sweep.pose_at": lambda sweep, fraction: swept(sweep, fraction)[1],
    "Sweep.bounds": lambda sweep: box_of(np.vstack([corners(*swept(sweep, t)) for t in (0, 1)])),
    "safe_time_step": lambda smallest_size, top_speed: smallest_size / top_speed,
    "impact_by_bisection": bisection,
    "impact_by_centre_line": centre_line,
    "impact_by_minkowski_ray": sliding_impact,
    "impact_by_advancement": turning_impact,
    "Hierarchy.overlaps": lambda **meshes: bool(touching(**meshes)),
    "Hierarchy.touching": touching,
    "BSPTree.contains": lambda mesh, point: bool(
        np.isfinite(solids.ray_through(mesh, point, np.array([1, np.e, np.pi]))).sum() % 2
    ),
    "BSPTree.raycast": bsp_raycast,
    "BSPTree.touching_sphere": lambda mesh, centre, radius: [
        i for i, face in enumerate(pieces(mesh, ORIGIN)) if gap(face, point(centre))[0] <= radius
    ],
    **{f"{kind}.volume": lambda a: solids.moments(*as_primitive(a))[3, 3] for kind in VOLUMES},
    **{
        f"{kind}.overlaps": lambda a, b: gap(as_primitive(a), as_primitive(b))[0] <= 1e-12
        for kind in VOLUMES
    },
    "AABB.corners": aabb_corners,
    "AABB.around": box_of,
    "AABB.rotation_proof": lambda points, pivot: box_of(
        pivot + solids.SIGNS * spatial.distance.cdist(points, [pivot]).max()
    ),
    "AABB.contains": lambda a, b: (np.clip(aabb_corners(b), *a.values()) == aabb_corners(b)).all(),
    "AABB.joined": lambda a, b: box_of([*a.values(), *b.values()]),
    "AABB.padded": lambda a, margin: box_of(aabb_corners(a) + solids.SIGNS * margin),
    "BoundingSphere.around": lambda points: dict(
        zip(["centre", "radius"], solids.smallest_ball(points), strict=True)
    ),
    "BoundingCylinder.around": smallest_cylinder,
    "BoundingHull.around": solids.extremes,
    "OBB.corners": lambda a: corners(*as_primitive(a)),
    "OBB.aabb": lambda a: solids.box_round(*as_primitive(a)),
    "OBB.moved": lambda a, pose: {
        "centre": placed(pose, a["centre"]),
        "size": a["size"],
        "orientation": solids.quat(
            solids.turn(pose["orientation"]) * solids.turn(a["orientation"])
        ),
    },
    "KDOP.around": lambda points, k: box_of(points @ np.transpose(DIRECTIONS[k])),
    "KDOP.directions": lambda k: DIRECTIONS[k],
    "KDOP.volume": kdop_volume,
    "KDOP.overlaps": intervals_meet,
}
ORACLES = {f"geometry.{name}": oracle for name, oracle in GEOMETRY.items()}
ORACLES |= {
    f"broadphase.{name}": all_pairs
    for name in ("all_pairs", "sweep_and_prune", "uniform_grid", "aabb_tree")
}
