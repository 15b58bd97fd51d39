"""A world: bodies, the rules that they move by, and a clock."""

import math
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import TypeAlias, TypeVar

from physics._compile import Table
from physics._contact_events import ContactTracker
from physics._engine.plugins import result_of
from physics._engine.reporting.contacts import last_reports
from physics._engine.reporting.snapshots import pose_between_steps
from physics._engine.state import editing
from physics._engine.state.articulations import update_layout
from physics._engine.state.filters import encode_layers
from physics._engine.state.joint_editing import remove_joint
from physics._engine.state.records import Waypoint
from physics._engine.state.state import State
from physics._joint_events import break_events, intact_joints
from physics._mass import as_centre, as_inertia, check_dynamic_only, mass_of
from physics._recording.recorder import Recorder
from physics._recording.size import MAX_BYTES, TooLargeError
from physics._support import checks
from physics._support.interrupts import HeldInterrupts
from physics._support.progress import Progress
from physics._trigger_events import TriggerTracker
from physics.body import Body, as_material, as_motion
from physics.broadphase import aabb_tree
from physics.broadphase.pairs import BroadPhase
from physics.events import Event
from physics.geometry.queries.casts import as_max_distance, as_ray
from physics.geometry.shapes.basic import Shape, as_shape
from physics.joints.handle import Joint, as_description, as_rating
from physics.joints.kinds import Kind as JointKind
from physics.material import Material
from physics.maths.pose import Pose
from physics.maths.quaternion import NO_ROTATION, OrientationLike
from physics.maths.vector import ZERO, Vec3, VectorLike, as_direction, as_vector
from physics.prediction import Prediction, prediction_of
from physics.queries import BodyHit, Ignored, Search
from physics.recording import Contacts, Recording, contacts_by_frame
from physics.solvers import Accurate, Solver

Forces: TypeAlias = Callable[[Body, Vec3, Vec3], VectorLike]
Handle = TypeVar("Handle", Body, Joint)

KINDS = ("dynamic", "static", "kinematic", "trigger")
# Of a step. A span that falls this little short of a whole number of steps is that number.
ROUNDING = 1e-9
# In one recording. They would take centuries, and many more could not be counted in a float.
MAX_STEPS = 1e15


class World:
    """Rigid bodies under gravity.

    >>> from physics import Sphere
    >>> world = World()
    >>> ball = world.add(Sphere(radius=0.5), position=(0, 10, 0))
    >>> run = world.record(seconds=1)
    >>> round(10 - ball.position.y, 9)
    4.905
    """

    # A misspelt attribute then raises, and is not silently stored.
    __slots__ = (
        "_accumulator",
        "_bodies",
        "_epoch",
        "_events",
        "_forces",
        "_joints",
        "_solver",
        "_state",
        "_steps",
        "_trackers",
    )

    def __init__(
        self,
        *,
        gravity: VectorLike = (0.0, -9.81, 0.0),
        time_step: float = 1 / 60,
        sleeping: bool = True,
        solver: Solver | None = None,
        broad_phase: BroadPhase = aabb_tree,
        forces: Forces | None = None,
        report_events: bool = False,
    ) -> None:
        self._state = State(
            as_vector("gravity", gravity),
            checks.positive("time_step", time_step),
            checks.switch("sleeping", sleeping),
            checks.function("broad_phase", broad_phase),
        )
        self._bodies: list[Body] = []
        self._joints: list[Joint] = []
        self._forces = None if forces is None else checks.function("forces", forces)
        # Time is a count of steps since the step last changed, so rounding does not build up.
        self._epoch, self._steps = 0.0, 0
        self._accumulator = 0.0  # s that advance was given and has not yet simulated
        self.solver = Accurate() if solver is None else solver
        self._trackers: tuple[ContactTracker | TriggerTracker, ...] = ()
        self._events: list[Event] = []
        self.report_events = report_events

    def __repr__(self) -> str:
        return f"<World of {len(self._bodies)} bodies at {self.time:g} s>"

    @property
    def bodies(self) -> tuple[Body, ...]:
        """In the order in which they were added."""
        return tuple(self._bodies)

    @property
    def joints(self) -> tuple[Joint, ...]:
        """In the order in which they were made. A broken one stays until it is removed."""
        return tuple(self._joints)

    @property
    def time(self) -> float:
        return self._epoch + self._steps * self._state.dt

    @property
    def contacts(self) -> Contacts:
        """Those of the last step."""
        touches = last_reports(self._state)
        return contacts_by_frame(touches, [len(touches)])[0]

    @property
    def events(self) -> tuple[Event, ...]:
        """Those of the latest call to ``step``, ``advance`` or ``record``, in order of time."""
        if not self._trackers:
            raise ValueError("this world reports no events; set report_events=True before stepping")
        return tuple(sorted(self._events, key=lambda event: event.time))

    @property
    def report_events(self) -> bool:
        """Looking for events takes time, so it is off until asked for or a trigger is added."""
        return bool(self._trackers)

    @report_events.setter
    def report_events(self, value: bool) -> None:
        if checks.switch("report_events", value) != self.report_events:
            self._trackers, self._events = (ContactTracker(), TriggerTracker()) if value else (), []
            self._state.waypoints = Table(Waypoint) if value else None

    @property
    def gravity(self) -> Vec3:
        return self._state.gravity

    @gravity.setter
    def gravity(self, value: VectorLike) -> None:
        self._state.gravity = as_vector("gravity", value)
        editing.wake_all(self._state)

    @property
    def time_step(self) -> float:
        return self._state.dt

    @time_step.setter
    def time_step(self, value: float) -> None:
        dt = checks.positive("time_step", value)
        self._epoch, self._steps = self.time, 0
        editing.change_time_step(self._state, dt)

    @property
    def sleeping(self) -> bool:
        """Whether groups of bodies that have come to rest are skipped until disturbed."""
        return self._state.sleeping

    @sleeping.setter
    def sleeping(self, value: bool) -> None:
        self._state.sleeping = checks.switch("sleeping", value)
        editing.wake_all(self._state)

    @property
    def solver(self) -> Solver:
        return self._solver

    @solver.setter
    def solver(self, value: Solver) -> None:
        self._solver = checks.instance("solver", value, Solver, "solvers.Accurate()")  # type: ignore[type-abstract]
        editing.wake_all(self._state)

    def add(
        self,
        shape: Shape,
        *,
        kind: str = "dynamic",
        mass: float | None = None,
        density: float | None = None,
        centre_of_mass: VectorLike | None = None,
        inertia: VectorLike | Sequence[VectorLike] | None = None,
        position: VectorLike = ZERO,
        orientation: OrientationLike = NO_ROTATION,
        velocity: VectorLike = ZERO,
        angular_velocity: VectorLike = ZERO,
        material: Material | None = None,
        name: str | None = None,
        layer: str = "default",
        ignores: str | Iterable[str] = (),
    ) -> Body:
        """Add a body. A dynamic one has a ``mass`` in kg (1 unless given) or a ``density``.

        A "static" body never moves. A "kinematic" one keeps the velocity that it is given. So
        does a "trigger", which stops nothing but tells of what enters it in ``events``.

        ``centre_of_mass`` and ``inertia`` replace those of a uniform body. Both are in the shape's
        frame. The inertia is about the centre of mass: three moments, or a matrix.
        """
        shape, kind = as_shape("shape", shape), checks.one_of("kind", kind, KINDS)
        check_dynamic_only(
            kind, mass=mass, density=density, centre_of_mass=centre_of_mass, inertia=inertia
        )
        mass = mass_of(shape, kind, mass, density)
        centre = None if centre_of_mass is None else as_centre(centre_of_mass)
        tensor = None if inertia is None else as_inertia(inertia, mass)
        pose = Pose(position, orientation)
        velocity = as_motion("velocity", velocity, kind)
        angular_velocity = as_motion("angular_velocity", angular_velocity, kind)
        material = Material() if material is None else as_material(material)
        if name is not None:
            checks.instance("name", name, str, "'crate'")
        layers = encode_layers(self._state.layers, layer, ignores)

        row = editing.append_body(self._state, shape, mass, kind)
        if centre is not None:
            editing.set_centre_of_mass(self._state, len(self._bodies), centre)
        if tensor is not None:
            editing.set_inertia(row, tensor)
        editing.set_pose(row, pose)
        row.velocity, row.angular_velocity = velocity, angular_velocity
        row.layer, row.ignores = layers
        self.report_events |= row.trigger
        editing.mark_teleported(row)
        body = Body(self._state, len(self._bodies), kind, name)
        body.material = material
        self._bodies.append(body)
        return body

    def join(
        self,
        a: Body | None,
        b: Body,
        joint: JointKind,
        *,
        collide: bool = False,
        breaks_at: float = math.inf,
        name: str | None = None,
    ) -> Joint:
        """Join b to a, or to the world if a is None. The ``joint`` is a kind from ``joints``.

        The two bodies pass through each other, unless ``collide`` is set. The joint breaks if its
        force exceeds ``breaks_at`` newtons.
        """
        if a is not None:
            self._check_own(a, "a")
        self._check_own(b, "b")
        if a is b:
            raise ValueError("a and b are the same body; to join it to the world, give None as a")
        if b.kind != "dynamic" and (a is None or a.kind != "dynamic"):
            raise ValueError("a and b both cannot be moved; add one of them with kind='dynamic'")
        description, rating = as_description(joint), as_rating(breaks_at)
        collide = checks.switch("collide", collide)
        if name is not None:
            checks.instance("name", name, str, "'elbow'")
        handle = Joint(self._state, a, b, description, name)
        handle._row.collide, handle._row.breaks_at = collide, rating
        self._joints.append(handle)
        return handle

    def remove(self, body: Body | Joint) -> None:
        """Take a body or a joint out for good. Later ones move up one index.

        A body's joints go with it, and whatever rested on it wakes.
        """
        if isinstance(body, Joint):
            self._remove_joint(body)
            return
        self._check_own(body)
        for joint in [joint for joint in self._joints if body in joint.bodies]:
            self._remove_joint(joint)
        editing.remove_body(self._state, body._index)
        _forget(self._bodies, body)

    def _remove_joint(self, joint: Joint) -> None:
        if joint._live_state() is not self._state:
            raise ValueError(f"{joint!r} is another world's; in a copy, use copy.joints[joint]")
        remove_joint(self._state, joint._index)
        _forget(self._joints, joint)

    def _check_own(self, body: Body, name: str = "body") -> None:
        checks.instance(name, body, Body, "the result of world.add")
        if body._live_state() is not self._state:
            raise ValueError(
                f"{name} {body!r} is another world's; in a copy, use copy.bodies[body]"
            )

    def step(self) -> None:
        """Simulate one time step."""
        with HeldInterrupts():
            self._events = []
            self._step()

    def _step(self) -> None:
        update_layout(self._state)
        intact = intact_joints(self._state) if self._trackers and self._joints else None
        self._solver._take_step(self._state, None if self._forces is None else self._force_on)
        self._steps += 1
        for tracker in self._trackers:
            self._events += tracker.update(self._state, self._bodies, self._time_in_last_step)
        if intact is not None:
            self._events += break_events(self._state, self._joints, intact, self.time)

    def _time_in_last_step(self, seconds: float) -> float:
        """Counted in steps like ``time``, so that rounding cannot put an end before its begin."""
        fraction = min(seconds / self._state.dt, 1.0)
        return self._epoch + (self._steps - 1 + fraction) * self._state.dt

    def _force_on(self, index: int, position: Vec3, velocity: Vec3) -> Vec3:
        assert self._forces is not None
        force = result_of("forces", self._forces, self._bodies[index], position, velocity)
        return as_vector("forces' result", force)

    def advance(self, seconds: float, *, max_seconds: float = 0.25) -> tuple[Pose, ...]:
        """Take as many whole steps as are due, and return a pose to draw for each body.

        The poses lie between the last two steps, so motion looks smooth at any frame rate. Time
        beyond ``max_seconds`` is dropped, or each slow frame would make the next one slower.
        """
        seconds = checks.not_negative("seconds", seconds)
        seconds = min(seconds, checks.positive("max_seconds", max_seconds))
        with HeldInterrupts() as held:
            self._accumulator += seconds
            self._events = []
            while self._accumulator >= self.time_step * (1 - ROUNDING):
                self._accumulator -= self.time_step
                self._step()
                if held.waiting:
                    held.release()
        fraction = max(self._accumulator / self.time_step, 0.0)
        return tuple(pose_between_steps(row, fraction) for row in self._state.bodies)

    def record(
        self,
        seconds: float,
        *,
        every: int = 1,
        max_bytes: float = MAX_BYTES,
        each_step: Callable[["World"], object] | None = None,
    ) -> Recording:
        """Simulate at least ``seconds`` more, keeping a frame now and after each ``every`` steps.

        This moves the world on. To leave it as it is, record ``world.copy()``. A recording that
        would take more memory than ``max_bytes`` is refused. ``each_step(world)`` is called before
        every step, and may change the world.
        """
        seconds, every = checks.not_negative("seconds", seconds), checks.count("every", every)
        if each_step is not None:
            checks.function("each_step", each_step)
        if max(seconds / self.time_step, every) > MAX_STEPS:
            raise ValueError(f"seconds and every must each come to at most {MAX_STEPS:g} steps")
        frames = math.ceil(seconds / (every * self.time_step) - ROUNDING)
        max_bytes = checks.positive("max_bytes", max_bytes)
        recorder = Recorder(self._state, self._bodies, self._joints, max_bytes, frames, every)
        with Progress("Recording", frames * every, "step") as progress, HeldInterrupts() as held:
            self._events = []
            recorder.add_frame(self.time)
            for _ in range(frames):
                for _ in range(every):
                    if each_step is not None:
                        each_step(self)
                    self._step()
                    progress.tick()
                    if held.waiting:
                        held.release()
                recorder.add_frame(self.time)
            return recorder.finish()

    def predict(
        self, body: Body, seconds: float, *, velocity: VectorLike | None = None
    ) -> Prediction:
        """The path that a body would take, perhaps given a new velocity. Nothing here changes."""
        self._check_own(body)
        future = self.copy()
        if velocity is not None:
            future.bodies[body].velocity = velocity
        try:
            run = future.record(seconds)
        except TooLargeError:
            raise ValueError(
                f"seconds ({seconds}) is too long to predict step by step; "
                "shorten it, or use world.copy().record(seconds, every=n)"
            ) from None
        return prediction_of(
            body, self._bodies, self._joints, run, future.events if self._trackers else None
        )

    def raycast(
        self,
        *,
        origin: VectorLike,
        direction: VectorLike,
        max_distance: float = math.inf,
        ignore: Ignored = (),
        triggers: bool = False,
    ) -> BodyHit | None:
        """The first body on a ray, or None. ``ignore`` takes bodies and names of layers."""
        search = Search(self._state, self._bodies, ignore, triggers)
        return search.raycast(as_ray(origin, direction), as_max_distance(max_distance))

    def shapecast(
        self,
        shape: Shape,
        pose: Pose,
        *,
        direction: VectorLike,
        max_distance: float = math.inf,
        ignore: Ignored = (),
        triggers: bool = False,
    ) -> BodyHit | None:
        """The first body that a shape would touch as it slid from a pose, or None."""
        search = Search(self._state, self._bodies, ignore, triggers)
        direction = as_direction("direction", direction)
        return search.shapecast(shape, pose, direction, as_max_distance(max_distance))

    def overlapping(
        self, shape: Shape, pose: Pose, *, ignore: Ignored = (), triggers: bool = False
    ) -> tuple[Body, ...]:
        """The bodies that a shape at a pose overlaps or touches, in the order of ``bodies``."""
        return Search(self._state, self._bodies, ignore, triggers).overlapping(shape, pose)

    def copy(self) -> "World":
        """An independent world that will do exactly what this one would."""
        return deepcopy(self, {id(each): each for each in self._shared_with_copies()})

    def _shared_with_copies(self) -> tuple[object, ...]:
        """The reader's functions are among them: a bound method would drag its object along."""
        return self._forces, self._state.broad_phase, self._solver, *self._state.shapes

    __copy__ = copy


def _forget(handles: list[Handle], handle: Handle) -> None:
    del handles[handle._index]
    for later in handles[handle._index :]:
        later._index -= 1
    handle._state = None
