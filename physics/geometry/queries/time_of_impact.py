"""The time of impact of two moving shapes, by four methods, from approximate to reliable.

Each returns a fraction of the step from 0 to 1, or None if the method finds no impact.
"""

from physics._support import checks
from physics.geometry.queries.casts import cast_ray, overlaps, time_of_impact
from physics.geometry.queries.rays import Ray
from physics.geometry.queries.sweeps import AT_ORIGIN, Sweep
from physics.maths.vector import UP

# A float has 52 bits of fraction, so more halvings would change nothing.
MAX_HALVINGS = 52


def safe_time_step(smallest_size: float, top_speed: float) -> float:
    """The longest step in which nothing can tunnel through the thinnest body, at a relative speed.

    >>> safe_time_step(smallest_size=0.02, top_speed=200)
    0.0001
    """
    size = checks.positive("smallest_size", smallest_size)
    return size / checks.positive("top_speed", top_speed)


def check_sweeps(a: Sweep, b: Sweep) -> None:
    for name, sweep in (("a", a), ("b", b)):
        checks.instance(name, sweep, Sweep, "Sweep(shape, pose, shift=(1, 0, 0))")


def overlap_at(a: Sweep, b: Sweep, fraction: float) -> bool:
    return overlaps(a.shape, a.pose_at(fraction), b.shape, b.pose_at(fraction))


def impact_by_bisection(a: Sweep, b: Sweep, *, halvings: int = 20) -> float | None:
    """Halve the interval between a time apart and a time in overlap. The error is at most 2⁻ⁿ.

    It needs an overlap at the end of the step, so it misses a shape that passes completely through.
    """
    check_sweeps(a, b)
    checks.between("halvings", checks.count("halvings", halvings), 1, MAX_HALVINGS)
    if overlap_at(a, b, 0.0):
        return 0.0
    if not overlap_at(a, b, 1.0):
        return None
    apart, overlapping = 0.0, 1.0
    for _ in range(halvings):
        middle = (apart + overlapping) / 2
        if overlap_at(a, b, middle):
            overlapping = middle
        else:
            apart = middle
    return middle


def impact_by_centre_line(a: Sweep, b: Sweep) -> float | None:
    """When a's centre enters b, along the straight line between its end positions in b's frame.

    This suits a bullet. For a wide shape the result is late, and a grazing impact is missed.
    """
    check_sweeps(a, b)
    centre = a._motion.start
    start, end = b.pose.to_local(centre), b.pose_at(1).to_local(centre + a.shift)
    ray, max_t = (Ray(start, end - start), 1.0) if end != start else (Ray(start, UP), 0.0)
    hit = cast_ray(b.shape, AT_ORIGIN, ray, max_t)
    return None if hit is None else hit.distance


def impact_by_minkowski_ray(a: Sweep, b: Sweep) -> float | None:
    """When a ray from the origin along b's shift minus a's enters the Minkowski difference a - b.

    This is exact, but only without rotation. The difference is never built: GJK gives a supporting
    plane, the ray advances to that plane, and this repeats until the ray reaches the surface.
    """
    check_sweeps(a, b)
    if any(a.turn) or any(b.turn):
        raise ValueError(
            "a and b must have no turn, or their difference would change shape; "
            "use impact_by_advancement"
        )
    return impact_by_advancement(a, b)


def impact_by_advancement(a: Sweep, b: Sweep) -> float | None:
    """Conservative advancement: step by the gap divided by a bound on the closing speed.

    The bound includes rotation. The steps repeat until the gap is 0.

    >>> from physics import Box, Pose, Sphere
    >>> bullet = Sweep(Sphere(radius=0.5), Pose(position=(-3, 0, 0)), shift=(8, 0, 0))
    >>> round(impact_by_advancement(bullet, Sweep(Box(size=(1, 9, 9)))), 9)
    0.25
    """
    check_sweeps(a, b)
    impact, part = time_of_impact(a.shape, a._motion, b.shape, b._motion)
    return None if part < 0 else impact.time
