"""The default solver, whose results match the formulas that the book derives."""

from dataclasses import dataclass
from functools import cached_property

from physics._engine.collision.active_set import ActiveSet, whole_world
from physics._engine.collision.contacts import ContactUpdate, find_contacts
from physics._engine.collision.internal_edges import filter_internal_edges
from physics._engine.collision.speculative import CollisionSettings
from physics._engine.integration import add_forces, begin_step, move
from physics._engine.plugins import add_force_field
from physics._engine.solver.gaps import update_gaps
from physics._engine.solver.impact_order import find_impacts
from physics._engine.solver.impacts import resolve_impacts
from physics._engine.solver.islands import find_islands
from physics._engine.solver.position_correction import correct_positions
from physics._engine.solver.sleep import end_step
from physics._engine.solver.stopping import SolverSettings
from physics._engine.solver.velocities import solve_contacts
from physics._engine.state.state import ForceField, State
from physics._support import checks
from physics.solvers.base import Solver

# In one step. Newton's cradle needs one for each ball. Any further impacts do not bounce.
MAX_IMPACT_ROUNDS = 64

# No relative tolerance, because an error in a bounce stays: a flat cube would leave spinning. The
# iterations are enough for a body to bounce off one that is 300 times lighter and is on the floor.
IMPACT_SETTINGS = SolverSettings(max_iterations=500, tolerance=1e-8)
# At the settled tolerance a stack of 20 sways by about 0.1 mm. The rest is tuned on piles.
VELOCITY_SETTINGS = SolverSettings(
    max_iterations=500,
    tolerance=1e-7,
    settled_tolerance=2e-6,
    relative_tolerance=0.001,
    min_work=800,
    min_iterations=8,
)
# Rougher, because an error is a distance of tolerance × step, and the next step corrects it.
POSITION_SETTINGS = SolverSettings(
    max_iterations=100, tolerance=1e-4, relative_tolerance=0.004, min_work=500
)


@dataclass(frozen=True, kw_only=True)
class Accurate(Solver):
    """Each switch turns off one ingredient, to show the failure that it prevents."""

    continuous: bool = True
    """Speculative contacts, found before they touch. Off, fast bodies pass through thin ones."""
    look_ahead: bool = True
    """Collide again at the time of impact. Off, near misses hit and glancing blows go wrong."""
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
        impact_settings, velocity_settings, position_settings = self._settings
        theta = 0.5 if self.mean_velocity else 1.0  # The new velocity's share in the move
        if field is not None:  # Sampled at mid-step, which makes the whole step Verlet's method.
            add_force_field(state, field, state.dt * (1 - theta))
        begin_step(state)
        update = self._find_contacts(state, whole_world(state))
        for _ in range(MAX_IMPACT_ROUNDS if self.timed_impacts else 0):
            active = find_impacts(state, update)
            if active is None:
                break
            resolve_impacts(state, active, impact_settings)
            update = self._find_contacts(state, active)
        islands = find_islands(state)
        add_forces(state)
        warm, yet_to_bounce = self.warm_start, not self.timed_impacts
        system = solve_contacts(state, islands, velocity_settings, theta, warm, yet_to_bounce)
        moved = move(state, theta, self.gyroscopic)
        update_gaps(system, state.contacts, moved)
        if self.projection:
            correct_positions(state, system, moved, position_settings)
        end_step(state, islands)

    def _find_contacts(self, state: State, active: ActiveSet) -> ContactUpdate:
        horizon = state.dt if self.continuous else 0.0
        time_of_impact = self.continuous and self.look_ahead
        settings = CollisionSettings(horizon, time_of_impact, self.reuse_contacts)
        update = find_contacts(state, active, settings)
        if self.smooth_seams:
            filter_internal_edges(state, update.updated)
        return update

    @cached_property
    def _settings(self) -> list[SolverSettings]:
        return [
            settings._replace(
                max_iterations=self.max_sweeps or settings.max_iterations,
                symmetric=self.symmetric_sweeps,
                accelerated=self.conjugate_gradient,
            )
            for settings in (IMPACT_SETTINGS, VELOCITY_SETTINGS, POSITION_SETTINGS)
        ]
