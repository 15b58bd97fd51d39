"""Following the gaps of contacts as their bodies move, without running the narrow phase again."""

from physics._compile import Table, formula, kernel
from physics._engine.integration import Displacement
from physics._engine.solver.system import System
from physics._engine.state.records import Contact
from physics.mechanics.kinematics import point_velocity


@formula
def gap_after(contact: Contact, a: Displacement, b: Displacement) -> float:
    """Exact to first order: a small displacement moves a point in the way that a velocity does."""
    of_a = point_velocity(a.translation, a.rotation, contact.arm_a)
    of_b = point_velocity(b.translation, b.rotation, contact.arm_b)
    return contact.gap + (of_b - of_a).dot(contact.normal)


@kernel
def update_gaps(system: System, contacts: Table[Contact], moved: Table[Displacement]) -> None:
    for constraint in system.constraints:
        contact = contacts[constraint.contact]
        contact.gap = gap_after(contact, moved[constraint.a], moved[constraint.b])
