"""Twelve engines with one fault each. The clinic lists each function whole, as its answer.

So the names in these functions follow the chapter's text: `sick` switches the fault on.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from physics import Box, Pose, Vec3, World, geometry, mechanics
from physics.geometry import Hit
from physics.geometry.shapes.basic import Shape
from physics.maths import rotate_tensor
from physics.solvers import Accurate, Simple, Solver


class Engine(NamedTuple):
    solver: Solver
    step: Callable[[World], None] | None = None
    """Takes the place of ``World.step``, for a fault that no option of a solver can make."""


def patient_1(sick: bool) -> Engine:
    mended = Simple(move_first=False, accumulate=True, correction="split", slack=0.001)
    return Engine(replace(mended, warm_start=not sick))


def patient_2(sick: bool) -> Engine:
    return Engine(Simple(correction="none" if sick else "linear"))


def patient_3(sick: bool) -> Engine:
    return Engine(Simple(accumulate=True, move_first=sick))


def patient_4(sick: bool) -> Engine:
    return Engine(Simple(iterations=30, accumulate=not sick))


def patient_5(sick: bool) -> Engine:
    def deepest_point_only(a: Shape, pose_a: Pose, b: Shape, pose_b: Pose) -> Hit | None:
        hit = geometry.collide(a, pose_a, b, pose_b)
        if hit is None:
            return None
        return replace(hit, points=(min(hit.points, key=hit.normal.dot),))

    narrow_phase = deepest_point_only if sick else None
    return Engine(Simple(move_first=False, accumulate=True, narrow_phase=narrow_phase))


def patient_6(sick: bool) -> Engine:
    def face_axes_only(a: Shape, pose_a: Pose, b: Shape, pose_b: Pose) -> Hit | None:
        hit = geometry.collide(a, pose_a, b, pose_b)
        if hit or not (isinstance(a, Box) and isinstance(b, Box)):
            return hit
        axes = [*pose_a.orientation.to_matrix().transposed()]
        axes += pose_b.orientation.to_matrix().transposed()
        half_edges = [axis * side / 2 for axis, side in zip(axes, [*a.size, *b.size], strict=True)]
        offset = pose_b.position - pose_a.position

        def overlap(axis: Vec3) -> float:
            return sum(abs(edge.dot(axis)) for edge in half_edges) - abs(offset.dot(axis))

        best = min(axes, key=overlap)  # Six axes are tried, of the fifteen.
        if overlap(best) < 0:
            return None
        normal = best if offset.dot(best) > 0 else -best
        return Hit(normal, overlap(best), (pose_a.position + offset / 2,))

    return Engine(Simple(narrow_phase=face_axes_only if sick else None))


def patient_7(sick: bool) -> Engine:
    def step_with_unturned_inertia(world: World) -> None:
        bodies = [body for body in world.bodies if body.kind == "dynamic"]
        momenta = [body.inertia @ body.angular_velocity for body in bodies]
        world.step()
        for body, before in zip(bodies, momenta, strict=True):
            received = body.inertia @ body.angular_velocity - before
            right = body.inertia.inverse()
            # The tensor as it is in the body's own frame, used as if that were the world's
            wrong = rotate_tensor(body.orientation.conjugate().to_matrix(), right)
            body.angular_velocity += wrong @ received - right @ received

    return Engine(Accurate(), step_with_unturned_inertia if sick else None)


def patient_8(sick: bool) -> Engine:
    def step_with_the_product_reversed(world: World) -> None:
        bodies = [body for body in world.bodies if body.kind == "dynamic"]
        orientations = [body.orientation for body in bodies]
        world.step()
        for body, before in zip(bodies, orientations, strict=True):
            turn = body.orientation * before.conjugate()  # The engine did turn * before.
            body.orientation = before * turn

    return Engine(Simple(gyroscopic=False), step_with_the_product_reversed if sick else None)


def patient_9(sick: bool) -> Engine:
    return Engine(Accurate(gyroscopic=not sick))


def patient_10(sick: bool) -> Engine:
    integrator = mechanics.explicit_euler if sick else mechanics.verlet
    return Engine(Simple(integrator=integrator, bounce_speed=0.5))


def patient_11(sick: bool) -> Engine:
    return Engine(Simple(friction="pyramid" if sick else "cone"))


def patient_12(sick: bool) -> Engine:
    return Engine(Accurate(continuous=not sick))


FAULTY_ENGINES = (
    patient_1, patient_2, patient_3, patient_4, patient_5, patient_6,
    patient_7, patient_8, patient_9, patient_10, patient_11, patient_12,
)  # fmt: skip
