"""A sphere against a sphere, a plane or a box. One point is always enough."""

from physics._compile import Table, formula, inlined_formula
from physics.geometry.narrowphase.manifold import Manifold, ManifoldPoint, single_point
from physics.geometry.shapes.primitive import Primitive
from physics.maths.scalar import sign
from physics.maths.vector import UP, absolute, greatest_of, largest_axis, least_of


@formula
def sphere_sphere(a: Primitive, b: Primitive, points: Table[ManifoldPoint]) -> Manifold:
    offset = b.position - a.position
    distance = offset.length()
    # If the centres coincide, any direction is valid. A fixed one keeps the result deterministic.
    normal = offset / distance if distance > 0 else UP
    gap = distance - a.radius - b.radius
    return single_point(a.position + normal * a.radius, normal, gap, points)


@formula
def plane_sphere(plane: Primitive, sphere: Primitive, points: Table[ManifoldPoint]) -> Manifold:
    normal = plane.axes.y
    height = (sphere.position - plane.position).dot(normal)
    return single_point(sphere.position - normal * height, normal, height - sphere.radius, points)


@inlined_formula
def box_sphere(box: Primitive, sphere: Primitive, points: Table[ManifoldPoint]) -> Manifold:
    centre = box.axes @ (sphere.position - box.position)
    outward = centre - greatest_of(-box.half_size, least_of(centre, box.half_size))
    distance = outward.length()
    if distance > 0:
        normal = box.axes.undo(outward / distance)
    else:  # The centre is inside the box, so push it out through the closest face.
        face_distances = absolute(centre) - box.half_size
        face = largest_axis(face_distances)
        normal, distance = box.axes[face] * sign(centre[face]), face_distances[face]
    closest = sphere.position - normal * distance
    return single_point(closest, normal, distance - sphere.radius, points)
