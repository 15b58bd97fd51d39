"""A world and its joints, translated for PyBullet."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np

from benchmarks.joints.mechanism import (
    Connection,
    Link,
    Mechanism,
    collision_bits,
    local_direction,
    local_point,
)
from benchmarks.peers import SLAB, motion_from_xyzw, xyzw
from benchmarks.runs import UnsupportedError
from benchmarks.scene import Motion
from physics import Body, Box, Capsule, Cylinder, Plane, Quat, Sphere, Vec3, World

Z_TO_Y = Quat.from_axis_angle((1, 0, 0), -math.pi / 2)
# It reports at most 128 coordinates of a multibody: 7 for the base, and 4 for each ball joint.
MAX_DEPTH = 30
SPACER = 0.01  # The mass and inertia of a link with no shape, as a fraction of those of its body.


class Segment(NamedTuple):
    """One of PyBullet's links. Its frame is at the joint's anchor, and parallel to the body's."""

    link: Link
    joint: Connection
    is_spacer: bool = False


def _segments(link: Link) -> Iterator[Segment]:
    joint = link.joint
    if joint.kind != "ball" or not np.isfinite([joint.swing, *joint.limits]).any():
        yield Segment(link, joint)
        return
    for axis in ((0, 0, 1), (0, 1, 0)):
        frame = joint.frame * Quat.from_axis_angle(axis, math.pi / 2)
        swing = replace(joint, kind="hinge", frame=frame, limits=(-joint.swing, joint.swing))
        yield Segment(link, swing, is_spacer=True)
    yield Segment(link, replace(joint, kind="hinge"))


class PyBullet:
    """Each tree is a multibody, in reduced coordinates. Point constraints close the loops.

    A ball joint with limits is three hinges, so its cone of swing becomes a pyramid. There are no
    springs, so their forces are applied from Python before each step. There are no rods or ropes.
    A long chain is cut into several multibodies. In maximal coordinates, every joint is a point
    constraint, so none may have a limit, a motor or a spring. Careful: 50 iterations, else 10.
    """

    module = "pybullet"
    settings: ClassVar = {
        "a": {"careful": True},
        "b": {"careful": True, "substeps": 4},
        "e": {"careful": True, "substeps": 16},
    }
    speed_settings: ClassVar = {
        "multibody, 10 iterations": {},
        "multibody, 50 iterations": {"careful": True},
        "maximal, 10 iterations": {"maximal": True},
        "maximal, 50 iterations": {"maximal": True, "careful": True},
    }

    def __init__(
        self, world: World, careful: bool = False, substeps: int = 1, maximal: bool = False
    ) -> None:
        import pybullet

        self.api, self.world, self.substeps, self.careful = pybullet, world, substeps, careful
        if not pybullet.isConnected():
            pybullet.connect(pybullet.DIRECT)
        pybullet.resetSimulation()
        pybullet.setGravity(*world.gravity)
        pybullet.setPhysicsEngineParameter(
            fixedTimeStep=world.time_step / substeps, numSolverIterations=50 if careful else 10
        )
        self.bits, self.maximal = collision_bits(world), maximal
        mechanism = Mechanism(world, max_depth=0 if maximal else MAX_DEPTH)
        if maximal and any(root.joint or root.children for root in mechanism.roots):
            raise UnsupportedError
        # PyBullet names a link, and the joint to its parent, by a multibody and an index in it.
        self.places: dict[Body | None, tuple[int, int]] = {None: (-1, -1)}
        if maximal:  # A constraint then needs a body at each end.
            self.places[None] = pybullet.createMultiBody(0, useMaximalCoordinates=True), -1
        self.joints: dict[int, Connection] = {}
        for body in world.bodies:
            if body.kind == "static":
                self._add_tree(body, [])
            elif body.kind != "dynamic":
                raise UnsupportedError
        if anchored := [root for root in mechanism.roots if root.joint]:
            self._add_tree(None, anchored)
        for root in mechanism.roots:
            if root.joint is None:
                self._add_tree(root.body, root.children)
        for joint in mechanism.loops:
            self._close_loop(joint)
        if any(np.isfinite(joint.limits).any() for joint in mechanism.distances):
            raise UnsupportedError
        for joint in (*self.joints.values(), *mechanism.loops, *mechanism.distances):
            if joint.a and joint.b:
                trees, indices = zip(self.places[joint.a], self.places[joint.b], strict=True)
                pybullet.setCollisionFilterPair(*trees, *indices, enableCollision=False)
        self.distance_springs = mechanism.distances
        self.joint_springs = [joint for joint in self.joints.values() if joint.spring]

    def _shape(self, body: Body, centre: Vec3) -> int:
        api, rotation = self.api, Quat()
        match body.shape:
            case Box(size=size):
                kind, sizes = api.GEOM_BOX, {"halfExtents": [side / 2 for side in size]}
            case Sphere(radius=radius):
                kind, sizes = api.GEOM_SPHERE, {"radius": radius}
            case Capsule(radius=radius, height=height) | Cylinder(radius=radius, height=height):
                kind = api.GEOM_CAPSULE if isinstance(body.shape, Capsule) else api.GEOM_CYLINDER
                sizes, rotation = {"radius": radius, "height": height}, Z_TO_Y
            case Plane():
                kind, sizes = api.GEOM_BOX, {"halfExtents": [side / 2 for side in SLAB]}
                centre -= Vec3(0, SLAB[1] / 2, 0)
            case _:
                raise UnsupportedError
        frame = {"collisionFramePosition": centre, "collisionFrameOrientation": xyzw(rotation)}
        return api.createCollisionShape(kind, **sizes, **frame)

    def _add_tree(self, base: Body | None, branches: list[Link]) -> None:
        api, is_free = self.api, base is not None and base.kind == "dynamic"
        links = [link for branch in branches for link in branch.depth_first()]
        segments = [segment for link in links for segment in _segments(link)]
        tree = api.createMultiBody(
            baseMass=base.mass if is_free else 0,
            baseCollisionShapeIndex=-1 if base is None else self._shape(base, Vec3(0, 0, 0)),
            basePosition=(0, 0, 0) if base is None else base.position,
            baseOrientation=xyzw(Quat() if base is None else base.orientation),
            flags=api.URDF_USE_SELF_COLLISION | api.URDF_USE_IMPLICIT_CYLINDER,
            useMaximalCoordinates=self.maximal,
            **self._link_arguments(base, segments),
        )
        api.changeDynamics(tree, -1, linearDamping=0, angularDamping=0, maxJointVelocity=1e4)
        if base is not None:
            self._set_body(base, tree, -1)
        if is_free:
            api.resetBaseVelocity(tree, base.velocity, base.angular_velocity)
        for index, segment in enumerate(segments):
            body = segment.link.body
            if segment.is_spacer:
                inertia = [SPACER * np.trace(body.inertia) / 3] * 3
                api.changeDynamics(tree, index, localInertiaDiagonal=inertia)
            else:
                self._set_body(body, tree, index)
                self.joints[segment.joint.index] = segment.joint
            self._set_joint(segment, tree, index)

    def _link_arguments(self, base: Body | None, segments: list[Segment]) -> dict[str, list]:
        api, columns = self.api, {}
        kinds = {"ball": api.JOINT_SPHERICAL, "hinge": api.JOINT_REVOLUTE}
        kinds |= {"slider": api.JOINT_PRISMATIC, "fixed": api.JOINT_FIXED}
        # For each body, the number and the frame of its latest link. The base is number 0.
        frames = {
            base: (0, Vec3(0, 0, 0), Quat())
            if base is None
            else (0, base.position, base.orientation)
        }
        for number, (link, joint, is_spacer) in enumerate(segments, 1):
            body = link.body
            parent, origin, orientation = frames.get(body) or frames[joint.a]
            frames[body] = number, joint.anchor_b, body.orientation
            centre = local_direction(body, body.position - joint.anchor_b)
            row = {
                "linkMasses": body.mass * (SPACER if is_spacer else 1),
                "linkCollisionShapeIndices": -1 if is_spacer else self._shape(body, centre),
                "linkVisualShapeIndices": -1,
                "linkPositions": orientation.conjugate().rotate(joint.anchor_b - origin),
                "linkOrientations": xyzw(orientation.conjugate() * body.orientation),
                "linkInertialFramePositions": (0, 0, 0) if is_spacer else centre,
                "linkInertialFrameOrientations": xyzw(Quat()),
                "linkParentIndices": parent,
                "linkJointTypes": kinds[joint.kind],
                "linkJointAxis": local_direction(body, joint.axis),
            }
            for name, value in row.items():
                columns.setdefault(name, []).append(value)
        return columns

    def _set_body(self, body: Body, tree: int, index: int) -> None:
        api, material = self.api, body.material
        self.places[body] = tree, index
        friction = math.sqrt(material.dynamic_friction)  # It multiplies the two bodies'.
        # For rolling and spinning, it adds each body's coefficient times the other's friction.
        share = 1 / (2 * friction) if friction else 0
        api.changeDynamics(
            tree,
            index,
            lateralFriction=friction,
            restitution=math.sqrt(material.restitution),
            rollingFriction=material.rolling_resistance * share,
            spinningFriction=material.spinning_friction * share,
        )
        if body.kind == "dynamic":  # Its own estimate comes from the bounding box.
            inertia = np.diag(body.shape.inertia(body.mass)).tolist()
            api.changeDynamics(tree, index, mass=body.mass, localInertiaDiagonal=inertia)
        api.setCollisionFilterGroupMask(tree, index, *self.bits[body])

    def _set_joint(self, segment: Segment, tree: int, index: int) -> None:
        api, joint = self.api, segment.joint
        velocity, spin = segment.link.relative_motion()
        if self.careful and joint.a is None:
            api.enableJointForceTorqueSensor(tree, index)
        # Every joint starts with a motor that holds it, which a force of 0 switches off.
        if joint.kind == "ball":
            api.setJointMotorControlMultiDof(
                tree, index, api.POSITION_CONTROL, xyzw(Quat()), force=(0, 0, 0)
            )
            api.resetJointStateMultiDof(tree, index, xyzw(Quat()), local_direction(joint.b, spin))
        elif joint.kind != "fixed":
            speed, force = (joint.motor.speed, joint.motor.max_force) if joint.motor else (0, 0)
            api.setJointMotorControl2(
                tree, index, api.VELOCITY_CONTROL, targetVelocity=speed, force=force
            )
            rate = joint.axis.dot(spin if joint.kind == "hinge" else velocity)
            api.resetJointState(tree, index, 0, rate)
            if np.isfinite(joint.limits).any():
                lower, upper = np.clip(joint.limits, -1e9, 1e9)
                api.changeDynamics(
                    tree, index, jointLowerLimit=lower, jointUpperLimit=upper, jointLimitForce=1e9
                )

    def _close_loop(self, joint: Connection) -> None:
        if not joint.can_close_loop:
            raise UnsupportedError
        a, b = (joint.a, joint.b) if joint.a else (joint.b, None)
        for point in joint.points_of_loop():
            ends = *self.places[a], *self.places[b]
            anchors = local_point(a, point), local_point(b, point)
            made = self.api.createConstraint(*ends, self.api.JOINT_POINT2POINT, (0, 0, 0), *anchors)
            self.api.changeConstraint(made, maxForce=1e9)

    def step(self) -> None:
        for _ in range(self.substeps):
            for joint in self.joint_springs:
                position, speed, *_ = self.api.getJointState(*self.places[joint.b])
                force = _spring_force(joint, position, speed)
                self.api.setJointMotorControl2(
                    *self.places[joint.b], self.api.TORQUE_CONTROL, force=force
                )
            for joint in self.distance_springs:
                self._apply_distance_spring(joint)
            self.api.stepSimulation()

    def _apply_distance_spring(self, joint: Connection) -> None:
        point_a, velocity_a = self._follow(joint.a, joint.anchor_a)
        point_b, velocity_b = self._follow(joint.b, joint.anchor_b)
        length = (point_b - point_a).length()
        if not 0 < length < 1e9:  # It has blown up, which the caller will see.
            return
        direction = (point_b - point_a) / length
        force = direction * _spring_force(joint, length, direction.dot(velocity_b - velocity_a))
        for body, point, push in ((joint.a, point_a, -force), (joint.b, point_b, force)):
            if body is not None:
                self.api.applyExternalForce(*self.places[body], push, point, self.api.WORLD_FRAME)

    def _follow(self, body: Body | None, start: Vec3) -> tuple[Vec3, Vec3]:
        """The position and the velocity of the point of a body that began at ``start``."""
        if body is None:
            return start, Vec3(0, 0, 0)
        now = self._motion(body)
        arm = now.orientation.rotate(local_point(body, start))
        return now.position + arm, now.velocity + now.spin.cross(arm)

    def _motion(self, body: Body) -> Motion:
        api, (tree, index) = self.api, self.places[body]
        if index < 0:
            pose = api.getBasePositionAndOrientation(tree)
            return motion_from_xyzw(*pose, *api.getBaseVelocity(tree))
        state = api.getLinkState(tree, index, computeLinkVelocity=1, computeForwardKinematics=1)
        return motion_from_xyzw(*state[:2], *state[6:])

    def motions(self) -> list[Motion]:
        return [self._motion(body) for body in self.world.bodies]

    def position(self, joint: int) -> float:
        return self.api.getJointState(*self.places[self.joints[joint].b])[0]

    def force(self, joint: int) -> Vec3:
        """Only of a joint to the world, and with careful settings."""
        body = self.joints[joint].b
        reaction = self.api.getJointStateMultiDof(*self.places[body])[2]
        return self._motion(body).orientation.rotate(reaction[:3])


def _spring_force(joint: Connection, position: float, speed: float) -> float:
    return -joint.spring.stiffness * (position - joint.spring.rest) - joint.spring.damping * speed
