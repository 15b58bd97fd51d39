"""How much memory a recording will take, and what to say when that is too much."""

import math
from collections.abc import Sequence
from itertools import pairwise

from physics._engine.reporting.contacts import last_reports
from physics._engine.state.state import State
from physics.body import Body

MAX_BYTES = 1e9

_FRAME_BYTES = 800  # Mostly the Python objects that hold a frame's contacts
_BODY_BYTES = 19 * 8 + 1  # Position, orientation, two velocities, bounds, and whether it is active
_JOINT_BYTES = 8 * 8 + 1
_CONTACT_BYTES = 12 * 8
# For each dynamic body: more than in a pile of boxes. Advice leaves room for contacts to come.
_PILE_CONTACTS = 12


class TooLargeError(ValueError):
    """A recording would not fit in the memory allowed."""


class SizeLimit:
    """For a recording of a first frame and ``later_frames`` more, ``every`` steps apart."""

    def __init__(
        self,
        max_bytes: float,
        bodies: Sequence[Body],
        joint_count: int,
        later_frames: int,
        every: int,
    ) -> None:
        self._max_bytes, self._bodies = max_bytes, bodies
        self._frames, self._steps = later_frames + 1, later_frames * every
        self._bare_frame = _FRAME_BYTES + _BODY_BYTES * len(bodies) + _JOINT_BYTES * joint_count
        # The mean that there is room for. It is negative if the bodies alone do not fit.
        self.contacts_per_frame = (max_bytes / self._frames - self._bare_frame) / _CONTACT_BYTES

    def check_start(self, state: State) -> None:
        """Refuse what would not fit if the contacts stayed as they are."""
        at_most = len(state.impulse_log) + state.contacts_used
        if at_most > self.contacts_per_frame:
            contacts = len(last_reports(state))
            if contacts > self.contacts_per_frame:
                raise TooLargeError(self._advice(contacts, contacts))

    def exceeded(self, totals: Sequence[int], time: float) -> TooLargeError:
        """For a run whose contacts have multiplied. ``totals`` counts them up to each frame."""
        most = max(after - before for before, after in pairwise([0, *totals]))
        advice = self._advice(totals[-1] / len(totals), most)
        return TooLargeError(f"{advice}. The world has stopped at {time:g} s")

    def _advice(self, mean_contacts: float, most_contacts: int) -> str:
        size = self._frames * (self._bare_frame + _CONTACT_BYTES * mean_contacts)
        problem = (
            f"{self._frames:,} frames of {len(self._bodies):,} bodies and {mean_contacts:,.0f} "
            f"contacts would take {size / 1e6:,.6g} MB, "
            f"and max_bytes allows {self._max_bytes / 1e6:,.6g} MB"
        )
        in_a_pile = _PILE_CONTACTS * sum(body.kind == "dynamic" for body in self._bodies)
        full_frame = self._bare_frame + _CONTACT_BYTES * max(in_a_pile, 2 * most_contacts)
        later_frames = math.floor(self._max_bytes / full_frame) - 1
        if later_frames < 1:
            return f"{problem}; raise max_bytes"
        every = math.ceil(self._steps / later_frames)
        return (
            f"{problem}; keep one step in {every:,} with every={every}, "
            "or record fewer seconds, or raise max_bytes"
        )
