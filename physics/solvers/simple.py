"""The solver of a first engine: integrate, detect, iterate impulses, project."""

from dataclasses import dataclass

from physics._compile import Integers
from physics._engine import plugins
from physics._engine.blow_up import check_for_blow_up
from physics._engine.collision.active_set import whole_world
from physics._engine.collision.contacts import find_contacts
from physics._engine.collision.internal_edges import filter_internal_edges
from physics._engine.collision.speculative import DISCRETE
from physics._engine.forces import add_force_field
from physics._engine.integration import add_forces, begin_step, move
from physics._engine.joints.stages import wake_joined_bodies
from physics._engine.simple.impulses import (
    ImpulseRule,
    apply_accumulated_impulses,
    apply_collision_impulses,
    set_baumgarte_bias,
)
from physics._engine.simple.joints import Softness, count_turns, soft_spring
from physics._engine.simple.linear_projection import project_linearly
from physics._engine.simple.soft import relax
from physics._engine.simple.substeps import take_substeps
from physics._engine.solver.islands import Islands, find_islands
from physics._engine.solver.position_correction import apply_split_impulses
from physics._engine.solver.sleep import SLEEP_SPEED, end_step
from physics._engine.solver.stopping import SolverSettings
from physics._engine.solver.system import System, prepare_system
from physics._engine.state.state import ForceField, State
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
    """How overlap is undone: "linear", "baumgarte", "split", "soft" or "none".

    A joint's error is undone by Baumgarte's term, except with the last two.
    """
    correction_fraction: float = 0.4
    """How much of the overlap beyond the slack goes in each step."""
    slack: float = 0.01
    """m of overlap that is left alone."""
    frequency: float = 30.0
    """Hz of the spring that each constraint is, with the correction "soft"."""
    damping_ratio: float = 10.0
    """Of the same spring. At 1 it is critically damped."""
    substeps: int = 1
    """Take each step as so many short ones."""
    gyroscopic: bool = True
    """Off, the term ω × Iω is dropped and nothing wobbles."""
    integrator: plugins.Integrator | None = None
    """Takes the place of semi-implicit Euler. See ``mechanics.verlet`` for its arguments."""
    narrow_phase: plugins.NarrowPhase | None = None
    """Takes the place of ``geometry.collide``."""
    impulse: ImpulseRule | None = None
    """Takes the place of ``mechanics.collision_impulse``."""

    def _take_step(self, state: State, field: ForceField | None) -> None:
        if self.substeps == 1:
            self._step(state, field)
        else:
            take_substeps(state, self.substeps, lambda: self._step(state, field))

    def _step(self, state: State, field: ForceField | None) -> None:
        self._integrate(state, field)
        updated = self._find_contacts(state)
        islands = find_islands(state)
        system = self._resolve(state, islands)
        if not self.move_first:
            move(state, whole_world(state).bodies, 1.0, self.gyroscopic)
        self._correct(state, system, updated)
        end_step(state, islands)

    def _integrate(self, state: State, field: ForceField | None) -> None:
        wake_joined_bodies(state)
        moves = []
        if self.integrator is not None:
            moves = plugins.run_integrator(state, self.integrator, field)
        elif field is not None:
            add_force_field(state, field)
        begin_step(state)
        add_forces(state, whole_world(state).bodies)
        if self.move_first:
            count_turns(state)
            move(state, whole_world(state).bodies, 1.0, self.gyroscopic)
        if moves:
            plugins.integrate(state, moves)
        check_for_blow_up(state)

    def _find_contacts(self, state: State) -> Integers:
        if self.narrow_phase is not None:
            return plugins.find_contacts_with(state, self.narrow_phase)
        updated = find_contacts(state, whole_world(state), DISCRETE).updated
        filter_internal_edges(state, updated, False)
        return updated

    def _resolve(self, state: State, islands: Islands) -> System:
        system, softness = prepare_system(state, islands), self._softness(state.dt)
        fraction = softness.fraction if self.correction in ("baumgarte", "soft") else 0.0
        set_baumgarte_bias(system, state.contacts, self.slack, fraction, state.dt)
        common = state, system, self._settings, self.bounce_speed, softness
        if self.accumulate:
            apply_accumulated_impulses(*common, self.warm_start)
        else:
            rule = None if self.impulse is None else plugins.checked_rule(self.impulse)
            apply_collision_impulses(*common, rule)
        state.bodies.array["velocity_error"] = (
            SLEEP_SPEED  # It is not known, so all that is slow sleeps.
        )
        if not self.move_first:
            count_turns(state)
        return system

    @property
    def _settings(self) -> SolverSettings:
        return SolverSettings(self.iterations, pyramid_friction=self.friction == "pyramid")

    def _softness(self, dt: float) -> Softness:
        if self.correction == "soft":
            return soft_spring(self.frequency, self.damping_ratio, dt)
        return Softness(0.0 if self.correction == "none" else self.correction_fraction)

    def _correct(self, state: State, system: System, updated: Integers) -> None:
        fraction = self.correction_fraction
        if self.correction == "linear":
            project_linearly(state, updated, self.slack, fraction)
        elif self.correction == "split":
            set_baumgarte_bias(system, state.contacts, self.slack, fraction, state.dt)
            apply_split_impulses(state, system, SolverSettings(self.iterations))
        elif self.correction == "soft":
            relax(state, system, self._settings, self.bounce_speed)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("iterations", "substeps"):
            self._set(name, checks.count(name, getattr(self, name)))
        self._set("frequency", checks.between("frequency", self.frequency, 1e-6, 1e12))
        for name in ("bounce_speed", "slack", "damping_ratio"):
            self._set(name, checks.not_negative(name, getattr(self, name)))
        fraction = checks.between("correction_fraction", self.correction_fraction, 0, 1)
        self._set("correction_fraction", fraction)
        checks.one_of("friction", self.friction, ("cone", "pyramid"))
        checks.one_of(
            "correction", self.correction, ("linear", "baumgarte", "split", "soft", "none")
        )
        for name in ("integrator", "narrow_phase", "impulse"):
            if getattr(self, name) is not None:
                checks.function(name, getattr(self, name))
        if self.warm_start and not self.accumulate:
            raise ValueError("warm_start needs accumulate=True, or too large a guess would stay")
        if self.correction == "soft" and (self.move_first or not self.accumulate):
            raise ValueError("correction='soft' needs accumulate=True and move_first=False")
        if self.impulse is not None and self.accumulate:
            raise ValueError("impulse resolves one collision at a time; it needs accumulate=False")
        if self.integrator is not None and not self.move_first:
            raise ValueError("an integrator moves the bodies itself; it needs move_first=True")
