"""A shape in steady motion over one step."""

from dataclasses import dataclass

from physics._support import checks
from physics.geometry.bounding.aabb import AABB
from physics.geometry.queries.advancement import Motion, frame_at, lever_of
from physics.geometry.queries.casts import bounding_box
from physics.geometry.shapes.basic import Plane, Shape, as_shape
from physics.geometry.shapes.mesh import TriangleMesh
from physics.maths.pose import Pose, as_pose
from physics.maths.vector import ZERO, Vec3, VectorLike, as_vector, greatest_of, least_of
from physics.mechanics.kinematics import orientation_after

AT_ORIGIN = Pose()


@dataclass(frozen=True, init=False)
class Sweep:
    """From a pose, a shape moves by ``shift`` and turns by ``turn``: an axis times an angle.

    For a body, those are its velocity and angular velocity times the time step. It turns about
    its centre of mass; a mesh turns about its origin.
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
    def _move(self) -> Motion:
        pivot = ZERO if isinstance(self.shape, TriangleMesh) else self.shape.centre_of_mass
        return Motion(
            self.pose.to_world(pivot), self.pose.orientation, self.shift, self.turn, pivot
        )

    def pose_at(self, fraction: float) -> Pose:
        """From the start at 0 to the end at 1."""
        fraction = checks.number("fraction", fraction)
        orientation = orientation_after(self.pose.orientation, self.turn, fraction)
        return Pose(frame_at(self._move, fraction)[0], orientation)

    def bounds(self) -> AABB:
        """A box that holds the shape all the way. If two of these are apart, nothing is hit."""
        ends = bounding_box(self.shape, self.pose).joined(bounding_box(self.shape, self.pose_at(1)))
        if not any(self.turn):
            return ends
        start, _, shift, turn, pivot = self._move
        lever = lever_of(bounding_box(self.shape, AT_ORIGIN), pivot)
        # A turning point leaves the straight line between its ends by at most r θ² / 8.
        bulged = ends.padded(lever * turn.dot(turn) / 8)
        proof = AABB.around([start, start + shift]).padded(lever)
        return AABB(greatest_of(bulged.lower, proof.lower), least_of(bulged.upper, proof.upper))
