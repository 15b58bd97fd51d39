"""Euler angles for a y-up world: roll about z, then pitch about x, then yaw about y."""

import math
from typing import NamedTuple

from physics.maths.matrix import Mat3
from physics.maths.quaternion import Quat, axis_angle
from physics.maths.rotation import rotation_x, rotation_y, rotation_z
from physics.maths.vector import Vec3

# Below this cos(pitch), rounding hides the difference between yaw and roll: gimbal lock.
_GIMBAL_LOCK_COSINE = 1e-8


class EulerAngles(NamedTuple):
    """Three rotations, in radians, about the world's fixed axes."""

    yaw: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0

    def to_matrix(self) -> Mat3:
        return rotation_y(self.yaw) @ rotation_x(self.pitch) @ rotation_z(self.roll)

    def to_quaternion(self) -> Quat:
        yaw = axis_angle(Vec3(0, 1, 0), self.yaw)
        pitch = axis_angle(Vec3(1, 0, 0), self.pitch)
        roll = axis_angle(Vec3(0, 0, 1), self.roll)
        return yaw * pitch * roll

    @staticmethod
    def from_quaternion(orientation: Quat) -> "EulerAngles":
        """Pitch is within ±π/2. At those limits yaw and roll share an axis, and roll is 0."""
        m = orientation.to_matrix()
        cos_pitch = math.hypot(m.y.x, m.y.y)
        pitch = math.atan2(-m.y.z, cos_pitch)
        if cos_pitch < _GIMBAL_LOCK_COSINE:
            return EulerAngles(math.atan2(-m.z.x, m.x.x), pitch, 0.0)
        return EulerAngles(math.atan2(m.x.z, m.z.z), pitch, math.atan2(m.y.x, m.y.y))
