"""Where a body is going to go."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from physics.body import Body
from physics.events import Event
from physics.joints import Joint
from physics.recording import Floats, Recording


@dataclass(frozen=True, eq=False)
class Prediction:
    """Made by ``World.predict``. A row for now, and one for after each step."""

    times: Floats
    positions: Floats
    orientations: Floats
    velocities: Floats
    events: tuple[Event, ...] | None
    """Those that the body would take part in, or None if the world reports no events."""


def prediction_of(
    body: Body,
    bodies: list[Body],
    joints: list[Joint],
    run: Recording,
    events: Sequence[Event] | None,
) -> Prediction:
    """From the run of a copy of the world. Its events are made to name the original's bodies."""
    own = None
    if events is not None:
        live = (e for e in events if all(b is None or b._state is not None for b in e.bodies))
        named = (_renamed(event, bodies, joints) for event in live)
        own = tuple(event for event in named if body in event.bodies)
    paths = (each[:, body].copy() for each in (run.positions, run.orientations, run.velocities))
    positions, orientations, velocities = paths
    return Prediction(run.times, positions, orientations, velocities, own)


def _renamed(event: Event, bodies: list[Body], joints: list[Joint]) -> Event:
    (a, b), joint = event.bodies, None if event.joint is None else joints[event.joint]
    return replace(event, bodies=(None if a is None else bodies[a], bodies[b]), joint=joint)
