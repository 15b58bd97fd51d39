"""Soft contacts, and the relax pass that follows the move.

A soft constraint is a stiff, damped spring. It gives way under a load where a rigid one would
fail to converge. The velocity that pushed its error out is removed again after the bodies have
moved, so it does not throw them apart.
"""

from physics._compile import Table, kernel
from physics._engine.constraints.contact import solve_contact, start_velocity
from physics._engine.simple.joints import (
    between_joint_passes,
    make_joints_rigid,
    store_simple_joints,
)
from physics._engine.solver.gauss_seidel import solve
from physics._engine.solver.stopping import SolverSettings
from physics._engine.solver.system import System, store_impulses, store_velocities
from physics._engine.stages import stage
from physics._engine.state.body import Body
from physics._engine.state.state import State


@kernel
def iterate_soft_contacts(system: System, settings: SolverSettings, compliance: float) -> None:
    """A contact gives way by its compliance times its impulse, so that lowers its bias."""
    for _ in range(settings.max_iterations):
        for constraint in system.constraints:
            bias, mass = constraint.bias, constraint.under_relaxed_mass
            constraint.bias -= compliance * constraint.normal_impulse / constraint.normal_mass
            constraint.under_relaxed_mass /= 1 + compliance
            a, b = system.bodies[constraint.a], system.bodies[constraint.b]
            solve_contact(constraint, a, b, settings.pyramid_friction)
            constraint.bias, constraint.under_relaxed_mass = bias, mass


@stage
def relax(state: State, system: System, settings: SolverSettings, bounce_speed: float) -> None:
    """Solve the same constraints again, rigidly and with no bias but that of restitution."""
    keep_only_restitution(system, state.bodies, bounce_speed)
    make_joints_rigid(state, system)
    for passes in between_joint_passes(state, system, settings):
        solve(state, system, passes)
    store_impulses(system, state.bodies, state.contacts, state.dt)
    store_velocities(system, state.bodies, state.pairs)
    store_simple_joints(state, system)


@kernel
def keep_only_restitution(system: System, bodies: Table[Body], bounce_speed: float) -> None:
    """Also take up the bodies' velocities, since a free rotation has changed them."""
    for constraint in system.constraints:
        velocity = start_velocity(constraint, bodies[constraint.a], bodies[constraint.b])
        approach = -velocity.dot(constraint.normal)
        constraint.bias = constraint.restitution * approach if approach > bounce_speed else 0.0
    for island in system.islands:
        island.pending = island.stop > island.start
    for index in range(len(bodies)):
        system.bodies[index].angular_velocity = bodies[index].angular_velocity
