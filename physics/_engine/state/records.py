"""The rows of a world's other tables. Vectors are in the world's frame."""

from physics._compile import Record, formula
from physics.maths.quaternion import Quat
from physics.maths.vector import Vec3


class Pair(Record):
    """Two bodies whose fat AABBs overlap. The table is sorted by a, then by b, and a < b."""

    a: int
    b: int
    first: int  # Its contact manifold is `size` rows of the table of contacts, from `first` on.
    size: int
    capacity: int  # The rows that are reserved for it there
    analytic: bool  # Its two shapes have a collision formula of their own, and need no GJK.
    logged: bool  # Its impulses of this step are in the impulse log, and not in its contacts.
    covered: bool  # The internal-edge filter has removed some of its contacts.
    depth: float  # m of overlap before the step's impacts: see `set_start_depth`
    impact_time: float  # s into the step, or infinite. These two are valid in the impact rounds.
    impact_speed: float
    unresolved_speed: float  # The approach that this step's last impact of the pair failed to stop
    travel: float  # The sum of the bodies' `travel` when its contacts were found
    revision: int  # The same for their `revision`
    rolling_impulse: Vec3  # The angular impulse on b in the last step, for warm starting
    separating_axis: Vec3  # From the last search of the general narrow phase, or zero


@formula
def may_touch(pair: Pair) -> bool:
    """A covered pair has no contact yet, but may be the floor by the middle of the step."""
    return pair.size > 0 or pair.covered


class Contact(Record):
    """A point where two bodies touch, or may soon touch. It is kept from step to step."""

    normal: Vec3  # From a to b
    arm_a: Vec3  # From each body's centre to the point on its surface
    arm_b: Vec3
    # The separation in m, negative for an overlap. If the contact was found at a time of impact,
    # this is extrapolated back to the bodies' present poses.
    gap: float
    normal_impulse: float  # On b, in the last step. Warm starting begins from it.
    friction_impulse: Vec3
    leaf_a: int  # The convex part of each body. Only the general narrow phase reads these.
    leaf_b: int
    predicted: bool  # It was found at a later pose than the present one.

    # At the start of the substep
    touched: bool
    start_rate: float  # The normal velocity
    start_slip: Vec3
    followed: (
        bool  # It was found at the middle pose, and has the above from a contact that touched.
    )


class Entry(Record):
    """One number of a matrix or of a vector."""

    value: float


class ContactReport(Record):
    """A contact as recordings and events see it."""

    a: int
    b: int
    point: Vec3
    normal: Vec3
    depth: float
    impulse: Vec3
    time: float  # s into the step


class Waypoint(Record):
    """A body's pose at an impact. Triggers follow its path through these."""

    body: int
    clock: float
    position: Vec3
    orientation: Quat
