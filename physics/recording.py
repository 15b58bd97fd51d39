"""What happened in a run, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics._compile import Table
from physics._engine.state.records import ContactReport
from physics._recording import poses
from physics.geometry.shapes.basic import Plane, Shape, as_shape
from physics.geometry.shapes.mesh import TriangleMesh

Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Contacts:
    """The points at which bodies struck or pressed on each other in one step: a row for each."""

    bodies: NDArray[np.int64]
    """(k, 2): the indices of the two bodies, the earlier added first."""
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
class JointRecords:
    """The joints of a run. A field has a row for each joint, or is indexed by frame, then joint."""

    kinds: tuple[str, ...]
    names: tuple[str | None, ...]
    bodies: NDArray[np.int64]
    """(joints, 2): the indices of a and b. -1 stands for the world."""
    anchors: Floats
    """(joints, 2, 3): the joint's point in the frame of each body's shape."""
    frames: Floats
    """(joints, 2, 4): the joint's orientation in the same frames. Its x axis is the joint's."""
    limits: Floats
    """(joints, 2), at the start of the run, or infinite. For a ball joint, those of the twist."""
    swings: Floats
    """A ball joint's limit, or infinite."""
    has_spring: NDArray[np.bool_]
    positions: Floats
    """(frames, joints), as are the next four."""
    speeds: Floats
    forces: Floats
    torques: Floats
    active: NDArray[np.bool_]
    """It exists, is not broken, and both of its bodies are enabled."""

    def __len__(self) -> int:
        return len(self.kinds)

    def __repr__(self) -> str:
        return f"<Records of {len(self)} joints>"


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
    active: NDArray[np.bool_]
    """(frames, bodies): the body is in the world, and is enabled."""
    energies: Energies
    contacts: tuple[Contacts, ...]
    joints: JointRecords
    shapes: tuple[Shape, ...]
    kinds: tuple[str, ...]
    names: tuple[str | None, ...]

    @property
    def enabled(self) -> tuple[bool, ...]:
        """For each body, whether it is active in any frame."""
        return tuple(bool(column.any()) for column in self.active.T)

    @staticmethod
    def from_poses(
        times: ArrayLike, shapes: Sequence[Shape], positions: ArrayLike, orientations: ArrayLike
    ) -> "Recording":
        """A run of your own engine, to play or to export. Poses are indexed by frame, then body.

        The velocities are differences of the poses. There are no contacts, and energies are NaN.
        """
        times = poses.as_times(times)
        if not isinstance(shapes, Sequence):
            raise TypeError(f"shapes must be a list with a shape for each body, not {shapes!r}")
        shapes = tuple(as_shape(f"shapes[{index}]", shape) for index, shape in enumerate(shapes))
        size = len(times), len(shapes)
        positions = poses.as_array(
            "positions", positions, (*size, 3), "frames × bodies × (x, y, z)"
        )
        orientations = poses.as_orientations(orientations, *size)
        translations, rotations = np.diff(positions, axis=0), poses.rotations_between(orientations)
        moves = translations.any(axis=(0, 2)) | rotations.any(axis=(0, 2))
        return Recording(
            times=times,
            positions=positions,
            orientations=orientations,
            velocities=poses.rates_of(times, translations),
            angular_velocities=poses.rates_of(times, rotations),
            bounds=poses.bounds_of(shapes, positions, orientations),
            active=np.ones(size, bool),
            energies=Energies(*np.full((3, len(times)), np.nan)),
            contacts=tuple(contacts_by_frame(Table(ContactReport), [0] * len(times))),
            joints=_no_joints(len(times)),
            shapes=shapes,
            kinds=tuple(map(_kind_of, shapes, map(bool, np.ravel(moves)))),
            names=(None,) * len(shapes),
        )

    def __repr__(self) -> str:
        span = f"{self.times[0]:g} s to {self.times[-1]:g} s"
        return f"<Recording of {len(self.shapes)} bodies in {len(self.times)} frames, {span}>"


def _kind_of(shape: Shape, moves: bool) -> str:
    if not moves:
        return "static"
    return "kinematic" if isinstance(shape, Plane | TriangleMesh) else "dynamic"


def _no_joints(frames: int) -> JointRecords:
    return JointRecords(
        kinds=(),
        names=(),
        bodies=np.zeros((0, 2), np.int64),
        anchors=np.zeros((0, 2, 3)),
        frames=np.zeros((0, 2, 4)),
        limits=np.zeros((0, 2)),
        swings=np.zeros(0),
        has_spring=np.zeros(0, bool),
        positions=np.zeros((frames, 0)),
        speeds=np.zeros((frames, 0)),
        forces=np.zeros((frames, 0, 3)),
        torques=np.zeros((frames, 0, 3)),
        active=np.zeros((frames, 0), bool),
    )


def contacts_by_frame(reports: Table[ContactReport], ends: Sequence[int]) -> list[Contacts]:
    table = reports.array
    bodies = np.stack([table["a"], table["b"]], axis=1)
    points, normals = table["point"].copy(), table["normal"].copy()
    depths, impulses = table["depth"].copy(), table["impulse"].copy()
    spans = (slice(start, stop) for start, stop in pairwise([0, *ends]))
    return [Contacts(bodies[at], points[at], normals[at], depths[at], impulses[at]) for at in spans]
