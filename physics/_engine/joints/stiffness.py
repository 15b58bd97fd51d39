"""Geometric stiffness: a link under tension resists rotation, as a taut string resists bending.

A light link in a heavily loaded chain vibrates far faster than the steps follow each other. With
the arms of the middle pose, that vibration would grow without limit. The implicit midpoint rule
uses the mean of the first and the last pose, and is stable. To first order, it differs only by
adding stiffness · Δt²/4 to the inertia during the kick.
"""

import math

from physics._compile import Table, formula
from physics._engine.constraints.joint import DEGENERATE
from physics._engine.joints.rows import JointRow, Joints, set_row
from physics._engine.state.body import Body, inertia_of
from physics._engine.state.joints import WORLD, Articulation, Joint, JointPart
from physics.maths.matrix import IDENTITY
from physics.mechanics.inertia import parallel_axis


@formula
def add_inertia(joints: Joints, articulation: Articulation, bodies: Table[Body], h: float) -> None:
    """A force F at an arm r gives a stiffness of up to |F||r| about the axes across the arm."""
    for place in range(articulation.first_link, articulation.stop_link):
        joints.links[place].added_inertia = IDENTITY * 0.0
    for place in range(articulation.first_joint, articulation.stop_joint):
        joint = joints.table[joints.order[place]]
        for index, anchor in ((joint.a, joint.anchor_a), (joint.b, joint.anchor_b)):
            if index != WORLD and bodies[index].inverse_mass > 0 and anchor.length() > 0:
                link, arm = joints.links[bodies[index].link], bodies[index].axes.undo(anchor)
                mass = joint.load.length() / anchor.length() * h * h / 4
                link.added_inertia = parallel_axis(link.added_inertia, mass, arm)
    for place in range(articulation.first_link, articulation.stop_link):
        link = joints.links[place]
        body = bodies[link.body]
        inertia, start = inertia_of(body), body.start_angular_velocity
        body.inverse_inertia = ((inertia + link.added_inertia) / body.mass).inverse() / body.mass
        by_torque = inertia @ (body.angular_velocity - start)
        body.angular_velocity = start + body.inverse_inertia @ by_torque


@formula
def set_stiffness_row(row: JointRow, joint: Joint, part: JointPart, h: float) -> None:
    """A rod of length l under a tension T has a stiffness of T/l sideways.

    That acts between its two bodies, so it is a compliant row that resists a change of velocity.
    """
    mass = joint.load.length() / max(row.value, part.start_value, DEGENERATE) * h * h / 4
    if mass > 0:
        set_row(row, part.middle_rate, -math.inf, math.inf)
        row.compliance = 1 / mass
    else:
        set_row(row, 0.0, 0.0, 0.0)
