"""Bodies that rotate fast. A contact assumes that its points move in straight lines for a step.

That fails for a large angle. Friction can make a thin rod rotate by fifty radians in one step.
"""

from physics._compile import Table, formula
from physics._engine.state.body import Body, is_dynamic
from physics._engine.state.records import Contact
from physics.maths.vector import Vec3

# A fraction of the smaller inner radius of a pair. A point that moves farther in one step is fast.
FAST_MOTION = 0.25
# A fraction of the inner radius. So small a sphere acts only when the true contacts have failed.
INNER_SPHERE_RADIUS = 0.5


@formula
def fast_distance(a: Body, b: Body) -> float:
    """In m per step."""
    return FAST_MOTION * min(a.inner_radius, b.inner_radius)


@formula
def rotates_fast(body: Body, rotation: Vec3, other: Body) -> bool:
    """``rotation`` is that of one step: an axis, times an angle."""
    return is_dynamic(body) and rotation.length() * body.max_extent > fast_distance(body, other)


@formula
def fast_rotation_rate(a: Body, b: Body, dt: float) -> float:
    """The sum of the angular speeds of a pair's corners, or 0 if the corners are not fast."""
    rate_a = a.angular_velocity.length() if a.max_extent > 0 else 0.0
    rate_b = b.angular_velocity.length() if b.max_extent > 0 else 0.0
    arc = (rate_a * a.max_extent + rate_b * b.max_extent) * dt
    return rate_a + rate_b if arc > fast_distance(a, b) else 0.0


@formula
def has_fast_rotation(a: Body, b: Body, dt: float) -> bool:
    return fast_rotation_rate(a, b, dt) > 0


@formula
def add_inner_sphere_contact(
    a: Body, b: Body, dt: float, contacts: Table[Contact], size: int
) -> int:
    """Add a contact for a sphere inside a body that rotates fast. Returns the new size.

    Rotation does not move that sphere, so this contact holds when the others do not.
    """
    a_is_fast = rotates_fast(a, a.angular_velocity * dt, b)
    b_is_fast = rotates_fast(b, b.angular_velocity * dt, a)
    if not (a_is_fast or b_is_fast):
        return size
    contacts[size] = contacts[0]
    added = contacts[size]
    if a_is_fast:
        added.arm_a = added.normal * (INNER_SPHERE_RADIUS * a.inner_radius)
    if b_is_fast:
        added.arm_b = added.normal * (-INNER_SPHERE_RADIUS * b.inner_radius)
    added.gap = (b.position + added.arm_b - a.position - added.arm_a).dot(added.normal)
    return size + 1
