"""Four ways to take one time step, when acceleration is a function of position and velocity.

Each returns the new position and velocity, which may be vectors, numbers or symbols.
"""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

from physics._compile import formula
from physics.maths.vector import Vec3

X = TypeVar("X", Vec3, float)
Acceleration: TypeAlias = Callable[[X, X], X]


@formula
def kick(velocity: X, acceleration: X, dt: float) -> X:
    return velocity + acceleration * dt


@formula
def drift(position: X, velocity: X, dt: float) -> X:
    return position + velocity * dt


def explicit_euler(x: X, v: X, acceleration: Acceleration[X], dt: float) -> tuple[X, X]:
    """Move with the old velocity. First order; an oscillator gains energy at any step."""
    return drift(x, v, dt), kick(v, acceleration(x, v), dt)


def semi_implicit_euler(x: X, v: X, acceleration: Acceleration[X], dt: float) -> tuple[X, X]:
    """Move with the new velocity. First order; an oscillator's energy stays bounded."""
    v = kick(v, acceleration(x, v), dt)
    return drift(x, v, dt), v


def verlet(x: X, v: X, acceleration: Acceleration[X], dt: float) -> tuple[X, X]:
    """Velocity Verlet: half a kick, a drift, half a kick.

    Second order, unless the force depends on velocity.
    """
    v = kick(v, acceleration(x, v), dt / 2)
    x = drift(x, v, dt)
    return x, kick(v, acceleration(x, v), dt / 2)


def runge_kutta_4(x: X, v: X, acceleration: Acceleration[X], dt: float) -> tuple[X, X]:
    """A weighted mean of four trial slopes. Fourth order."""
    a1 = acceleration(x, v)
    v2 = kick(v, a1, dt / 2)
    a2 = acceleration(drift(x, v, dt / 2), v2)
    v3 = kick(v, a2, dt / 2)
    a3 = acceleration(drift(x, v2, dt / 2), v3)
    v4 = kick(v, a3, dt)
    a4 = acceleration(drift(x, v3, dt), v4)
    mean_velocity = (v + v2 * 2 + v3 * 2 + v4) / 6
    mean_acceleration = (a1 + a2 * 2 + a3 * 2 + a4) / 6
    return drift(x, mean_velocity, dt), kick(v, mean_acceleration, dt)
