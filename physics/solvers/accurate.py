"""The default solver, whose results match the formulas that the book derives."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from physics._engine.collision.active_set import ActiveSet, whole_world
from physics._engine.collision.contacts import find_contacts
from physics._engine.collision.internal_edges import filter_internal_edges
from physics._engine.collision.speculative import CollisionSettings
from physics._engine.forces import add_force_field, add_smooth_forces
from physics._engine.integration import add_forces, begin_step, move
from physics._engine.joints.stages import (
    begin_joints,
    enforce_joints,
    prepare_joints,
    project_joints,
)
from physics._engine.solver.impacts import resolve_impacts
from physics._engine.solver.islands import Islands, build_islands, find_islands
from physics._engine.solver.position_correction import correct_positions
from physics._engine.solver.schedule import plan_round, postpone_events
from physics._engine.solver.sleep import end_step
from physics._engine.solver.stopping import SolverSettings
from physics._engine.solver.substep import (
    begin_substep,
    end_substep,
    find_middle_contacts,
    log_substep,
)
from physics._engine.solver.velocities import solve_contacts
from physics._engine.state.state import ForceField, State
from physics._support import checks
from physics.solvers.base import Solver

# In one step. Newton's cradle needs two for each ball.
MAX_ROUNDS = 8000

# At the settled tolerance a stack of 20 sways by about 0.1 mm. The rest is tuned on piles.
VELOCITY_SETTINGS = SolverSettings(
    max_iterations=500,
    tolerance=1e-7,
    settled_tolerance=2e-6,
    relative_tolerance=0.001,
    min_work=800,
    min_iterations=8,
)
_SINGLE_SOLVE = VELOCITY_SETTINGS._replace(settled_tolerance=0.0, min_iterations=0)
# Stricter, because an error in a bounce stays: a flat cube would leave spinning.
IMPACT_SETTINGS = _SINGLE_SOLVE._replace(tolerance=1e-8, relative_tolerance=1e-5, min_work=2000)
# Rougher, because an error is a distance of tolerance × step, and the next step corrects it.
POSITION_SETTINGS = _SINGLE_SOLVE._replace(tolerance=1e-4, relative_tolerance=0.004)


class StageSettings(NamedTuple):
    impacts: SolverSettings
    velocities: SolverSettings
    positions: SolverSettings


@dataclass(frozen=True, kw_only=True)
class Accurate(Solver):
    """Each switch turns off one ingredient, to show the failure that it prevents."""

    continuous: bool = True
    """Speculative contacts, found before they touch. Off, fast bodies pass through thin ones."""
    look_ahead: bool = True
    """Collide again at the time of impact. Off, near misses hit, and no impact is timed."""
    timed_impacts: bool = True
    """Bounce at the true time within a step. Off, the height of a bounce depends on luck."""
    smooth_seams: bool = True
    """Filter internal edges. Off, a sliding body catches on the edges of flush tiles."""
    warm_start: bool = True
    """Start from last step's impulses. Off, every step of a resting stack is a full solve."""
    symmetric_sweeps: bool = True
    """Iterate forwards, then backwards. Off, a tall stack sways."""
    conjugate_gradient: bool = True
    """Accelerate the iterations. Off, a heavy body crushes a light one."""
    projection: bool = True
    """Position correction. Off, bodies that overlap stay that way."""
    mean_velocity: bool = True
    """Move with the mean of the old and new velocity. Off, a fall runs ahead of gt²/2."""
    gyroscopic: bool = True
    """Off, nothing wobbles, and angular momentum is not conserved."""
    reuse_contacts: bool = True
    """Keep the contacts of a pair that has hardly moved. Off, resting bodies cost more."""
    max_sweeps: int | None = None
    """A limit of your own on the iterations over an island's contacts in one solve."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_sweeps is not None:
            self._set("max_sweeps", checks.count("max_sweeps", self.max_sweeps))

    def _step(self, state: State, field: ForceField | None) -> None:
        if self.mean_velocity:
            add_smooth_forces(state, field)
        elif field is not None:
            add_force_field(state, field)
        begin_step(state)
        enforce_joints(state)
        timed = self.timed_impacts and self.look_ahead
        active = self._find_contacts(state, whole_world(state))
        for _ in range(MAX_ROUNDS):
            plan = plan_round(state, active, timed)
            if plan is None:
                break
            if len(plan.colliding.bodies) > 0:
                resolve_impacts(state, plan.colliding, self._settings.impacts)
            if len(plan.advancing.bodies) > 0:
                self._advance(state, build_islands(state, plan.advancing), timed)
                end_substep(state.bodies, plan.advancing.bodies)
            active = self._find_contacts(state, plan.active)
        else:
            postpone_events(state, active)
        islands = find_islands(state)
        self._advance(state, islands, timed)
        end_step(state, islands)

    def _advance(self, state: State, islands: Islands, timed_impacts: bool) -> None:
        """One substep: drift, kick and drift. It ends at the next event, or with the step."""
        theta = 0.5 if self.mean_velocity else 1.0  # The new velocity's share in the move
        begin_joints(state, islands.articulations)
        outdated = begin_substep(state, ActiveSet(islands.bodies, islands.pairs), 1 - theta)
        move(state, islands.bodies, 1 - theta, self.gyroscopic)
        find_middle_contacts(
            state, islands.bodies, outdated, self._horizon(state), self.smooth_seams
        )
        add_forces(state, islands.bodies)
        prepare_joints(state, islands.articulations, theta)
        system = solve_contacts(
            state, islands, self._settings.velocities, theta, self.warm_start, timed_impacts
        )
        log_substep(state, system)
        move(state, islands.bodies, theta, self.gyroscopic)
        if self.projection:
            correct_positions(state, system, islands, self._settings.positions)
        project_joints(state, islands.articulations)

    def _horizon(self, state: State) -> float:
        return state.dt if self.continuous else 0.0

    def _find_contacts(self, state: State, active: ActiveSet) -> ActiveSet:
        time_of_impact = self.continuous and self.look_ahead
        settings = CollisionSettings(self._horizon(state), time_of_impact, self.reuse_contacts)
        update = find_contacts(state, active, settings)
        filter_internal_edges(state, update.updated, self.smooth_seams)
        return update.active

    @cached_property
    def _settings(self) -> StageSettings:
        return StageSettings._make(
            settings._replace(
                max_iterations=self.max_sweeps or settings.max_iterations,
                symmetric=self.symmetric_sweeps,
                accelerated=self.conjugate_gradient,
            )
            for settings in (IMPACT_SETTINGS, VELOCITY_SETTINGS, POSITION_SETTINGS)
        )
