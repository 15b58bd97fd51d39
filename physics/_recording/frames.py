"""Collecting the frames of a world whose bodies and joints stay the same."""

from collections.abc import Sequence

import numpy as np

from physics._compile import Table
from physics._engine.reporting.contacts import append_reports
from physics._engine.reporting.joints import JointSnapshot, take_joint_snapshots
from physics._engine.reporting.snapshots import Snapshot, write_snapshots
from physics._engine.state.joints import WORLD
from physics._engine.state.records import ContactReport
from physics._engine.state.state import State
from physics.body import Body
from physics.joints import Joint
from physics.recording import Contacts, Energies, Floats, JointRecords, Recording, contacts_by_frame

_MOTION = "position", "orientation", "velocity", "angular_velocity", "bounds", "enabled"
# Half of a level 2 cache of 1 MiB, which leaves the rest to the world.
_BATCH_BYTES = 2**19


class Frames:
    """The engine writes rows, and a recording holds columns.

    Frames change from one form to the other a batch at a time, while they are still in the
    processor's cache. So a long run is never held in memory twice.
    """

    def __init__(
        self, state: State, bodies: Sequence[Body], joints: Sequence[Joint], most_frames: int
    ) -> None:
        self.bodies, self.joints = list(bodies), list(joints)
        self._state, self._shapes = state, tuple(state.shapes)
        self._joint_rows, self._anchors = state.joints.array.copy(), _anchors_in_shapes(state)
        self._motion = {
            name: np.empty((most_frames, len(bodies)), Snapshot.dtype[name]) for name in _MOTION
        }
        self._energy = {
            name: np.empty(most_frames) for name in ("kinetic_energy", "potential_energy")
        }
        self._times: list[float] = []
        self._contacts: list[Contacts] = []
        self._snapshots, self._reports = Table(Snapshot), Table(ContactReport)
        self._joint_snapshots = Table(JointSnapshot)
        self._ends: list[int] = []  # Of each of the batch's frames among its reports

    def add(self, time: float) -> int:
        """Add the world as it is now. Returns the number of its contacts."""
        state, snapshots, reports = self._state, len(self._snapshots), len(self._reports)
        self._times.append(time)
        self._snapshots.reuse(snapshots + len(self.bodies))
        write_snapshots(state, self._snapshots, snapshots)
        append_reports(state, self._reports)
        self._ends.append(end := len(self._reports))
        if self.joints:
            start = len(self._joint_snapshots)
            self._joint_snapshots.reuse(start + len(self.joints))
            take_joint_snapshots(state.joints, state.bodies, self._joint_snapshots, start)
        if self._snapshots.array.nbytes + self._reports.array.nbytes >= _BATCH_BYTES:
            self._end_batch()
        return end - reports

    def _end_batch(self) -> None:
        batch = slice(len(self._contacts), len(self._times))
        table = self._snapshots.array.reshape(len(self._ends), len(self.bodies))
        for name, column in self._motion.items():
            column[batch] = table[name]
        for name, sums in self._energy.items():
            sums[batch] = table[name].sum(axis=1)
        self._contacts += contacts_by_frame(self._reports, self._ends)
        self._snapshots.reuse(0)
        self._reports.reuse(0)
        self._ends = []

    def recording(self) -> Recording:
        self._end_batch()
        count = len(self._times)
        motion = {
            name: column if len(column) == count else column[:count].copy()
            for name, column in self._motion.items()
        }
        kinetic, potential = (each[:count].copy() for each in self._energy.values())
        return Recording(
            times=np.array(self._times),
            positions=motion["position"],
            orientations=motion["orientation"],
            velocities=motion["velocity"],
            angular_velocities=motion["angular_velocity"],
            bounds=motion["bounds"],
            active=motion["enabled"],
            energies=Energies(kinetic, potential, kinetic + potential),
            contacts=tuple(self._contacts),
            joints=self._joint_records(),
            shapes=self._shapes,
            kinds=tuple(body.kind for body in self.bodies),
            names=tuple(body.name for body in self.bodies),
        )

    def _joint_records(self) -> JointRecords:
        rows = self._joint_rows
        table = self._joint_snapshots.array.reshape(len(self._times), len(self.joints))
        return JointRecords(
            kinds=tuple(joint.kind for joint in self.joints),
            names=tuple(joint.name for joint in self.joints),
            bodies=np.stack([rows["a"], rows["b"]], axis=1),
            anchors=self._anchors,
            frames=np.stack([rows["frame_a"], rows["frame_b"]], axis=1),
            limits=np.stack([rows["lower"], rows["upper"]], axis=1),
            swings=rows["swing"].copy(),
            has_spring=rows["stiffness"] + rows["damping"] > 0,
            positions=table["position"].copy(),
            speeds=table["speed"].copy(),
            forces=table["force"].copy(),
            torques=table["torque"].copy(),
            active=table["active"].copy(),
        )


def _anchors_in_shapes(state: State) -> Floats:
    """The engine measures an anchor from the body's centre, and a recording from its origin."""
    rows, centres = state.joints.array, state.bodies.array["local_centre"]
    of_a = rows["anchor_a"] + centres[rows["a"]] * (rows["a"] != WORLD)[:, None]
    return np.stack([of_a, rows["anchor_b"] + centres[rows["b"]]], axis=1)
