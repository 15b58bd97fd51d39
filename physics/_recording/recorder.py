"""Recording a world frame by frame, within a limit on memory."""

from physics._engine.state.state import State
from physics._recording.frames import Frames
from physics._recording.merging import Part, merge
from physics._recording.size import SizeLimit
from physics.body import Body
from physics.joints import Joint
from physics.recording import Recording


class Recorder:
    """It is given the world's own lists, and starts a new part whenever one of them has changed."""

    def __init__(
        self,
        state: State,
        bodies: list[Body],
        joints: list[Joint],
        max_bytes: float,
        later_frames: int,
        every: int,
    ) -> None:
        self._state, self._bodies, self._joints = state, bodies, joints
        self._max_bytes, self._later_frames, self._every = max_bytes, later_frames, every
        self._parts: list[Part] = []
        self._totals: list[int] = []  # Of contacts, up to each frame
        self._start_part()

    def _start_part(self) -> None:
        bodies = list({*self._bodies, *(body for part in self._parts for body in part.bodies)})
        self._limit = SizeLimit(
            self._max_bytes, bodies, len(self._joints), self._later_frames, self._every
        )
        self._limit.check_start(self._state)
        frames_left = self._later_frames + 1 - len(self._totals)
        self._frames = Frames(self._state, self._bodies, self._joints, frames_left)

    def _end_part(self) -> None:
        self._parts.append(Part(self._frames.recording(), self._frames.bodies, self._frames.joints))

    def add_frame(self, time: float) -> None:
        if self._frames.bodies != self._bodies or self._frames.joints != self._joints:
            self._end_part()
            self._start_part()
        totals = self._totals
        totals.append(self._frames.add(time) + (totals[-1] if totals else 0))
        if totals[-1] > self._limit.contacts_per_frame * len(totals):
            raise self._limit.exceeded(totals, time)

    def finish(self) -> Recording:
        self._end_part()
        return merge(self._parts)
