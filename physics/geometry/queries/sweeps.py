"""A shape that moves with constant linear and angular velocity over one step."""

from dataclasses import dataclass

from physics._support import checks
from physics.geometry.bounding.aabb import AABB
from physics.geometry.queries.advancement import Motion, frame_at, max_radius
from physics.geometry.queries.casts import bounding_box
from physics.geometry.shapes.basic import Plane, Shape, as_shape
from physics.geometry.shapes.mesh import TriangleMesh
from physics.maths.pose import Pose, as_pose
from physics.maths.vector import ZERO, Vec3, VectorLike, as_vector, greatest_of, least_of
from physics.mechanics.kinematics import orientation_after

AT_ORIGIN = Pose()


@dataclass(frozen=True, init=False)
class Sweep:
    """From a pose, a shape translates by ``shift`` and rotates by ``turn``: an axis times an angle.

    For a body, those are its velocity and angular velocity times the time step. It rotates about
    its centre of mass; a mesh rotates about its origin.
    """

    shape: Shape
    pose: Pose
    shift: Vec3
    turn: Vec3

    def __init__(
        self,
        shape: Shape,
        pose: Pose = AT_ORIGIN,
        *,
        shift: VectorLike = ZERO,
        turn: VectorLike = ZERO,
    ) -> None:
        object.__setattr__(self, "shape", as_shape("shape", shape))
        object.__setattr__(self, "pose", as_pose("pose", pose))
        object.__setattr__(self, "shift", as_vector("shift", shift))
        object.__setattr__(self, "turn", as_vector("turn", turn))
        if isinstance(shape, Plane) and any(self.turn):
            raise ValueError("turn must be zero for a Plane, whose far parts would move endlessly")

    @property
    def _motion(self) -> Motion:
        pivot = ZERO if isinstance(self.shape, TriangleMesh) else self.shape.centre_of_mass
        return Motion(
            self.pose.to_world(pivot), self.pose.orientation, self.shift, self.turn, pivot
        )

    def pose_at(self, fraction: float) -> Pose:
        """From the start at 0 to the end at 1."""
        fraction = checks.number("fraction", fraction)
        orientation = orientation_after(self.pose.orientation, self.turn, fraction)
        return Pose(frame_at(self._motion, fraction)[0], orientation)

    def bounds(self) -> AABB:
        """The swept AABB, which contains the whole motion. If two are apart, nothing is hit."""
        ends = bounding_box(self.shape, self.pose).joined(bounding_box(self.shape, self.pose_at(1)))
        if not any(self.turn):
            return ends
        start, _, translation, rotation, pivot = self._motion
        radius = max_radius(bounding_box(self.shape, AT_ORIGIN), pivot)
        # A rotating point is at most r θ² / 8 from the straight line between its end positions.
        around_arcs = ends.padded(radius * rotation.dot(rotation) / 8)
        around_pivot = AABB.around([start, start + translation]).padded(radius)
        return AABB(
            greatest_of(around_arcs.lower, around_pivot.lower),
            least_of(around_arcs.upper, around_pivot.upper),
        )
