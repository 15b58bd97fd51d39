"""The searches for a time of impact, one iteration at a time."""

from dataclasses import dataclass
from typing import Any

from physics.geometry.narrowphase.gjk import WitnessPoints
from physics.geometry.queries.advancement import closest_points_at
from physics.geometry.queries.sweeps import Sweep
from physics.geometry.queries.time_of_impact import (
    check_sweeps,
    impact_by_advancement,
    impact_by_bisection,
    overlap_at,
)
from physics.geometry.shapes.basic import posed_shape
from physics.maths.pose import Pose
from physics.maths.vector import Vec3
from physics.traces.observer import Trace, observing, on_return


@dataclass(frozen=True)
class BisectionStep:
    fraction: float
    pose_a: Pose
    pose_b: Pose
    overlapping: bool
    bracket: tuple[float, float]
    """The two fractions that the time of impact is now known to lie between."""


@dataclass(frozen=True)
class AdvancementStep:
    fraction: float
    pose_a: Pose
    pose_b: Pose
    gap: float
    point_a: Vec3
    point_b: Vec3
    """The closest points of the two shapes."""


def _prepare(a: Sweep, b: Sweep) -> None:
    """Build the shape tables now, so that this work is not counted."""
    check_sweeps(a, b)
    for sweep in (a, b):
        posed_shape(sweep.shape, sweep.pose_at(0))


def bisection(a: Sweep, b: Sweep, *, halvings: int = 20) -> Trace[BisectionStep, float | None]:
    """The steps of ``geometry.impact_by_bisection``.

    Its tests at the start and the end are counted as operations, but are not listed as steps.

    >>> from physics import Plane, Sphere
    >>> ball = Sweep(Sphere(radius=1), Pose(position=(0, 1.66, 0)), shift=(0, -1, 0))
    >>> [step.fraction for step in bisection(ball, Sweep(Plane()), halvings=5).steps]
    [0.5, 0.75, 0.625, 0.6875, 0.65625]
    """
    _prepare(a, b)
    tests: list[tuple[float, bool]] = []
    reader = on_return(lambda call, overlapping: tests.append((call.fraction, overlapping)))
    with observing({overlap_at: reader}) as counts:
        result = impact_by_bisection(a, b, halvings=halvings)
    steps, bracket = [], (0.0, 1.0)
    for time, overlapping in tests[2:]:
        bracket = (bracket[0], time) if overlapping else (time, bracket[1])
        steps.append(BisectionStep(time, a.pose_at(time), b.pose_at(time), overlapping, bracket))
    return Trace(tuple(steps), result, {"overlap tests": len(tests), **counts})


def advancement(a: Sweep, b: Sweep) -> Trace[AdvancementStep, float | None]:
    """The steps of ``geometry.impact_by_advancement``. Each pair of convex parts starts from 0."""
    _prepare(a, b)
    steps = []

    def measured(call: Any, witness: WitnessPoints) -> None:
        gap, normal, on_a = witness
        poses = a.pose_at(call.time), b.pose_at(call.time)
        steps.append(AdvancementStep(call.time, *poses, gap, on_a, on_a + normal * gap))

    with observing({closest_points_at: on_return(measured)}) as counts:
        result = impact_by_advancement(a, b)
    return Trace(tuple(steps), result, {"distances": len(steps), **counts})
