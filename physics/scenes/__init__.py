"""Ready-made worlds. All are about 12 m across, so that a camera that suits one suits the rest."""

from physics.scenes.collisions import billiard_break, cradle, dominoes, mesh_bowl, mixed_rain, tower
from physics.scenes.machines import bridge, car, chain
from physics.scenes.ragdoll import ragdolls

__all__ = [
    "billiard_break",
    "bridge",
    "car",
    "chain",
    "cradle",
    "dominoes",
    "mesh_bowl",
    "mixed_rain",
    "ragdolls",
    "tower",
]
