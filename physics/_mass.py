"""Checking what a program says of a new body's mass."""

import math
from typing import Any

import numpy as np

from physics._support import checks
from physics.geometry.shapes.basic import MAX_LENGTH, Plane, Shape
from physics.geometry.shapes.mesh import TriangleMesh
from physics.maths.matrix import Mat3, diagonal
from physics.maths.vector import Vec3, VectorLike, as_vector

# kg. Inside these, products of masses and inertias stay far from overflow.
MIN_MASS, MAX_MASS = 1e-30, 1e30
# m², for a principal moment over the mass. The same holds inside these.
MIN_MOMENT, MAX_MOMENT = 1e-20, 1e20
# A fraction of the largest moment. Moments that were typed with four digits may be wrong by this.
INERTIA_TOLERANCE = 1e-3


def mass_of(shape: Shape, kind: str, mass: float | None, density: float | None) -> float:
    if isinstance(shape, Plane) and kind not in ("static", "trigger"):
        raise ValueError(f"kind must be 'static' or 'trigger' for an endless Plane, not {kind!r}")
    if isinstance(shape, TriangleMesh) and kind == "dynamic":
        raise ValueError(
            "kind must be 'static' or 'kinematic' for a TriangleMesh, which is hollow; "
            "make a dynamic body from a ConvexHull or a Compound"
        )
    if kind != "dynamic":
        return math.inf
    if density is None:
        mass = checks.positive("mass", 1.0 if mass is None else mass)
        return checks.between("mass", mass, MIN_MASS, MAX_MASS)
    if mass is not None:
        raise ValueError("give either mass or density, not both")
    mass = checks.positive("density", density) * shape.volume
    return checks.between("density times volume", mass, MIN_MASS, MAX_MASS)


def check_dynamic_only(kind: str, **arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None and kind != "dynamic":
            raise ValueError(f"{name} has no effect on a {kind} body; leave it out")


def as_centre(value: VectorLike) -> Vec3:
    centre = as_vector("centre_of_mass", value)
    checks.between(
        "centre_of_mass's distance from the origin", max(map(abs, centre)), 0, MAX_LENGTH
    )
    return centre


def as_inertia(value: Any, mass: float) -> Mat3:
    """Three principal moments, or a symmetric matrix."""
    items = checks.items("inertia", value, 3, "moments, or rows of a matrix")
    if all(hasattr(item, "__len__") for item in items):
        inertia = Mat3(*(as_vector(f"inertia[{index}]", row) for index, row in enumerate(items)))
    else:
        inertia = diagonal(*as_vector("inertia", items))
    matrix = np.array(inertia)
    if np.abs(matrix - matrix.T).max() > INERTIA_TOLERANCE * np.abs(matrix).max():
        raise ValueError(f"inertia must be a symmetric matrix, not {matrix.tolist()}")
    matrix = matrix / 2 + matrix.T / 2
    least, middle, greatest = np.linalg.eigvalsh(matrix).tolist()
    moments = f"({least:g}, {middle:g}, {greatest:g})"
    if least <= 0:
        raise ValueError(f"inertia must have principal moments greater than 0, not {moments}")
    if greatest > (least + middle) * (1 + INERTIA_TOLERANCE):
        raise ValueError(
            f"inertia has the principal moments {moments}, which no body has; "
            "each must be at most the sum of the other two"
        )
    for moment in (least, greatest):
        checks.between("inertia divided by mass", moment / mass, MIN_MOMENT, MAX_MOMENT)
    return Mat3(*map(Vec3._make, matrix.tolist()))
