"""The last seconds of a world that runs without end."""

from collections import deque

from physics._recording.frames import Frames
from physics._recording.merging import Part, merge
from physics.recording import Recording
from physics.world import World

# A frame costs about 300 bytes for each body, with its contacts, and 6 kB however few there are.
_MAX_BODY_FRAMES, _MAX_FRAMES = 300_000, 5000


class History:
    """Each of `frames` is a recording of one frame. A large world has fewer than `seconds`."""

    def __init__(self, world: World, seconds: float) -> None:
        self._world, self._seconds = world, seconds
        self.frames: deque[Part] = deque()
        self.update()

    def update(self) -> None:
        """Add the world as it is now. If it has taken no step, this replaces the last frame."""
        world, frames = self._world, self.frames
        latest = Frames(world._state, world.bodies, world.joints, most_frames=1)
        latest.add(world.time)
        while frames and frames[-1].run.times[0] >= world.time:
            frames.pop()
        frames.append(Part(latest.recording(), latest.bodies, latest.joints))
        most = min(_MAX_FRAMES, 1 + _MAX_BODY_FRAMES // (1 + len(latest.bodies)))
        while len(frames) > most or frames[0].run.times[0] < world.time - self._seconds:
            frames.popleft()

    def recording(self) -> Recording:
        return merge(list(self.frames))
