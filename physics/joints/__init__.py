"""Joints. A kind, such as ``Hinge``, describes one. ``World.join`` makes it, as a ``Joint``."""

from physics.joints.handle import Joint
from physics.joints.kinds import Ball, Distance, Fixed, Hinge, Motor, Slider, Spring

__all__ = ["Ball", "Distance", "Fixed", "Hinge", "Joint", "Motor", "Slider", "Spring"]
