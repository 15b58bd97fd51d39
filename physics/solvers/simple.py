"""The solver of a first engine: integrate, detect, iterate impulses, project."""

from dataclasses import dataclass

from physics._engine import plugins
from physics._engine.contacts import find_contacts
from physics._engine.islands import end_step, find_islands
from physics._engine.motion import add_forces, begin_step, check_for_blow_up, move
from physics._engine.overlaps import project_linearly, push_to_targets
from physics._engine.plain import (
    ImpulseRule,
    aim_out_of_overlap,
    aim_to_bounce,
    iterate_collision_impulses,
    iterate_impulses,
)
from physics._engine.relaxation import Effort, solve
from physics._engine.rows import gather_rows, recall_impulses, remember_impulses
from physics._engine.state import ForceField, State
from physics._support import checks
from physics.solvers.base import Solver


@dataclass(frozen=True, kw_only=True)
class Simple(Solver):
    """Short, quick and visibly imperfect. Its options mend one failure at a time."""

    iterations: int = 10
    """Passes over all contacts in each step."""
    move_first: bool = True
    """Move before solving contacts, so that bodies sink and creep for a step. Off, move after."""
    accumulate: bool = False
    """Clamp each contact's total impulse, so that a pass can take back what an earlier one gave."""
    warm_start: bool = False
    """Start from last step's impulses. Needs ``accumulate``."""
    bounce_speed: float = 0.0
    """m/s. A slower arrival does not bounce."""
    friction: str = "cone"
    """Or "pyramid", which limits two fixed directions separately."""
    correction: str = "linear"
    """How overlap is undone: "linear", "baumgarte", "split" or "none"."""
    correction_fraction: float = 0.4
    """How much of the overlap beyond the slack goes in each step."""
    slack: float = 0.01
    """m of overlap that is left alone."""
    gyroscopic: bool = True
    """Off, the term ω × Iω is dropped and nothing wobbles."""
    integrator: plugins.Integrator | None = None
    """Takes the place of semi-implicit Euler. See ``mechanics.verlet`` for its arguments."""
    narrow_phase: plugins.NarrowPhase | None = None
    """Takes the place of ``geometry.collide``."""
    impulse: ImpulseRule | None = None
    """Takes the place of ``mechanics.collision_impulse``."""

    def _step(self, state: State, field: ForceField | None) -> None:
        self._integrate(state, field)
        if self.narrow_phase is None:
            find_contacts(state, 0.0, False, False)
        else:
            plugins.find_contacts_with(state, self.narrow_phase)
        find_islands(state)
        self._resolve(state)
        if not self.move_first:
            move(state.bodies, state.dt, 1.0, self.gyroscopic)
        self._correct(state)
        end_step(state)

    def _integrate(self, state: State, field: ForceField | None) -> None:
        moves = []
        if self.integrator is not None:
            moves = plugins.integrate(state, self.integrator, field)
        elif field is not None:
            plugins.add_force_field(state, field, 0.0)
        begin_step(state)
        add_forces(state.bodies, state.gravity, state.dt)
        if self.move_first:
            move(state.bodies, state.dt, 1.0, self.gyroscopic)
        for body, position, velocity in moves:
            body.position, body.velocity = position, velocity
        check_for_blow_up(state)

    def _resolve(self, state: State) -> None:
        bodies, rows, square = state.bodies, gather_rows(state), self.friction == "pyramid"
        self._aim(state, self.correction_fraction if self.correction == "baumgarte" else 0.0)
        if self.accumulate:
            aim_to_bounce(bodies, rows, self.bounce_speed)
            if self.warm_start:
                recall_impulses(bodies, state.contacts, rows)
            solve(state, Effort(self.iterations, square_friction=square))
        elif self.impulse is None:
            iterate_collision_impulses(bodies, rows, self.iterations, self.bounce_speed, square)
        else:
            rule = plugins.checked_rule(self.impulse)
            iterate_impulses(bodies, rows, self.iterations, self.bounce_speed, square, rule)
        remember_impulses(state.contacts, rows)

    def _correct(self, state: State) -> None:
        fraction = self.correction_fraction
        if self.correction == "linear":
            project_linearly(state.bodies, state.pairs, state.contacts, self.slack, fraction)
        elif self.correction == "split":
            self._aim(state, fraction)
            push_to_targets(state, Effort(self.iterations))

    def _aim(self, state: State, fraction: float) -> None:
        rows, islands = state.scratch.rows, state.scratch.islands
        aim_out_of_overlap(state.contacts, rows, islands, self.slack, fraction, state.dt)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._settle("iterations", checks.count("iterations", self.iterations))
        for name in ("bounce_speed", "slack"):
            self._settle(name, checks.not_negative(name, getattr(self, name)))
        fraction = checks.between("correction_fraction", self.correction_fraction, 0, 1)
        self._settle("correction_fraction", fraction)
        checks.one_of("friction", self.friction, ("cone", "pyramid"))
        checks.one_of("correction", self.correction, ("linear", "baumgarte", "split", "none"))
        for name in ("integrator", "narrow_phase", "impulse"):
            if getattr(self, name) is not None:
                checks.function(name, getattr(self, name))
        if self.warm_start and not self.accumulate:
            raise ValueError("warm_start needs accumulate=True, or too large a guess would stay")
        if self.impulse is not None and self.accumulate:
            raise ValueError("impulse resolves one collision at a time; it needs accumulate=False")
        if self.integrator is not None and not self.move_first:
            raise ValueError("an integrator moves the bodies itself; it needs move_first=True")
