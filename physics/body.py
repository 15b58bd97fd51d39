"""A handle on one body of a world."""

from collections.abc import Iterable

from physics._engine.state import editing
from physics._engine.state.body import Body as BodyRow
from physics._engine.state.body import pose_of, update_axes_and_inertia
from physics._engine.state.filters import encode_layers
from physics._engine.state.state import State
from physics._support import checks
from physics.geometry.shapes.basic import Shape
from physics.material import Material
from physics.maths.matrix import Mat3
from physics.maths.pose import Pose
from physics.maths.quaternion import OrientationLike, Quat
from physics.maths.vector import ZERO, Vec3, VectorLike, as_vector
from physics.mechanics.contact import apply_impulse
from physics.mechanics.dynamics import torque_of
from physics.mechanics.inertia import world_inertia
from physics.mechanics.kinematics import point_velocity


class Body:
    """Made by ``World.add``. Reading gives a value that later steps do not change.

    A body also serves as its own index, in ``run.positions[frame, body]`` for instance.
    """

    # A misspelt attribute then raises, and is not silently stored.
    __slots__ = ("_index", "_kind", "_name", "_state")

    def __init__(self, state: State, index: int, kind: str, name: str | None) -> None:
        self._state: State | None = state
        self._index, self._kind, self._name = index, kind, name

    def __repr__(self) -> str:
        label = self._index if self._name is None else repr(self._name)
        if self._state is None:
            return f"<removed body {label}>"
        return f"<{self._kind} body {label}: {self.shape}>"

    def __index__(self) -> int:
        self._live_state()
        return self._index

    def _live_state(self) -> State:
        if self._state is None:
            raise ValueError(f"{self!r} is in no world any more; make a new body with world.add")
        return self._state

    @property
    def _row(self) -> BodyRow:
        return self._live_state().bodies[self._index]

    @property
    def name(self) -> str | None:
        return self._name

    @property
    def kind(self) -> str:
        return self._kind

    @property
    def shape(self) -> Shape:
        return self._live_state().shapes[self._index]

    @property
    def mass(self) -> float:
        """In kg. Infinite unless the body is dynamic."""
        return self._row.mass

    @property
    def inertia(self) -> Mat3:
        """About the centre of mass, in the world's frame."""
        row = self._dynamic_row("inertia")
        return world_inertia(row.orientation.to_matrix(), row.local_inertia)

    @property
    def asleep(self) -> bool:
        return self._kind == "dynamic" and self._row.enabled and not self._row.awake

    @property
    def pose(self) -> Pose:
        return pose_of(self._row)

    @property
    def position(self) -> Vec3:
        """Of the origin of the shape's own frame."""
        row = self._row
        return pose_of(row).position if any(row.local_centre) else row.position

    @position.setter
    def position(self, value: VectorLike) -> None:
        editing.set_pose(self._row, Pose(value, self.orientation))
        self._teleported()

    @property
    def centre_of_mass(self) -> Vec3:
        """In the world. The body rotates about this point, and ``velocity`` is this point's."""
        return self._dynamic_row("centre_of_mass").position

    @property
    def orientation(self) -> Quat:
        return self._row.orientation

    @orientation.setter
    def orientation(self, value: OrientationLike) -> None:
        editing.set_pose(self._row, Pose(self.position, value))
        self._teleported()

    def _teleported(self) -> None:
        editing.remove_pairs(self._live_state(), self._index)
        editing.mark_teleported(self._row)

    @property
    def velocity(self) -> Vec3:
        return self._row.velocity

    @velocity.setter
    def velocity(self, value: VectorLike) -> None:
        self._row.velocity = as_motion("velocity", value, self._kind)
        editing.wake(self._row)

    @property
    def angular_velocity(self) -> Vec3:
        """In rad/s, in the world's frame."""
        return self._row.angular_velocity

    @angular_velocity.setter
    def angular_velocity(self, value: VectorLike) -> None:
        self._row.angular_velocity = as_motion("angular_velocity", value, self._kind)
        editing.wake(self._row)

    @property
    def material(self) -> Material:
        row = self._row
        return Material(
            static_friction=row.static_friction,
            dynamic_friction=row.dynamic_friction,
            restitution=row.restitution,
            rolling_resistance=row.rolling_resistance,
            spinning_friction=row.spinning_friction,
        )

    @material.setter
    def material(self, value: Material) -> None:
        row, material = self._row, as_material(value)
        row.static_friction = material.static_friction
        row.dynamic_friction = material.dynamic_friction
        row.restitution = material.restitution
        row.rolling_resistance = material.rolling_resistance
        row.spinning_friction = material.spinning_friction
        self._live_state().has_rolling |= row.rolling_resistance + row.spinning_friction > 0
        editing.wake(row)

    @property
    def enabled(self) -> bool:
        """A disabled body keeps its state, but neither moves nor collides."""
        return self._row.enabled

    @enabled.setter
    def enabled(self, value: bool) -> None:
        if checks.switch("enabled", value) != self._row.enabled:
            editing.enable_body(self._live_state(), self._index, bool(value))
            self._teleported()

    @property
    def layer(self) -> str:
        """Two bodies pass through each other if either ``ignores`` the other's layer."""
        return self._live_state().layers[self._row.layer]

    @layer.setter
    def layer(self, value: str) -> None:
        self._row.layer = encode_layers(self._live_state().layers, value, ())[0]
        self._teleported()

    @property
    def ignores(self) -> frozenset[str]:
        layers, bits = self._live_state().layers, self._row.ignores
        return frozenset(name for place, name in enumerate(layers) if bits >> place & 1)

    @ignores.setter
    def ignores(self, value: str | Iterable[str]) -> None:
        self._row.ignores = encode_layers(self._live_state().layers, self.layer, value)[1]
        self._teleported()

    def velocity_at(self, point: VectorLike) -> Vec3:
        """The velocity of the part of the body that is at a point of the world."""
        arm = as_vector("point", point) - self._row.position
        return point_velocity(self.velocity, self.angular_velocity, arm)

    def apply_force(self, force: VectorLike, *, at: VectorLike | None = None) -> None:
        """Push throughout the next step, at a point of the world or else at the centre of mass.

        ``Accurate`` takes pushes that change smoothly from step to step as samples of one force.
        """
        row = self._pushable_row("apply_force")
        force, arm = as_vector("force", force), self._arm(at)
        row.force += force
        row.torque += torque_of(force, arm)
        row.pushed = True
        editing.wake(row)

    def apply_torque(self, torque: VectorLike) -> None:
        """Apply a torque throughout the next step, about an axis of the world."""
        row = self._pushable_row("apply_torque")
        row.torque += as_vector("torque", torque)
        row.pushed = True
        editing.wake(row)

    def apply_impulse(self, impulse: VectorLike, *, at: VectorLike | None = None) -> None:
        """Change the momentum at once, by a blow at a point of the world or else at the centre."""
        row = self._pushable_row("apply_impulse")
        impulse, arm = as_vector("impulse", impulse), self._arm(at)
        update_axes_and_inertia(row)
        apply_impulse(row, impulse, arm)
        editing.wake(row)

    def apply_angular_impulse(self, impulse: VectorLike) -> None:
        """Change the angular momentum at once, about an axis of the world."""
        row, impulse = self._pushable_row("apply_angular_impulse"), as_vector("impulse", impulse)
        update_axes_and_inertia(row)
        row.angular_velocity += row.inverse_inertia @ impulse
        editing.wake(row)

    def _arm(self, at: VectorLike | None) -> Vec3:
        return ZERO if at is None else as_vector("at", at) - self._row.position

    def _dynamic_row(self, what: str) -> BodyRow:
        row = self._row
        if self._kind != "dynamic":
            raise ValueError(f"{what} needs a body added with kind='dynamic', not {self!r}")
        return row

    def _pushable_row(self, what: str) -> BodyRow:
        if not (row := self._dynamic_row(what)).enabled:
            raise ValueError(f"{what} cannot move {self!r} until you set its enabled to True")
        return row


def as_material(value: Material) -> Material:
    return checks.instance("material", value, Material, "Material(restitution=0.5)")


def as_motion(name: str, value: VectorLike, kind: str) -> Vec3:
    motion = as_vector(name, value)
    if kind == "static" and any(motion):
        raise ValueError(f"{name} must be zero for a static body; add it with kind='kinematic'")
    return motion
