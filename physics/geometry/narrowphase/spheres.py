"""A sphere against a sphere, a plane or a box. One point is always enough."""

from physics._compile import Table, formula, inlined_formula
from physics.geometry.narrowphase.manifold import Manifold, ManifoldPoint, single_point
from physics.geometry.shapes.primitive import Primitive
from physics.maths.scalar import sign
from physics.maths.vector import UP, absolute, greatest_of, largest_axis, least_of


@formula
def sphere_sphere(a: Primitive, b: Primitive, points: Table[ManifoldPoint]) -> Manifold:
    between = b.position - a.position
    distance = between.length()
    # With one centre, every direction is as good; a fixed one keeps the result repeatable.
    normal = between / distance if distance > 0 else UP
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
    else:  # The centre is inside the box, and the way out is through the nearest face.
        beyond_faces = absolute(centre) - box.half_size
        face = largest_axis(beyond_faces)
        normal, distance = box.axes[face] * sign(centre[face]), beyond_faces[face]
    nearest = sphere.position - normal * distance
    return single_point(nearest, normal, distance - sphere.radius, points)
