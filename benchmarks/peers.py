"""Other engines behind the same few calls, each set up as a careful user would.

With no options, a peer has its settings for speed. Its ``settings`` are those tried for accuracy.
All run on one thread, with no sleeping and no damping as far as they let us say so.
"""

import importlib.util
import math
from dataclasses import replace
from typing import ClassVar

from benchmarks.scene import STEP, Motion, Part, Scene
from physics import Quat, Vec3

# m. A large box is a better floor for PyBullet, which finds one point a step on a plane, and Jolt.
SLAB = (200.0, 2.0, 200.0)


def _without_plane(part: Part) -> Part:
    if part.size is not None or part.radius is not None:
        return part
    below = part.orientation.rotate((0, -SLAB[1] / 2, 0))
    return replace(part, size=SLAB, position=tuple(below + part.position))


def xyzw(q: Quat) -> tuple[float, ...]:
    return (q.x, q.y, q.z, q.w)


def motion_from_xyzw(position, q, velocity, spin) -> Motion:
    return Motion(Vec3(*position), Quat(q[3], *q[:3]), Vec3(*velocity), Vec3(*spin))


class PyBullet:
    """Maximal coordinates and full warm starting. Careful: 50 iterations, else 10."""

    module = "pybullet"
    settings: ClassVar = {
        "a": {"careful": True},
        "b": {"careful": True, "substeps": 4},
        "c": {"careful": True, "substeps": 4, "continuous": True},
    }

    def __init__(
        self, scene: Scene, careful: bool = False, substeps: int = 1, continuous: bool = False
    ) -> None:
        import pybullet

        self.dt, self.api, self.substeps, self.continuous = STEP, pybullet, substeps, continuous
        if not pybullet.isConnected():
            pybullet.connect(pybullet.DIRECT)
        pybullet.resetSimulation()
        pybullet.setGravity(0, -scene.gravity, 0)
        pybullet.setPhysicsEngineParameter(
            fixedTimeStep=STEP / substeps,
            numSolverIterations=50 if careful else 10,
            warmStartingFactor=1.0,
        )
        self.bodies = [self._add(_without_plane(part), scene) for part in scene.parts]

    def _add(self, part: Part, scene: Scene) -> int:
        api = self.api
        if part.size is not None:
            shape = api.createCollisionShape(api.GEOM_BOX, halfExtents=[s / 2 for s in part.size])
        else:
            shape = api.createCollisionShape(api.GEOM_SPHERE, radius=part.radius)
        pose = part.position, xyzw(part.orientation)
        body = api.createMultiBody(part.mass, shape, -1, *pose, useMaximalCoordinates=True)
        api.changeDynamics(
            body,
            -1,
            lateralFriction=math.sqrt(scene.dynamic_friction),  # It multiplies the two bodies'.
            restitution=math.sqrt(scene.restitution),
            linearDamping=0,
            angularDamping=0,
            activationState=api.ACTIVATION_STATE_DISABLE_SLEEPING,
        )
        if self.continuous and part.mass:
            api.changeDynamics(body, -1, ccdSweptSphereRadius=part.radius or min(part.size) / 2)
        api.resetBaseVelocity(body, part.velocity, part.spin)
        return body

    def step(self) -> None:
        for _ in range(self.substeps):
            self.api.stepSimulation()

    def motion(self, part: int) -> Motion:
        body = self.bodies[part]
        return motion_from_xyzw(
            *self.api.getBasePositionAndOrientation(body), *self.api.getBaseVelocity(body)
        )


class Jolt:
    """Through culverin, which fixes damping at 0.05/s and sleeping on, so bodies are kept woken.

    Careful: continuous collision, and a slop of 0.5 mm like ours.
    """

    module = "culverin"
    settings: ClassVar = {"a": {"careful": True}, "b": {"careful": True, "substeps": 4}}

    def __init__(self, scene: Scene, careful: bool = False, substeps: int = 1) -> None:
        import culverin

        settings = {"gravity": (0, -scene.gravity, 0), "num_threads": 1}
        if careful:
            settings["penetration_slop"] = 5e-4
        self.dt, self.steps, self.world = STEP, 0, culverin.PhysicsWorld(settings=settings)
        self.substeps = substeps
        self.bodies = [self._add(culverin, part, scene, careful) for part in scene.parts]
        self.dynamic_bodies = [
            b for b, part in zip(self.bodies, scene.parts, strict=True) if part.mass
        ]
        self.world.step(0)
        for body, part in zip(self.bodies, scene.parts, strict=True):
            if part.mass:
                self.world.set_linear_velocity(body, *part.velocity)
                self.world.set_angular_velocity(body, *part.spin)

    def _add(self, api, part: Part, scene: Scene, careful: bool) -> int:
        part = _without_plane(part)
        return self.world.create_body(
            pos=tuple(part.position),
            rot=xyzw(part.orientation),
            shape=api.SHAPE_SPHERE if part.radius else api.SHAPE_BOX,
            size=part.radius or tuple(side / 2 for side in part.size),
            motion=api.MOTION_DYNAMIC if part.mass else api.MOTION_STATIC,
            mass=part.mass or -1.0,
            friction=scene.dynamic_friction,
            restitution=scene.restitution,
            ccd=careful and part.mass > 0,
        )

    def step(self) -> None:
        self.steps += 1
        if self.steps % 20 == 0:  # It would fall asleep after 30.
            for body in self.dynamic_bodies:
                self.world.activate(body)
        for _ in range(self.substeps):
            self.world.step(STEP / self.substeps)

    def motion(self, part: int) -> Motion:
        body = self.bodies[part]
        return motion_from_xyzw(
            *self.world.get_body_stats(body), self.world.get_angular_velocity(body)
        )


class MuJoCo:
    """Elliptic cones, and the stiffest contacts that the step allows.

    Its contacts are springs, so restitution is given as the damping ratio that would produce it.
    For speed, up to 100 conjugate gradient steps: with 10 a pyramid explodes, and Newton's method
    takes over a second a step on the large pile. Careful: Newton's method, a higher impedance,
    impratio 10 and the no-slip pass.
    """

    module = "mujoco"
    settings: ClassVar = {
        "a": {"careful": True},
        "b": {"careful": True, "integrator": "RK4"},
        "c": {"careful": True, "substeps": 8},
        "d": {"careful": True, "substeps": 8, "integrator": "RK4"},
    }

    def __init__(
        self,
        scene: Scene,
        careful: bool = False,
        substeps: int = 1,
        integrator: str = "implicitfast",
    ) -> None:
        import mujoco

        e = scene.restitution
        damping = max(-math.log(e) / math.hypot(math.pi, math.log(e)), 1e-3) if e else 1.0
        solver, contact = (
            ('impratio="10"', 'solimp="0.99 0.999 0.001"') if careful else ('solver="CG"', "")
        )
        if careful and len(scene.parts) < 30:  # Its cost grows with the square of the contacts.
            solver += ' noslip_iterations="5"'
        rate = substeps / (2 * STEP)  # rad/s: its manual's limit for a stable contact
        self.dt, self.api, self.substeps = STEP, mujoco, substeps
        self.model = mujoco.MjModel.from_xml_string(
            f'<mujoco><size memory="1G"/><option timestep="{STEP / substeps}" '
            f'gravity="0 {-scene.gravity} 0" '
            f'integrator="{integrator}" cone="elliptic" {solver}/>'
            f'<default><geom {contact} friction="{scene.dynamic_friction} 0 0" '
            f'solref="{-rate * rate} {-2 * damping * rate}"/></default>'
            f"<worldbody>{''.join(map(self._xml, scene.parts))}</worldbody></mujoco>"
        )
        self.data, self.parts = mujoco.MjData(self.model), scene.parts
        self.joints = self.model.body_jntadr[1:]
        for joint, part in zip(self.joints, scene.parts, strict=True):
            if part.mass:
                local_spin = part.orientation.conjugate().rotate(part.spin)
                self.data.joint(joint).qvel = (*part.velocity, *local_spin)

    @staticmethod
    def _xml(part: Part) -> str:
        def words(numbers) -> str:
            return " ".join(map(str, numbers))

        if part.size is not None:
            geom = f'type="box" size="{words(side / 2 for side in part.size)}"'
        elif part.radius is not None:
            geom = f'type="sphere" size="{part.radius}"'
        else:
            geom = 'type="plane" size="0 0 1" zaxis="0 1 0"'
        return (
            f'<body pos="{words(part.position)}" quat="{words(part.orientation)}">'
            f'{"<freejoint/>" if part.mass else ""}<geom {geom} mass="{part.mass}"/></body>'
        )

    def step(self) -> None:
        self.api.mj_step(self.model, self.data, self.substeps)

    def motion(self, part: int) -> Motion:
        if not (fixed := self.parts[part]).mass:
            return motion_from_xyzw(
                fixed.position, xyzw(fixed.orientation), fixed.velocity, fixed.spin
            )
        joint = self.data.joint(self.joints[part])
        pose, rates = joint.qpos.tolist(), joint.qvel.tolist()
        rotation = Quat(*pose[3:])
        return Motion(Vec3(*pose[:3]), rotation, Vec3(*rates[:3]), rotation.rotate(rates[3:]))


def installed() -> list[type]:
    return [peer for peer in (PyBullet, Jolt, MuJoCo) if importlib.util.find_spec(peer.module)]
