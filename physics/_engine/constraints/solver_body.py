"""The solver's copy of a body.

Each iteration reads and writes both bodies of every constraint. These four fields are all that it
needs, so they have a small table of their own, with the same indices as the table of bodies.
"""

from physics._compile import Record, formula
from physics._engine.state.body import Body
from physics.maths.matrix import Mat3
from physics.maths.vector import Vec3


class SolverBody(Record):
    inverse_mass: float
    inverse_inertia: Mat3
    velocity: Vec3
    angular_velocity: Vec3


@formula
def load_body(copy: SolverBody, body: Body) -> None:
    copy.inverse_mass, copy.inverse_inertia = body.inverse_mass, body.inverse_inertia
    copy.velocity, copy.angular_velocity = body.velocity, body.angular_velocity


@formula
def store_body(copy: SolverBody, body: Body) -> None:
    body.velocity, body.angular_velocity = copy.velocity, copy.angular_velocity
