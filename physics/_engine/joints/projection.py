"""After a substep: putting the poses and the velocities back on the joints.

The drifts are straight and the joints' paths are curved, so a small error remains in both. To
remove it changes the energy and the angular momentum a little. ``conservation`` gives that back.
"""

from physics._compile import Integers, Table, formula, kernel
from physics._engine.constraints.joint import PRESENT, unit_of
from physics._engine.constraints.row import row_rate
from physics._engine.joints.closure import close_articulation, update_inertias
from physics._engine.joints.conservation import restore_conserved, totals_of
from physics._engine.joints.kick import substep_of
from physics._engine.joints.rows import (
    LIMIT_TOLERANCE,
    Joints,
    collect_impulses,
    is_at_limit,
    load_links,
    set_rigid_rows,
    set_row,
    store_links,
)
from physics._engine.joints.sparse import residual_of, solve_articulation
from physics._engine.joints.substeps import foresee_jerks
from physics._engine.state.body import Body
from physics._engine.state.editing import wake_if_asleep
from physics._engine.state.joints import LIMIT, LOCK, MOTOR, SPRING, WORLD, Articulation


@kernel
def wake_articulations(joints: Joints, bodies: Table[Body], awake: Integers) -> int:
    """An articulation wakes as a whole, and with a kinematic anchor. List those that are awake."""
    count = 0
    for number in range(len(joints.articulations)):
        articulation, is_awake = joints.articulations[number], False
        for place in range(articulation.first_joint, articulation.stop_joint):
            joint = joints.table[joints.order[place]]
            is_awake |= bodies[joint.b].awake or (joint.a != WORLD and bodies[joint.a].awake)
        if is_awake:
            awake[count], count = number, count + 1
            for place in range(articulation.first_link, articulation.stop_link):
                body = bodies[joints.links[place].body]
                wake_if_asleep(body)
                body.dirty = True
    return count


@kernel
def project_after_edits(joints: Joints, chosen: Integers, bodies: Table[Body], dt: float) -> None:
    """A program may have moved or struck one link. The others follow, as in an inelastic impact."""
    for number in chosen:
        articulation = joints.articulations[number]
        articulation.carried_mass = articulation.mass
        close(joints, articulation, bodies, PRESENT, False)
        set_rigid_rows(joints, articulation, bodies, dt)
        solve_articulation(joints, articulation)
        store_links(joints, articulation, bodies)
        collect_impulses(joints, articulation, dt)
        foresee_jerks(joints, articulation, bodies, dt)


@formula
def close(
    joints: Joints, articulation: Articulation, bodies: Table[Body], time: float, hold: bool
) -> float:
    """Also load the solver bodies for a solve of velocities, which may keep the old factor."""
    update_inertias(joints, articulation, bodies)
    load_links(joints, articulation, bodies)
    energy = close_articulation(joints, articulation, bodies, time, hold)
    factorised = articulation.factorised
    update_inertias(joints, articulation, bodies)
    load_links(joints, articulation, bodies)
    articulation.factorised = articulation.start if articulation.has_loop else factorised
    return energy


@kernel
def project_after_substep(joints: Joints, chosen: Integers, bodies: Table[Body], dt: float) -> None:
    for number in chosen:
        articulation = joints.articulations[number]
        h = substep_of(joints, articulation, bodies)
        before = totals_of(joints, articulation, bodies)
        time = articulation.clock + h
        articulation.energy_error += close(joints, articulation, bodies, time, True)
        set_rigid_rows(joints, articulation, bodies, dt)
        for index in range(articulation.start, articulation.stop):
            continue_row(joints, articulation, index, h)
        solve_articulation(joints, articulation)
        store_links(joints, articulation, bodies)
        collect_impulses(joints, articulation, dt)
        for index in range(articulation.start, articulation.stop):
            row, part = joints.rows[index], joints.parts[index]
            mean_residual = (part.end_residual + residual_of(joints, row)) / 2
            if part.role == LOCK and not row.is_free:  # It gives way.
                articulation.has_stopped = True
            else:
                articulation.energy_error += row.impulse * mean_residual
        restore_conserved(joints, articulation, bodies, before.angular_momentum)


@formula
def continue_row(joints: Joints, articulation: Articulation, index: int, h: float) -> None:
    """What held in the kick goes on holding, within what is left of its bounds."""
    row, part = joints.rows[index], joints.parts[index]
    joint = joints.table[part.joint]
    if joint.broken:
        return
    if part.role == LIMIT and is_at_limit(joint, part, row.value):
        tolerance = LIMIT_TOLERANCE * unit_of(joint, part.coordinate)
        was_resting = is_at_limit(joint, part, part.start_value)
        articulation.has_stopped |= not was_resting or abs(part.start_rate) * h > tolerance
        set_row(row, 0.0, row.lower - max(part.impulse, 0.0), row.upper - min(part.impulse, 0.0))
    elif part.role == MOTOR and part.is_holding:
        most = joint.max_force * h
        set_row(row, joint.motor_speed, -most - part.impulse, most - part.impulse)
    elif part.role == SPRING:
        start, end = part.start_value - joint.rest, row.value - joint.rest
        articulation.energy_error += joint.stiffness * (end - start) * (end + start) / 2
    part.end_residual = row_rate(row, joints.bodies[row.a], joints.bodies[row.b]) - row.bias
