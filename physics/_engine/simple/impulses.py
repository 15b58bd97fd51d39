"""The contact solvers of ``Simple``, as a first engine would have them."""

from collections.abc import Callable
from typing import TypeAlias

from physics._compile import Table, formula, kernel
from physics._engine.constraints.contact import ContactConstraint, friction_coefficient, responses
from physics._engine.constraints.solver_body import SolverBody
from physics._engine.simple.joints import (
    Softness,
    between_joint_passes,
    prepare_simple_joints,
    store_simple_joints,
)
from physics._engine.simple.soft import iterate_soft_contacts
from physics._engine.solver.gauss_seidel import solve
from physics._engine.solver.stopping import SolverSettings
from physics._engine.solver.system import System, store_impulses, store_velocities, warm_start
from physics._engine.stages import stage
from physics._engine.state.body import Body
from physics._engine.state.records import Contact
from physics._engine.state.state import State
from physics.maths.vector import across
from physics.mechanics.contact import apply_impulse_pair, relative_velocity
from physics.mechanics.friction import clamp_to_square, coulomb_impulse
from physics.mechanics.impulse import collision_impulse, effective_mass
from physics.mechanics.projection import correction

# Takes a normal velocity, an effective mass and a restitution. Returns the normal impulse.
ImpulseRule: TypeAlias = Callable[[float, float, float], float]


@kernel
def set_baumgarte_bias(
    system: System, contacts: Table[Contact], slack: float, fraction: float, dt: float
) -> None:
    """Ask each contact for the speed that would undo a ``fraction`` of its overlap in one step."""
    for constraint in system.constraints:
        constraint.bias = correction(-contacts[constraint.contact].gap, slack, fraction) / dt
    for island in system.islands:
        island.pending = island.stop > island.start


@stage
def apply_collision_impulses(
    state: State,
    system: System,
    settings: SolverSettings,
    bounce_speed: float,
    softness: Softness,
    rule: ImpulseRule | None,
) -> None:
    """A ``rule`` is a reader's Python function, so with one the loop is not compiled."""
    prepare_simple_joints(state, system, softness, False)
    for passes in between_joint_passes(state, system, settings):
        if rule is None:
            iterate_collision_impulses(system, passes, bounce_speed)
        else:
            iterate_impulses(system, passes, bounce_speed, rule)
    store_impulses(system, state.bodies, state.contacts, state.dt)
    store_velocities(system, state.bodies, state.pairs)
    store_simple_joints(state, system)


@kernel
def iterate_collision_impulses(
    system: System, settings: SolverSettings, bounce_speed: float
) -> None:
    iterate_impulses(system, settings, bounce_speed, collision_impulse)


@formula
def iterate_impulses(
    system: System, settings: SolverSettings, bounce_speed: float, rule: ImpulseRule
) -> None:
    """Treat each contact as a collision of its own, again and again. No impulse is taken back."""
    for _ in range(settings.max_iterations):
        for constraint in system.constraints:
            a, b = system.bodies[constraint.a], system.bodies[constraint.b]
            velocity = relative_velocity(constraint, a, b).dot(constraint.normal) - constraint.bias
            if velocity >= 0:  # Already separating: an impulse would pull the bodies together.
                continue
            restitution = constraint.restitution if -velocity > bounce_speed else 0.0
            impulse = rule(velocity, constraint.normal_mass, restitution)
            apply_impulse_pair(constraint, a, b, constraint.normal * impulse)
            constraint.normal_impulse += impulse
            apply_friction(constraint, a, b, impulse, settings.pyramid_friction)


@formula
def apply_friction(
    constraint: ContactConstraint,
    a: SolverBody,
    b: SolverBody,
    normal_impulse: float,
    pyramid: bool,
) -> None:
    """Apply the friction impulse that goes with one normal impulse."""
    slip = across(relative_velocity(constraint, a, b), constraint.normal)
    if slip.length() == 0:
        return
    tangent = slip.normalised()
    of_a, of_b = responses(constraint, a, b, tangent)
    sticking = -slip * effective_mass(of_a, of_b, tangent)
    static, dynamic = constraint.static_friction, constraint.dynamic_friction
    friction = coulomb_impulse(sticking, normal_impulse, static, dynamic)
    if pyramid and sticking.length() > static * normal_impulse:
        friction = clamp_to_square(sticking, dynamic * normal_impulse, constraint.normal)
    apply_impulse_pair(constraint, a, b, friction)
    constraint.friction_impulse += friction


@stage
def apply_accumulated_impulses(
    state: State,
    system: System,
    settings: SolverSettings,
    bounce_speed: float,
    softness: Softness,
    warm: bool,
) -> None:
    """Sequential impulses with accumulated clamping, for a fixed number of iterations."""
    set_restitution_bias(system, state.bodies, bounce_speed)
    prepare_simple_joints(state, system, softness, warm)
    if warm:
        warm_start(system, state.bodies, state.contacts, state.dt)
    for passes in between_joint_passes(state, system, settings):
        if softness.compliance > 0:
            iterate_soft_contacts(system, passes, softness.compliance)
        else:
            solve(state, system, passes)
    store_impulses(system, state.bodies, state.contacts, state.dt)
    store_velocities(system, state.bodies, state.pairs)
    store_simple_joints(state, system)


@kernel
def set_restitution_bias(system: System, bodies: Table[Body], bounce_speed: float) -> None:
    """Fix each rebound speed before the iterations, from the speed of arrival."""
    for constraint in system.constraints:
        a, b = bodies[constraint.a], bodies[constraint.b]
        approach = -relative_velocity(constraint, a, b).dot(constraint.normal)
        if approach > bounce_speed:
            constraint.bias = max(constraint.bias, constraint.restitution * approach)
        constraint.friction = friction_coefficient(constraint, a, b)
