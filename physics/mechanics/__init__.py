"""The book's formulas. They take Vec3, Quat and Mat3 values as they are, and check nothing."""

from physics.mechanics.dynamics import (
    angular_acceleration,
    angular_momentum,
    kinetic_energy,
    potential_energy,
    torque_of,
)
from physics.mechanics.friction import coulomb_impulse
from physics.mechanics.impulse import collision_impulse, effective_mass, point_response
from physics.mechanics.inertia import (
    box_inertia,
    capsule_inertia,
    cylinder_inertia,
    parallel_axis,
    sphere_inertia,
    world_inertia,
)
from physics.mechanics.integrators import explicit_euler, runge_kutta_4, semi_implicit_euler, verlet
from physics.mechanics.jacobians import (
    Jacobian,
    constraint_rate,
    distance_jacobian,
    point_jacobian,
    rotation_jacobian,
    slider_jacobian,
    swing_jacobian,
    twist_jacobian,
)
from physics.mechanics.kinematics import (
    orientation_after,
    orientation_rate,
    point_velocity,
    position_after,
    velocity_after,
)
from physics.mechanics.tumbling import tumble

__all__ = [
    "Jacobian",
    "angular_acceleration",
    "angular_momentum",
    "box_inertia",
    "capsule_inertia",
    "collision_impulse",
    "constraint_rate",
    "coulomb_impulse",
    "cylinder_inertia",
    "distance_jacobian",
    "effective_mass",
    "explicit_euler",
    "kinetic_energy",
    "orientation_after",
    "orientation_rate",
    "parallel_axis",
    "point_jacobian",
    "point_response",
    "point_velocity",
    "position_after",
    "potential_energy",
    "rotation_jacobian",
    "runge_kutta_4",
    "semi_implicit_euler",
    "slider_jacobian",
    "sphere_inertia",
    "swing_jacobian",
    "torque_of",
    "tumble",
    "twist_jacobian",
    "velocity_after",
    "verlet",
    "world_inertia",
]
