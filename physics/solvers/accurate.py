"""The default solver, which lands on the curves that the book derives."""

from dataclasses import dataclass
from functools import cached_property

from physics._engine.contacts import find_contacts
from physics._engine.impacts import resolve_earliest_impacts
from physics._engine.islands import end_step, find_islands
from physics._engine.motion import add_forces, begin_step, move
from physics._engine.overlaps import remove_overlaps, update_gaps
from physics._engine.plugins import add_force_field
from physics._engine.relaxation import Effort
from physics._engine.resting import solve_contacts
from physics._engine.seams import smooth_seams
from physics._engine.state import ForceField, State
from physics._support import checks
from physics.solvers.base import Solver

# Rounds of impacts in a step: one for each ball of a cradle. Any left over land without a bounce.
MAX_ROUNDS = 64

# Never coarse, because an error in a bounce stays: a flat cube would leave spinning. The sweeps
# are enough for a body to bounce off one that is 300 times lighter and lies on the floor.
IMPACTS = Effort(most_sweeps=500, tolerance=1e-8)
# At the calm tolerance a stack of 20 sways by about 0.1 mm. The rest is tuned on piles.
CONTACTS = Effort(
    most_sweeps=500,
    tolerance=1e-7,
    calm_tolerance=2e-6,
    coarseness=0.001,
    least_work=800,
    least_sweeps=8,
)
# Rougher, because an error is a distance of tolerance × step, and is seen again in the next step.
OVERLAPS = Effort(most_sweeps=100, tolerance=1e-4, coarseness=0.004, least_work=500)


@dataclass(frozen=True, kw_only=True)
class Accurate(Solver):
    """Each switch turns off one ingredient, to show the failure that it prevents."""

    continuous: bool = True
    """Find contacts before they touch. Off, fast bodies pass through thin ones."""
    look_ahead: bool = True
    """Collide again at the moment of touch. Off, near misses hit and glancing blows go wrong."""
    timed_impacts: bool = True
    """Bounce at the true time within a step. Off, the height of a bounce depends on luck."""
    smooth_seams: bool = True
    """Off, a sliding body catches on the edges of flush tiles."""
    warm_start: bool = True
    """Start from last step's impulses. Off, every step of a resting stack is a full solve."""
    symmetric_sweeps: bool = True
    """Sweep forwards, then backwards. Off, a tall stack sways."""
    conjugate_gradient: bool = True
    """Jump ahead between sweeps. Off, a heavy body crushes a light one."""
    projection: bool = True
    """Off, bodies that overlap stay that way."""
    mean_velocity: bool = True
    """Move with the mean of the old and new velocity. Off, a fall runs ahead of gt²/2."""
    gyroscopic: bool = True
    """Off, nothing wobbles, and angular momentum is not kept."""
    reuse_contacts: bool = True
    """Keep the contacts of a pair that has hardly moved. Off, resting bodies cost more."""
    max_sweeps: int | None = None
    """A limit of your own on the sweeps over an island's contacts in one solve."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_sweeps is not None:
            self._settle("max_sweeps", checks.count("max_sweeps", self.max_sweeps))

    def _step(self, state: State, field: ForceField | None) -> None:
        impacts, contacts, overlaps = self._efforts
        new_share = 0.5 if self.mean_velocity else 1.0
        if field is not None:  # Sampled at mid-step, which makes the whole step Verlet's method.
            add_force_field(state, field, state.dt * (1 - new_share))
        begin_step(state)
        self._find_contacts(state)
        for _ in range(MAX_ROUNDS if self.timed_impacts else 0):
            if not resolve_earliest_impacts(state, impacts):
                break
            self._find_contacts(state)
        find_islands(state)
        add_forces(state.bodies, state.gravity, state.dt)
        solve_contacts(state, contacts, new_share, self.warm_start, not self.timed_impacts)
        move(state.bodies, state.dt, new_share, self.gyroscopic)
        update_gaps(state.bodies, state.contacts, state.scratch.rows)
        if self.projection:
            remove_overlaps(state, overlaps)
        end_step(state)

    def _find_contacts(self, state: State) -> None:
        horizon = state.dt if self.continuous else 0.0
        find_contacts(state, horizon, self.continuous and self.look_ahead, self.reuse_contacts)
        if self.smooth_seams:
            smooth_seams(state)

    @cached_property
    def _efforts(self) -> list[Effort]:
        return [
            effort._replace(
                most_sweeps=self.max_sweeps or effort.most_sweeps,
                symmetric=self.symmetric_sweeps,
                accelerated=self.conjugate_gradient,
            )
            for effort in (IMPACTS, CONTACTS, OVERLAPS)
        ]
