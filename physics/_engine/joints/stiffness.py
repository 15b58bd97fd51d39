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
from physics._engine.state.body import Body, inertia_of, is_dynamic
from physics._engine.state.joints import GEOMETRIC_STIFFNESS, WORLD, Articulation, Joint
from physics.maths.matrix import IDENTITY
from physics.maths.vector import ZERO, Vec3
from physics.mechanics.inertia import parallel_axis


@formula
def add_inertia(joints: Joints, articulation: Articulation, bodies: Table[Body]) -> None:
    """Give each solver body the inertia that the ``tension`` of its joints adds.

    A force F at an arm r gives a stiffness of up to |F||r| about the axes across the arm.
    """
    for place in range(articulation.first_link, articulation.stop_link):
        joints.links[place].added_inertia = IDENTITY * 0.0
    for place in range(articulation.first_joint, articulation.stop_joint):
        joint = joints.table[joints.order[place]]
        for index, anchor in ((joint.a, joint.anchor_a), (joint.b, joint.anchor_b)):
            if index != WORLD and is_dynamic(bodies[index]) and anchor.length() > 0:
                link, arm = joints.links[bodies[index].link], bodies[index].axes.undo(anchor)
                mass = joint.tension / anchor.length()
                link.added_inertia = parallel_axis(link.added_inertia, mass, arm)
    for place in range(articulation.first_link, articulation.stop_link):
        link = joints.links[place]
        body = bodies[link.body]
        inertia = (inertia_of(body) + link.added_inertia) / body.mass
        joints.bodies[link.body].inverse_inertia = inertia.inverse() / body.mass


@formula
def set_stiffness_row(row: JointRow, joint: Joint, length: float, rate: float) -> None:
    """A rod of length l under a tension T has a stiffness of T/l sideways.

    That acts between its two bodies, so it is a compliant row that resists a change of its rate.
    """
    if joint.tension > 0 and not joint.broken:
        set_row(row, rate, -math.inf, math.inf)
        row.compliance = max(length, DEGENERATE) / joint.tension
    else:
        set_row(row, 0.0, 0.0, 0.0)


@formula
def linear_impulse(joints: Joints, joint: Joint) -> Vec3:
    """The sum over a joint's rows, in the latest solve."""
    impulse = ZERO
    for index in range(joint.start, joint.stop):
        if joints.parts[index].role != GEOMETRIC_STIFFNESS:
            impulse += joints.rows[index].jacobian.linear * joints.rows[index].impulse
    return impulse
