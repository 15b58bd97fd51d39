"""What forces and torques do to a rigid body. All arguments of a call share one frame."""

from physics._compile import formula
from physics.maths.matrix import Mat3
from physics.maths.vector import Vec3


@formula
def torque_of(force: Vec3, arm: Vec3) -> Vec3:
    """The torque of a force that acts ``arm`` away from the centre of mass."""
    return arm.cross(force)


@formula
def linear_acceleration(gravity: Vec3, force: Vec3, inverse_mass: float) -> Vec3:
    return gravity + force * inverse_mass


@formula
def angular_acceleration(
    inertia: Mat3, inverse_inertia: Mat3, angular_velocity: Vec3, torque: Vec3
) -> Vec3:
    """Euler's equations. The cross product is the gyroscopic term: it makes a free body wobble."""
    return inverse_inertia @ (torque - angular_velocity.cross(inertia @ angular_velocity))


@formula
def angular_momentum(inertia: Mat3, angular_velocity: Vec3) -> Vec3:
    return inertia @ angular_velocity


@formula
def spin_energy(inertia: Mat3, angular_velocity: Vec3) -> float:
    """The rotational kinetic energy."""
    return angular_velocity.dot(angular_momentum(inertia, angular_velocity)) / 2


@formula
def kinetic_energy(mass: float, velocity: Vec3, inertia: Mat3, angular_velocity: Vec3) -> float:
    return mass * velocity.dot(velocity) / 2 + spin_energy(inertia, angular_velocity)


@formula
def potential_energy(mass: float, gravity: Vec3, position: Vec3) -> float:
    """Zero at the origin."""
    return -mass * gravity.dot(position)
