"""The reader's hand: a soft joint from a point of a body to the pointer."""

from dataclasses import dataclass

from physics import Body, Vec3, World
from physics.joints import Distance, Spring

_FREQUENCY = 25.0  # rad/s. A held body sags by g/ω², which is 1.6 cm.
_DAMPING_RATIO = 1.0
# m/s². A much stronger hand would press a body through the floor, or tear a joint open.
_MAX_ACCELERATION = 300.0
_SPIN_DAMPING = 4.0  # 1/s; with none, a body would swing under the hand for ever
_SPRING_LENGTH = 1000.0  # m: so long that a spring keeps its direction as the body moves
_AXES = Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)


@dataclass
class Hand:
    body: Body
    grip: Vec3  # in the frame of the body's shape
    target: Vec3

    @property
    def point(self) -> Vec3:
        """Where the grip is in the world."""
        return self.body.pose.to_world(self.grip)

    def can_hold(self, world: World) -> bool:
        """A program may remove or disable the body."""
        return self.body in world.bodies and self.body.enabled

    def step(self, world: World) -> None:
        """Take one step of the world, with a damped spring along each axis.

        The springs are the engine's own joints, so they are solved together with the contacts and
        the other joints. They exist only during the step, so a program never sees them.
        """
        point, mass = self.point, _mass_joined_to(self.body, world)
        stretch, longest = self.target - point, _MAX_ACCELERATION / _FREQUENCY**2
        target = point + stretch * (longest / max(stretch.length(), longest))
        spring = Spring(
            stiffness=mass * _FREQUENCY**2,
            damping=2 * _DAMPING_RATIO * mass * _FREQUENCY,
            rest=_SPRING_LENGTH,
        )
        self.body.angular_velocity /= 1 + _SPIN_DAMPING * world.time_step
        ends = [target + axis * _SPRING_LENGTH for axis in _AXES]
        springs = [
            world.join(None, self.body, Distance(on_a=end, on_b=point, spring=spring))
            for end in ends
        ]
        try:
            world.step()
        finally:
            for joint in reversed(springs):
                world.remove(joint)


def _mass_joined_to(body: Body, world: World) -> float:
    """A hand that holds a ragdoll by one arm must lift all of it."""
    neighbours: dict[Body, list[Body]] = {}
    for joint in world.joints:
        a, b = joint.bodies
        if a is not None and a.kind == b.kind == "dynamic" and not joint.broken:
            neighbours.setdefault(a, []).append(b)
            neighbours.setdefault(b, []).append(a)
    masses, waiting = {body: body.mass}, [body]
    while waiting:
        for other in neighbours.get(waiting.pop(), ()):
            if other not in masses:
                masses[other] = other.mass
                waiting.append(other)
    return sum(masses.values())
