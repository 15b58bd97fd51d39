"""A world and its joints, translated for MuJoCo."""

import math
from typing import ClassVar
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from benchmarks import peers
from benchmarks.joints.mechanism import (
    Connection,
    Link,
    Mechanism,
    collision_bits,
    local_direction,
    local_point,
)
from benchmarks.runs import UnsupportedError
from benchmarks.scene import Motion
from physics import Body, Box, Capsule, Cylinder, Plane, Quat, SimulationError, Sphere, Vec3, World


def _add(parent: Element, tag: str, **values: object) -> Element:
    texts = {name: " ".join(map(str, np.ravel(value))) for name, value in values.items()}
    return SubElement(parent, tag, texts)


def _name(body: Body | None) -> str:
    return "world" if body is None else f"body{int(body)}"


def _geometry(body: Body) -> dict[str, object]:
    match body.shape:
        case Box(size=size):
            return {"type": "box", "size": np.divide(size, 2)}
        case Sphere(radius=radius):
            return {"type": "sphere", "size": radius}
        case Capsule(radius=radius, height=height) | Cylinder(radius=radius, height=height):
            kind = type(body.shape).__name__.lower()
            return {"type": kind, "size": (radius, height / 2), "zaxis": (0, 1, 0)}
        case Plane():
            return {"type": "plane", "size": (0, 0, 1), "zaxis": (0, 1, 0)}
    raise UnsupportedError


def _range(lower: float, upper: float) -> dict[str, object]:
    is_limited = math.isfinite(lower) or math.isfinite(upper)
    return {"range": np.clip((lower, upper), -1e9, 1e9)} if is_limited else {}


class MuJoCo:
    """Trees are in reduced coordinates. Loops are closed by equality constraints.

    A distance joint is a tendon. A brake is friction loss, and any other motor is a velocity servo
    with a limited force. A ball joint has one limit, on its whole rotation, so it gets the greater
    of swing and twist. Contacts are as in ``peers.MuJoCo``, and limits and loops are as stiff.
    """

    module = "mujoco"
    settings: ClassVar = peers.MuJoCo.settings
    speed_settings: ClassVar = {
        "Newton": {},
        "CG": {"solver": "CG"},
        "Newton, implicit": {"integrator": "implicit"},
    }

    def __init__(
        self,
        world: World,
        careful: bool = False,
        substeps: int = 1,
        integrator: str = "implicitfast",
        solver: str = "Newton",
    ) -> None:
        import mujoco

        mujoco.set_mju_user_warning(lambda _: None)  # Or it writes a log file. We count them.
        self.api, self.world, self.substeps = mujoco, world, substeps
        self.bits, mechanism = collision_bits(world), Mechanism(world)
        self.rate = substeps / (2 * world.time_step)  # rad/s: its manual's limit for stability
        self.xml = Element("mujoco")
        self._add_options(careful, integrator, solver)
        self.elements = {None: _add(self.xml, "worldbody")}
        for body in world.bodies:
            if body.kind == "static":
                self._add_body(body, None)
            elif body.kind != "dynamic":
                raise UnsupportedError
        links = [link for root in mechanism.roots for link in root.depth_first()]
        for link in links:
            self._add_link(link)
        for joint in mechanism.loops:
            self._close_loop(joint)
        for joint in mechanism.distances:
            self._add_tendon(joint)
        for joint in (*mechanism.loops, *mechanism.distances):  # It excludes only parent and child.
            _add(_add(self.xml, "contact"), "exclude", body1=_name(joint.a), body2=_name(joint.b))
        self.model = mujoco.MjModel.from_xml_string(tostring(self.xml, encoding="unicode"))
        self.data = mujoco.MjData(self.model)
        self.ids = [self.model.body(_name(body)).id for body in world.bodies]
        self.links = {link.joint.index: link for link in links if link.joint}
        for link in links:
            self._set_velocity(link)

    def _add_options(self, careful: bool, integrator: str, solver: str) -> None:
        _add(self.xml, "compiler", angle="radian")
        _add(self.xml, "size", memory="200M")
        _add(
            self.xml,
            "option",
            timestep=self.world.time_step / self.substeps,
            gravity=self.world.gravity,
            integrator=integrator,
            solver=solver,
            cone="elliptic",
            impratio=10 if careful else 1,
        )
        defaults, stiffest = _add(self.xml, "default"), (1 / self.rate, 1)
        impedance = (0.99, 0.999, 0.001) if careful else (0.9, 0.95, 0.001)
        _add(defaults, "geom", solimp=impedance)
        _add(defaults, "equality", solref=stiffest, solimp=impedance)
        for tag in ("joint", "tendon"):
            _add(defaults, tag, solreflimit=stiffest, solimplimit=impedance)

    def _add_body(self, body: Body, parent: Body | None) -> Element:
        inverse = Quat() if parent is None else parent.orientation.conjugate()
        pose = {"pos": local_point(parent, body.position), "quat": inverse * body.orientation}
        element = _add(self.elements[parent], "body", name=_name(body), **pose)
        material, (layer, accepted) = body.material, self.bits[body]
        friction = material.dynamic_friction, material.spinning_friction
        e = material.restitution
        damping = max(-math.log(e) / math.hypot(math.pi, math.log(e)), 1e-3) if e else 1.0
        _add(
            element,
            "geom",
            **_geometry(body),
            mass=body.mass if body.kind == "dynamic" else 0,
            contype=layer,
            conaffinity=accepted,
            condim=6 if material.rolling_resistance else 3 if material.dynamic_friction else 1,
            friction=(*friction, material.rolling_resistance),
            solref=(-(self.rate**2), -2 * damping * self.rate),
        )
        self.elements[body] = element
        return element

    def _add_link(self, link: Link) -> None:
        body, joint = link.body, link.joint
        element = self._add_body(body, joint and joint.a)
        if joint is None:
            _add(element, "freejoint", name=_name(body))
        elif joint.kind == "ball":
            limit = _range(0, max(joint.swing, *map(abs, joint.limits)))
            has_limit = math.isfinite(joint.swing)
            place = {"name": _name(body), "pos": local_point(body, joint.anchor_b)}
            _add(element, "joint", type="ball", **place, **(limit if has_limit else {}))
        elif joint.kind != "fixed":
            self._add_hinge_or_slider(element, joint)

    def _add_hinge_or_slider(self, element: Element, joint: Connection) -> None:
        name, motor, options = _name(joint.b), joint.motor, _range(*joint.limits)
        if spring := joint.spring:
            options.update(
                stiffness=spring.stiffness, damping=spring.damping, springref=spring.rest
            )
        if motor and motor.speed == 0:
            options.update(frictionloss=motor.max_force)
        elif motor:
            gain = motor.max_force / abs(0.1 * motor.speed)  # Full force up to 90% of the speed.
            _add(
                _add(self.xml, "actuator"),
                "general",
                joint=name,
                biastype="affine",
                biasprm=(gain * motor.speed, 0, -gain),
                forcerange=(-motor.max_force, motor.max_force),
            )
        _add(
            element,
            "joint",
            name=name,
            type="hinge" if joint.kind == "hinge" else "slide",
            pos=local_point(joint.b, joint.anchor_b),
            axis=local_direction(joint.b, joint.axis),
            **options,
        )

    def _close_loop(self, joint: Connection) -> None:
        if not joint.can_close_loop:
            raise UnsupportedError
        bodies = {"body1": _name(joint.a), "body2": _name(joint.b)}
        for point in joint.points_of_loop():
            anchor = local_point(joint.a, point)
            _add(_add(self.xml, "equality"), "connect", anchor=anchor, **bodies)

    def _add_tendon(self, joint: Connection) -> None:
        name, is_rod = f"tendon{joint.index}", joint.limits[0] == joint.limits[1]
        options = {} if is_rod else _range(*joint.limits)
        if spring := joint.spring:
            options.update(
                stiffness=spring.stiffness, damping=spring.damping, springlength=spring.rest
            )
        tendon = _add(_add(self.xml, "tendon"), "spatial", name=name, **options)
        for end, body, anchor in (("a", joint.a, joint.anchor_a), ("b", joint.b, joint.anchor_b)):
            _add(self.elements[body], "site", name=name + end, pos=local_point(body, anchor))
            _add(tendon, "site", site=name + end)
        if is_rod:
            _add(_add(self.xml, "equality"), "tendon", tendon1=name)

    def _set_velocity(self, link: Link) -> None:
        body, joint = link.body, link.joint
        if joint is None:
            rates = (*body.velocity, *local_direction(body, body.angular_velocity))
        elif joint.kind == "fixed":
            return
        else:
            velocity, spin = link.relative_motion()
            rates = {
                "ball": local_direction(body, spin),
                "hinge": spin.dot(joint.axis),
                "slider": velocity.dot(joint.axis),
            }[joint.kind]
        self.data.joint(_name(body)).qvel = rates

    def step(self) -> None:
        self.api.mj_step(self.model, self.data, self.substeps)

    def motions(self) -> list[Motion]:
        api, model, data = self.api, self.model, self.data
        if data.warning.number.any():  # It has then gone back to the start, and would look sound.
            raise SimulationError("MuJoCo reports an unstable run")
        for update in (api.mj_kinematics, api.mj_comPos, api.mj_comVel):
            update(model, data)
        motions, rates = [], np.zeros(6)
        for index in self.ids:
            api.mj_objectVelocity(model, data, api.mjtObj.mjOBJ_BODY, index, rates, 0)
            pose = Vec3(*data.xpos[index]), Quat(*data.xquat[index])
            motions.append(Motion(*pose, Vec3(*rates[3:]), Vec3(*rates[:3])))
        return motions

    def position(self, joint: int) -> float:
        return self.data.joint(_name(self.links[joint].body)).qpos.item()

    def force(self, joint: int) -> Vec3:
        self.api.mj_forward(self.model, self.data)
        self.api.mj_rnePostConstraint(self.model, self.data)
        return Vec3(*self.data.cfrc_int[self.ids[self.links[joint].body], 3:])
