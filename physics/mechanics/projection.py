"""Position correction by linear projection: moving overlapping bodies apart."""

from physics._compile import formula


@formula
def correction(depth: float, slack: float, fraction: float) -> float:
    """How much penetration to remove in one step. Leaving ``slack`` keeps the bodies in contact."""
    return fraction * max(depth - slack, 0.0)


@formula
def shares(distance: float, inverse_mass_a: float, inverse_mass_b: float) -> tuple[float, float]:
    """How far each body moves. The lighter moves farther, so their centre of mass does not move."""
    total = inverse_mass_a + inverse_mass_b
    return distance * inverse_mass_a / total, distance * inverse_mass_b / total
