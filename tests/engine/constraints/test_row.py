"""The direct solve of general rows, against scipy's bounded least squares."""

import numpy as np
import pytest
from scipy.optimize import lsq_linear

from physics._compile import Table
from physics._engine.constraints.row import prepare_row
from physics._engine.constraints.solver_body import SolverBody
from physics._engine.solver.direct import direct_tables, solve_rows
from physics._engine.state.scratch import Scratch
from physics.maths import Mat3, Vec3
from physics.mechanics import point_jacobian

BOUNDS = [(-np.inf, np.inf), (0, np.inf), (-0.5, 0.5)]


@pytest.mark.parametrize("seed", range(12))
def test_two_sided_one_sided_bounded_and_compliant_rows_get_their_impulses(seed):
    chance, count = np.random.default_rng(seed), 8
    bodies, tables = Table(SolverBody, 4), direct_tables(Scratch(), count)

    def vector():
        return Vec3(*chance.normal(size=3).tolist())

    inverse_masses = np.zeros((4, 6))  # The first body is immovable.
    for index in range(1, 4):
        inverse_masses[index] = np.array([1, 1, 1, *chance.uniform(1, 5, 3)]) / 30**index
        body = bodies[index]
        body.inverse_mass, body.velocity, body.angular_velocity = 30.0**-index, vector(), vector()
        body.inverse_inertia = Mat3(*map(Vec3._make, np.diag(inverse_masses[index, 3:]).tolist()))
    jacobian = np.zeros((count, 4, 6))
    for index, row in enumerate(tables.rows):
        a, b = chance.choice(4, 2, replace=False).tolist()
        direction, arm_a, arm_b = vector().normalised(), vector(), vector()
        prepare_row(row, a, b, point_jacobian(direction, arm_a, arm_b), chance.normal(), 0.0)
        row.lower, row.upper = BOUNDS[index % 3]
        row.compliance = 0.01 * (index % 2)
        jacobian[index, a] = -np.append(direction, np.cross(arm_a, direction))
        jacobian[index, b] = np.append(direction, np.cross(arm_b, direction))
    jacobian, rows = jacobian.reshape(count, -1), tables.rows.array
    velocities = np.hstack([bodies.array["velocity"], bodies.array["angular_velocity"]]).ravel()
    matrix = jacobian * inverse_masses.ravel() @ jacobian.T + np.diag(rows["compliance"])
    factor = np.linalg.cholesky(matrix)
    target = np.linalg.solve(factor, rows["bias"] - jacobian @ velocities)
    expected = lsq_linear(factor.T, target, (rows["lower"], rows["upper"]), "bvls", tol=1e-14).x

    solve_rows(bodies, tables, count, 1e-9)
    assert rows["impulse"] == pytest.approx(expected, rel=1e-6, abs=1e-6)
