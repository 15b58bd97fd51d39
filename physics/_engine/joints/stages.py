"""The stages of a step that concern only joints. Each does nothing in a world that has none."""

from physics._compile import Integers, integers, kernel
from physics._engine.joints.kick import note_start, prepare_kick
from physics._engine.joints.projection import (
    project_after_edits,
    project_after_substep,
    wake_articulations,
)
from physics._engine.joints.rows import Joints, joints_of
from physics._engine.stages import stage
from physics._engine.state.state import State
from physics.maths.vector import ZERO


def wake_joined_bodies(state: State) -> Integers:
    """Returns the articulations that are awake."""
    awake = integers(len(state.layout.articulations))
    if len(awake) > 0:
        awake = awake[: wake_articulations(joints_of(state), state.bodies, awake)]
    return awake


@stage
def enforce_joints(state: State) -> None:
    """At the start of a step, after a program's edits."""
    if len(awake := wake_joined_bodies(state)) > 0:
        project_after_edits(joints_of(state), awake, state.bodies, state.dt)


def begin_joints(state: State, chosen: Integers) -> None:
    if len(chosen) > 0:
        note_start(joints_of(state), chosen, state.bodies)


@stage
def prepare_joints(state: State, chosen: Integers, theta: float) -> None:
    if len(chosen) > 0:
        prepare_kick(joints_of(state), chosen, state.bodies, state.dt, theta)


@stage
def project_joints(state: State, chosen: Integers) -> None:
    if len(chosen) > 0:
        project_after_substep(joints_of(state), chosen, state.bodies, state.dt)


def report_joint_forces(state: State, chosen: Integers) -> None:
    """At the end of a step. A joint that sleeps goes on reporting its last force."""
    if len(chosen) > 0:
        state.joints_outdated |= store_forces(joints_of(state), chosen, state.dt)


@kernel
def store_forces(joints: Joints, chosen: Integers, dt: float) -> bool:
    """Returns whether any joint has broken."""
    any_broken = False
    for number in chosen:
        articulation = joints.articulations[number]
        for place in range(articulation.first_joint, articulation.stop_joint):
            joint = joints.table[joints.order[place]]
            joint.force, joint.torque = joint.impulse / dt, joint.angular_impulse / dt
            joint.impulse = joint.angular_impulse = ZERO
            any_broken |= joint.broken
    return any_broken
