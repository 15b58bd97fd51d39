"""The same experiment, set up differently. The exact answer is the same in every set-up."""

import random
from dataclasses import dataclass, replace

from benchmarks.scene import STEP, ZERO, Motion, Scene, add_part
from physics import Material, Pose, Quat, World, solvers


@dataclass(frozen=True)
class Variation:
    """Call it with a scene to get a simulation, which answers in the scene's own terms."""

    mass: float = 1.0
    heading: float = 0.0
    origin: tuple[float, float, float] = ZERO
    dt: float = STEP
    seed: int | None = None
    """With a seed, bodies are added in a shuffled order and no two share a material."""
    solver: solvers.Solver | None = None

    def __call__(self, scene: Scene) -> "Varied":
        return Varied(scene, self)


def distinct_materials(scene: Scene, rng: random.Random) -> list[Material]:
    """Materials that mix to the scene's coefficients wherever those matter to the answer."""
    factor, is_pair = rng.uniform(1.2, 2), len(scene.parts) == 2
    materials = []
    for index in range(len(scene.parts)):
        # Two parts mix to exactly the coefficients. More only need to stick, so get extra friction.
        friction_scale = (factor if index else 1 / factor) if is_pair else rng.uniform(1, 2)
        restitution_scale = 1.0 if index % 2 else rng.random()
        materials.append(
            Material(
                static_friction=scene.static_friction * friction_scale,
                dynamic_friction=scene.dynamic_friction * friction_scale,
                restitution=scene.restitution * restitution_scale,
            )
        )
    return materials


class Varied:
    def __init__(self, scene: Scene, variation: Variation) -> None:
        self.dt = variation.dt
        self.frame = Pose(variation.origin, Quat.from_axis_angle((0, 1, 0), variation.heading))
        self.world = World(
            gravity=(0, -scene.gravity, 0),
            time_step=self.dt,
            sleeping=False,
            solver=variation.solver,
        )
        order, materials = list(range(len(scene.parts))), [scene.material] * len(scene.parts)
        if variation.seed is not None:
            rng = random.Random(variation.seed)
            rng.shuffle(order)
            materials = distinct_materials(scene, rng)
        rotation, self.bodies = self.frame.orientation, {}
        for index in order:
            part = scene.parts[index]
            moved = replace(
                part,
                mass=part.mass * variation.mass,
                position=self.frame.to_world(part.position),
                orientation=rotation * part.orientation,
                velocity=rotation.rotate(part.velocity),
                spin=rotation.rotate(part.spin),
            )
            self.bodies[index] = add_part(self.world, moved, materials[index])

    def step(self) -> None:
        self.world.step()

    def motion(self, part: int) -> Motion:
        body, inverse = self.bodies[part], self.frame.orientation.conjugate()
        return Motion(
            inverse.rotate(body.position - self.frame.position),
            inverse * body.orientation,
            inverse.rotate(body.velocity),
            inverse.rotate(body.angular_velocity),
        )
