"""Taking one step as several short ones, so that a program sees no difference but the result."""

from collections.abc import Callable

from physics._compile import Table
from physics._engine.reporting.contacts import append_reports
from physics._engine.state.articulations import update_layout
from physics._engine.state.records import ContactReport
from physics._engine.state.state import State


def take_substeps(state: State, count: int, step: Callable[[], None]) -> None:
    """A program's forces act in all of them, and the reports cover all of them."""
    dt, bodies, joints = state.dt, state.bodies.array, state.joints.array
    start = {name: bodies[name].copy() for name in ("force", "torque", "position", "orientation")}
    sums = {name: joints[name] * 0.0 for name in ("force", "torque")}
    reports, broken = Table(ContactReport), joints["broken"].sum()
    state.dt = dt / count
    try:
        for done in range(1, count + 1):
            bodies["force"], bodies["torque"] = start["force"], start["torque"]
            update_layout(state)  # A joint may have broken.
            step()
            first = len(reports)
            append_reports(state, reports)
            reports.array["time"][first:] = dt * done / count
            for name, total in sums.items():
                total += joints[name]
    finally:
        state.dt = dt
    bodies["force"] = bodies["torque"] = 0.0
    bodies["previous_position"] = start["position"]
    bodies["previous_orientation"] = start["orientation"]
    for name, total in sums.items():
        joints[name] = total / count
    state.joints_outdated |= bool(joints["broken"].sum() > broken)  # To clear their forces
    state.impulse_log = reports
    state.pairs.array["logged"] = True
