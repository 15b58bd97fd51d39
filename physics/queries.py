"""Rays, sliding shapes and overlaps, against all the bodies of a world."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from physics._compile import Table
from physics._engine.reporting.queries import Candidate, bodies_along
from physics._engine.state.filters import as_bits
from physics._engine.state.state import State
from physics._support import checks
from physics.body import Body
from physics.geometry.queries.casts import CastHit, as_bounded, cast_ray, cast_shape, overlaps
from physics.geometry.queries.rays import Ray
from physics.geometry.shapes.basic import Shape, place
from physics.maths.pose import Pose, as_pose
from physics.maths.vector import UP, Vec3

# Bodies and names of layers, or a single one.
Ignored: TypeAlias = Body | str | Iterable[Body | str]


@dataclass(frozen=True)
class BodyHit(CastHit):
    """Where a cast first meets a body of a world."""

    body: Body


class Search:
    """The bodies that a query may find."""

    def __init__(
        self, state: State, bodies: Sequence[Body], ignore: Ignored, triggers: bool
    ) -> None:
        self._state, self._bodies = state, bodies
        self._triggers = checks.switch("triggers", triggers)
        listed = isinstance(ignore, Iterable) and not isinstance(ignore, str)
        self._ignored: list[object] = list(ignore) if listed else [ignore]  # type: ignore[arg-type]
        for each in self._ignored:
            if not isinstance(each, Body | str):
                raise TypeError(f"ignore must hold bodies and names of layers, not {each!r}")
            if isinstance(each, Body) and each._state not in (state, None):
                raise ValueError(f"ignore has {each!r} of another world; use copy.bodies[body]")

    def raycast(self, ray: Ray, reach: float) -> BodyHit | None:
        return self._first(
            ray, reach, 0.0, lambda body: cast_ray(body.shape, body.pose, ray, reach)
        )

    def shapecast(self, shape: Shape, pose: Pose, direction: Vec3, reach: float) -> BodyHit | None:
        def cast(body: Body) -> CastHit | None:
            return cast_shape(shape, pose, body.shape, body.pose, direction, reach)

        centre, radius = _ball_round(shape, pose)
        return self._first(Ray(centre, direction), reach, radius, cast)

    def overlapping(self, shape: Shape, pose: Pose) -> tuple[Body, ...]:
        centre, radius = _ball_round(shape, pose)
        near = (body for _, body in self._along(Ray(centre, UP), 0.0, radius))
        return tuple(body for body in near if overlaps(shape, pose, body.shape, body.pose))

    def _along(self, ray: Ray, reach: float, radius: float) -> list[tuple[float, Body]]:
        """The bodies near a ray, in order of the least distance at which each could be hit."""
        found = Table(Candidate, len(self._bodies))
        layers = as_bits(self._state.layers, self._ignored)
        count = bodies_along(self._state.bodies, ray, reach, radius, layers, self._triggers, found)
        rows = found.array[np.argsort(found.array["distance"][:count], kind="stable")].tolist()
        near = ((distance, self._bodies[index]) for index, distance in rows)
        return [(distance, body) for distance, body in near if body not in self._ignored]

    def _first(
        self, ray: Ray, reach: float, radius: float, cast: Callable[[Body], CastHit | None]
    ) -> BodyHit | None:
        first = None
        for at_least, body in self._along(ray, reach, radius):
            if first is not None and first.distance <= at_least:
                break
            hit = cast(body)
            if hit is not None and (first is None or hit.distance < first.distance):
                first = BodyHit(hit.distance, hit.point, hit.normal, hit.part, body)
        return first


def _ball_round(shape: Shape, pose: Pose) -> tuple[Vec3, float]:
    primitive = place(as_bounded("shape", shape), as_pose("pose", pose))
    return primitive.position, primitive.half_size.length() + primitive.radius
