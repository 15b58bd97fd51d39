"""Run as a program: prints a hash of every bit of a lively scene, under each solver."""

import hashlib

from physics import Box, Material, Plane, Sphere, World, joints, solvers

SOLVERS = [
    solvers.Accurate(),
    solvers.Simple(),
    solvers.Simple(accumulate=True, warm_start=True, correction="split", friction="pyramid"),
    solvers.Simple(accumulate=True, move_first=False, correction="soft", substeps=2, iterations=2),
]


def run_with(solver):
    world = World(solver=solver)
    rubber = Material(static_friction=0.8, dynamic_friction=0.6, restitution=0.6)
    world.add(Plane(), kind="static")
    world.add(Box(size=(2, 0.4, 2)), position=(0, 0.2, 0), velocity=(1, 0, 0.5), mass=3)
    spinning = {"orientation": (4, 3, 2, 1), "angular_velocity": (3, 9, -4), "material": rubber}
    world.add(Box(size=(0.3, 0.5, 0.8)), position=(0, 1, 0), velocity=(0, -2, 0), **spinning)
    world.add(Sphere(radius=0.3), position=(-1.6, 0.5, 0), velocity=(4, -3, 0), **spinning)
    world.add(Sphere(radius=0.2), position=(-1.2, 1, 0), velocity=(0, -3, 0))
    add_mechanism(world)
    return world.record(0.6)


def add_mechanism(world):
    """Every kind of joint, in a loop that falls on the floor."""
    felt = Material(rolling_resistance=0.01, spinning_friction=0.01)
    a, b, c, d = (
        world.add(Sphere(radius=0.2), position=(5 + x, 0.3 + x / 9, x * x), material=felt)
        for x in (0, 0.5, 1, 1.5)
    )
    motor, spring = joints.Motor(speed=2, max_force=1), joints.Spring(stiffness=9, damping=1)
    world.join(a, b, joints.Ball(at=(5.2, 0.3, 0), axis=(1, 0, 0), swing=0.2, twist=0.1))
    world.join(
        b, c, joints.Hinge(at=(5.7, 0.4, 0.5), axis=(1, 2, 3), motor=motor, limits=(-1, 0.1))
    )
    world.join(c, d, joints.Slider(axis=(1, 1, 0), spring=spring))
    world.join(d, a, joints.Distance(on_a=d.position, on_b=a.position))
    world.join(None, a, joints.Fixed(), breaks_at=5)


def digest(run):
    arrays = [run.positions, run.orientations, run.velocities, run.angular_velocities, run.bounds]
    arrays += [run.joints.positions, run.joints.forces, run.joints.torques]
    arrays += [run.energies.total, *(contacts.impulses for contacts in run.contacts)]
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()


if __name__ == "__main__":
    print(*(digest(run_with(solver)) for solver in SOLVERS))
