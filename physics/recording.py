"""What happened in a run, as plain arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from physics._compile import Table
from physics._engine.reporting.contacts import append_reports
from physics._engine.reporting.snapshots import Snapshot, write_snapshots
from physics._engine.state.records import ContactReport
from physics._engine.state.state import State
from physics._recording_size import SizeLimit
from physics.body import Body
from physics.geometry.shapes.basic import Shape

Floats: TypeAlias = NDArray[np.float64]

_MOTION = "position", "orientation", "velocity", "angular_velocity", "bounds"
# Half of a level 2 cache of 1 MiB, which leaves the rest to the world.
_BATCH_BYTES = 2**19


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


def contacts_by_frame(reports: Table[ContactReport], ends: Sequence[int]) -> list[Contacts]:
    table = reports.array
    bodies = np.stack([table["a"], table["b"]], axis=1)
    points, normals = table["point"].copy(), table["normal"].copy()
    depths, impulses = table["depth"].copy(), table["impulse"].copy()
    spans = (slice(start, stop) for start, stop in pairwise([0, *ends]))
    return [Contacts(bodies[at], points[at], normals[at], depths[at], impulses[at]) for at in spans]


class _Frames:
    """The engine writes rows, and a recording holds columns.

    Frames change from one form to the other a batch at a time, while they are still in the
    processor's cache. So a long run is never held in memory twice.
    """

    def __init__(self, frames: int, bodies: int) -> None:
        self.motion = {
            name: np.empty((frames, bodies, *Snapshot.dtype[name].shape)) for name in _MOTION
        }
        self.energy = {name: np.empty(frames) for name in ("kinetic_energy", "potential_energy")}
        self.contacts: list[Contacts] = []
        self.totals: list[int] = []  # Of contacts, up to each frame
        self._frames, self._bodies = frames, bodies
        self._snapshots, self._reports = Table(Snapshot), Table(ContactReport)
        self._ends: list[int] = []  # Of each of the batch's frames among its reports

    def add(self, state: State) -> None:
        snapshots, reports = len(self._snapshots), len(self._reports)
        self._snapshots.reuse(snapshots + self._bodies)
        write_snapshots(state, self._snapshots, snapshots)
        append_reports(state, self._reports)
        self._ends.append(len(self._reports))
        self.totals.append((self.totals[-1] if self.totals else 0) + self._ends[-1] - reports)
        is_full = self._snapshots.array.nbytes + self._reports.array.nbytes >= _BATCH_BYTES
        if is_full or len(self.totals) == self._frames:
            self._end_batch()

    def _end_batch(self) -> None:
        batch = slice(len(self.contacts), len(self.totals))
        table = self._snapshots.array.reshape(len(self._ends), self._bodies)
        for name, column in self.motion.items():
            column[batch] = table[name]
        for name, sums in self.energy.items():
            sums[batch] = table[name].sum(axis=1)
        self.contacts += contacts_by_frame(self._reports, self._ends)
        self._snapshots.reuse(0)
        self._reports.reuse(0)
        self._ends = []


def record(
    state: State,
    bodies: Sequence[Body],
    times: Floats,
    next_frame: Callable[[], None],
    limit: SizeLimit,
) -> Recording:
    frames = _Frames(len(times), len(bodies))
    for frame in range(len(times)):
        if frame > 0:
            next_frame()
        frames.add(state)
        if frames.totals[-1] > limit.contacts_per_frame * (frame + 1):
            raise limit.exceeded(frames.totals, times[frame])
    kinetic, potential = frames.energy.values()
    return Recording(
        times=times,
        positions=frames.motion["position"],
        orientations=frames.motion["orientation"],
        velocities=frames.motion["velocity"],
        angular_velocities=frames.motion["angular_velocity"],
        bounds=frames.motion["bounds"],
        energies=Energies(kinetic, potential, kinetic + potential),
        contacts=tuple(frames.contacts),
        shapes=tuple(state.shapes),
        kinds=tuple(body.kind for body in bodies),
        names=tuple(body.name for body in bodies),
        enabled=tuple(body.enabled for body in bodies),
    )
