"""The searches for a time of impact, guess by guess."""

from dataclasses import dataclass
from typing import Any

from physics.geometry.narrowphase.gjk import WitnessPoints
from physics.geometry.queries.advancement import gap_when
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
    """The two fractions that the touch is now known to lie between."""


@dataclass(frozen=True)
class AdvancementStep:
    fraction: float
    pose_a: Pose
    pose_b: Pose
    gap: float
    point_a: Vec3
    point_b: Vec3
    """The two ends of the gap."""


def _prepare(a: Sweep, b: Sweep) -> None:
    """Work that is done once for a shape is not counted."""
    check_sweeps(a, b)
    for sweep in (a, b):
        posed_shape(sweep.shape, sweep.pose_at(0))


def bisection(a: Sweep, b: Sweep, *, halvings: int = 20) -> Trace[BisectionStep, float | None]:
    """``geometry.impact_by_bisection`` at work. Its tests of the two ends count, but are no steps.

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
    """``geometry.impact_by_advancement`` at work. Each pair of convex parts starts again from 0."""
    _prepare(a, b)
    steps = []

    def measured(call: Any, nearest: WitnessPoints) -> None:
        gap, normal, on_a = nearest
        poses = a.pose_at(call.time), b.pose_at(call.time)
        steps.append(AdvancementStep(call.time, *poses, gap, on_a, on_a + normal * gap))

    with observing({gap_when: on_return(measured)}) as counts:
        result = impact_by_advancement(a, b)
    return Trace(tuple(steps), result, {"distances": len(steps), **counts})
