"""The broad phase of a ray cast or a shape cast, which tests each body's bounding sphere."""

import math

from physics._compile import Record, Table, formula, kernel
from physics._engine.state.body import Body, size_of
from physics._engine.state.filters import is_in_layers
from physics.geometry.queries.rays import Interval, Ray, clip_to_sphere
from physics.geometry.shapes.primitive import PLANE
from physics.maths.vector import ZERO

# A bounding sphere is this many times too large, so that rounding cannot hide a touch.
RADIUS_SCALE = 1.000001


class Candidate(Record):
    body: int
    distance: float  # m along a ray, before which it cannot be hit


@formula
def bounding_radius(body: Body) -> float:
    """Of a sphere about its centre that contains it at any orientation."""
    return math.inf if body.shape_kind == PLANE else size_of(body) * RADIUS_SCALE


@kernel
def bodies_along(
    bodies: Table[Body],
    ray: Ray,
    max_distance: float,
    radius: float,
    ignored_layers: int,
    triggers: bool,
    found: Table[Candidate],
) -> int:
    """List the bodies whose bounding spheres come within a radius of a ray."""
    count, whole_ray = 0, Interval(0.0, max_distance, ZERO)
    for index in range(len(bodies)):
        body = bodies[index]
        wanted = (triggers or not body.trigger) and not is_in_layers(body, ignored_layers)
        if body.enabled and wanted:
            within = bounding_radius(body) + radius * RADIUS_SCALE
            origin = ray.origin - body.position
            enter, leave, _ = clip_to_sphere(whole_ray, origin, ray.direction, within)
            if enter <= leave:
                found[count].body, found[count].distance = index, enter
                count += 1
    return count
