"""Collision geometry on shapes and poses alone. No world is needed."""

from physics.geometry.bounding.aabb import AABB
from physics.geometry.bounding.bsp import BSPNode, BSPTree
from physics.geometry.bounding.mesh_hierarchy import Hierarchy
from physics.geometry.bounding.volumes import (
    KDOP,
    OBB,
    BoundingCylinder,
    BoundingHull,
    BoundingSphere,
)
from physics.geometry.narrowphase.dispatch import Hit, collide
from physics.geometry.queries.casts import CastHit, bounding_box, overlaps, raycast, shapecast
from physics.geometry.queries.separation import (
    Gap,
    Separation,
    distance,
    minkowski_difference,
    minkowski_sum,
    separating_axis,
    support,
)
from physics.geometry.queries.sweeps import Sweep
from physics.geometry.queries.time_of_impact import (
    impact_by_advancement,
    impact_by_bisection,
    impact_by_centre_line,
    impact_by_minkowski_ray,
    safe_time_step,
)
from physics.geometry.shapes.basic import Box, Capsule, Cylinder, Plane, Shape, Sphere
from physics.geometry.shapes.compound import Compound
from physics.geometry.shapes.hull import ConvexHull
from physics.geometry.shapes.mesh import TriangleMesh

__all__ = [
    "AABB",
    "KDOP",
    "OBB",
    "BSPNode",
    "BSPTree",
    "BoundingCylinder",
    "BoundingHull",
    "BoundingSphere",
    "Box",
    "Capsule",
    "CastHit",
    "Compound",
    "ConvexHull",
    "Cylinder",
    "Gap",
    "Hierarchy",
    "Hit",
    "Plane",
    "Separation",
    "Shape",
    "Sphere",
    "Sweep",
    "TriangleMesh",
    "bounding_box",
    "collide",
    "distance",
    "impact_by_advancement",
    "impact_by_bisection",
    "impact_by_centre_line",
    "impact_by_minkowski_ray",
    "minkowski_difference",
    "minkowski_sum",
    "overlaps",
    "raycast",
    "safe_time_step",
    "separating_axis",
    "shapecast",
    "support",
]
