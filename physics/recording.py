"""What happened in a run, as plain arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from physics._compile import Table
from physics._engine.records import Touch
from physics._engine.reporting import Snapshot, append_touches, snap
from physics._engine.state import State
from physics._recording_size import SizeLimit
from physics.body import Body
from physics.geometry.shapes import Shape

Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Contacts:
    """The points at which bodies struck or pressed on each other in one step: a row for each."""

    bodies: NDArray[np.int64]
    """(k, 2): the indices of the two bodies, the lower first."""
    points: Floats
    normals: Floats
    """(k, 3), from the first body towards the second."""
    depths: Floats
    impulses: Floats
    """(k, 3), in N·s: what the second body received, friction included."""

    def __len__(self) -> int:
        return len(self.depths)


@dataclass(frozen=True, eq=False)
class Energies:
    """J in each frame, over the dynamic bodies. Potential is gravity's, and 0 at the origin."""

    kinetic: Floats
    potential: Floats
    total: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
    """Made by ``World.record``. Arrays are indexed by frame, then body. Frame 0 is the start."""

    times: Floats
    positions: Floats
    orientations: Floats
    """Quaternions as w, x, y, z."""
    velocities: Floats
    angular_velocities: Floats
    bounds: Floats
    """(frames, bodies, 2, 3): the lower and upper corner of each body's bounding box."""
    energies: Energies
    contacts: tuple[Contacts, ...]
    shapes: tuple[Shape, ...]
    kinds: tuple[str, ...]
    names: tuple[str | None, ...]
    enabled: tuple[bool, ...]

    def __repr__(self) -> str:
        span = f"{self.times[0]:g} s to {self.times[-1]:g} s"
        return f"<Recording of {len(self.shapes)} bodies in {len(self.times)} frames, {span}>"


def contacts_by_frame(touches: Table[Touch], ends: Sequence[int]) -> tuple[Contacts, ...]:
    table = touches.array
    columns: list[Any] = [np.stack([table["a"], table["b"]], axis=1)]
    columns += [table[name].copy() for name in ("point", "normal", "depth", "impulse")]
    spans = pairwise([0, *ends])
    return tuple(Contacts(*(column[start:stop] for column in columns)) for start, stop in spans)


def record(
    state: State,
    bodies: Sequence[Body],
    times: Floats,
    next_frame: Callable[[], None],
    limit: SizeLimit,
) -> Recording:
    snapshots, touches, ends = Table(Snapshot, len(times) * len(bodies)), Table(Touch), []
    for frame in range(len(times)):
        if frame > 0:
            next_frame()
        snap(state, snapshots, frame * len(bodies))
        append_touches(state, touches)
        ends.append(len(touches))
        if ends[-1] > limit.contacts_per_frame * (frame + 1):
            raise limit.exceeded(ends, times[frame])
    table = snapshots.array.reshape(len(times), len(bodies))
    kinetic, potential = table["kinetic_energy"].sum(axis=1), table["potential_energy"].sum(axis=1)
    return Recording(
        times=times,
        positions=table["position"].copy(),
        orientations=table["orientation"].copy(),
        velocities=table["velocity"].copy(),
        angular_velocities=table["angular_velocity"].copy(),
        bounds=table["bounds"].copy(),
        energies=Energies(kinetic, potential, kinetic + potential),
        contacts=contacts_by_frame(touches, ends),
        shapes=tuple(state.shapes),
        kinds=tuple(body.kind for body in bodies),
        names=tuple(body.name for body in bodies),
        enabled=tuple(body.enabled for body in bodies),
    )
