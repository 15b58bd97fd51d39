"""A pose: a position and an orientation."""

from dataclasses import dataclass

from physics._support import checks
from physics.maths.quaternion import NO_ROTATION, OrientationLike, Quat, as_orientation, slerp
from physics.maths.vector import ZERO, Vec3, VectorLike, as_vector, lerp


@dataclass(frozen=True, init=False)
class Pose:
    """A local frame within the world: rotate by ``orientation``, then move to ``position``.

    >>> Pose(position=(1, 2, 3)).to_world((1, 0, 0))
    Vec3(x=2.0, y=2.0, z=3.0)
    """

    position: Vec3
    orientation: Quat

    def __init__(
        self, position: VectorLike = ZERO, orientation: OrientationLike = NO_ROTATION
    ) -> None:
        object.__setattr__(self, "position", as_vector("position", position))
        object.__setattr__(self, "orientation", as_orientation("orientation", orientation))

    def to_world(self, point: VectorLike) -> Vec3:
        return local_to_world(self.position, self.orientation, as_vector("point", point))

    def to_local(self, point: VectorLike) -> Vec3:
        return world_to_local(self.position, self.orientation, as_vector("point", point))


def as_pose(name: str, value: Pose) -> Pose:
    return checks.instance(name, value, Pose, "Pose()")


def local_to_world(position: Vec3, orientation: Quat, point: Vec3) -> Vec3:
    return position + orientation.rotate(point)


def world_to_local(position: Vec3, orientation: Quat, point: Vec3) -> Vec3:
    return orientation.conjugate().rotate(point - position)


def interpolate(start: Pose, end: Pose, fraction: float) -> Pose:
    """The pose a ``fraction`` of the way between two others, moving and rotating steadily."""
    return Pose(
        lerp(start.position, end.position, fraction),
        slerp(start.orientation, end.orientation, fraction),
    )
