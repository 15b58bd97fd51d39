"""The contact driver: choose the pairs whose contacts are out of date, and collide those."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from physics._compile import Integers, Table, inlined_formula, integers, kernel
from physics._engine.collision.active_set import ActiveSet
from physics._engine.collision.analytic_pairs import (
    AnalyticWorkspace,
    analytic_contacts,
    new_analytic_workspace,
)
from physics._engine.collision.contact_cache import (
    cached_depth,
    can_reuse_contacts,
    follow_contacts,
    make_room,
    replace_contacts,
)
from physics._engine.collision.free_flight import present_time
from physics._engine.collision.general_pairs import (
    GeneralWorkspace,
    general_contacts,
    new_general_tables,
)
from physics._engine.collision.pairs import update_pairs
from physics._engine.collision.reduction import MAX_CONTACTS
from physics._engine.collision.speculative import CollisionSettings
from physics._engine.stages import stage
from physics._engine.state.body import Body
from physics._engine.state.records import Contact, Pair
from physics._engine.state.state import State

Workspace = TypeVar("Workspace", AnalyticWorkspace, GeneralWorkspace)


class ContactUpdate(NamedTuple):
    active: ActiveSet
    """All that was looked at."""
    updated: Integers
    """The pairs that went through the narrow phase. Any contacts that they have are new."""


@stage
def find_contacts(state: State, active: ActiveSet, settings: CollisionSettings) -> ContactUpdate:
    """Update the pairs and the contacts of the dirty bodies, which must all be ``active``."""
    active = update_pairs(state, active, settings.horizon)
    outdated = integers(len(active.pairs))
    count = select_outdated(state.bodies, state.pairs, state.contacts, active, settings, outdated)
    run_narrow_phase(state, outdated[:count], settings)
    return ContactUpdate(active, outdated[:count])


def run_narrow_phase(state: State, chosen: Integers, settings: CollisionSettings) -> None:
    """Give the chosen pairs new contacts."""
    analytic = chosen
    if state.general_shapes > 0:
        is_analytic = state.pairs.array["analytic"][chosen]
        analytic, general = chosen[is_analytic], chosen[~is_analytic]
        general_workspace = GeneralWorkspace(
            state.shape_table(), *state.scratch.workspace(new_general_tables)
        )
        _run(state, collide_general_pairs, general, settings, general_workspace)
    workspace = state.scratch.workspace(new_analytic_workspace)
    _run(state, collide_analytic_pairs, analytic, settings, workspace)


@kernel
def select_outdated(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    active: ActiveSet,
    settings: CollisionSettings,
    outdated: Integers,
) -> int:
    """List the pairs that need the narrow phase, and update the rest. No body stays dirty."""
    count = 0
    for index in active.pairs:
        pair = pairs[index]
        a, b = bodies[pair.a], bodies[pair.b]
        if not (a.dirty or b.dirty):
            continue
        if settings.reuse and can_reuse_contacts(pair, a, b, contacts, settings.horizon):
            pair.depth = cached_depth(pair, contacts)
        elif a.swept_aabb.overlaps(b.swept_aabb):
            outdated[count] = index
            count += 1
        else:
            pair.size, pair.covered = 0, False
            set_start_depth(pair, a, b, 0.0)
    for index in active.bodies:
        bodies[index].dirty = False
    return count


@inlined_formula
def set_start_depth(pair: Pair, a: Body, b: Body, depth: float) -> None:
    """A search after an impact keeps the depth from the start of the step."""
    if present_time(a, b) == 0:
        pair.depth = depth


def _run(
    state: State,
    collide: Callable[..., tuple[int, int]],
    chosen: Integers,
    settings: CollisionSettings,
    workspace: Any,
) -> None:
    """A kernel cannot make a table longer. It returns when the contacts fill theirs."""
    while len(chosen) > 0:
        done, state.contacts_used = collide(
            state.bodies,
            state.pairs,
            state.contacts,
            state.contacts_used,
            chosen,
            settings,
            workspace,
        )
        if done == len(chosen):
            break
        make_room(state, MAX_CONTACTS)
        chosen = chosen[done:]


@inlined_formula
def collide_pairs(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    used: int,
    chosen: Integers,
    settings: CollisionSettings,
    narrow_phase: Callable[[Pair, Body, Body, CollisionSettings, Workspace], tuple[int, float]],
    workspace: Workspace,
) -> tuple[int, int]:
    """Returns how many of the chosen pairs are done, and how many rows of contacts are in use."""
    for done in range(len(chosen)):
        if used + MAX_CONTACTS > len(contacts):
            return done, used
        pair = pairs[chosen[done]]
        a, b = bodies[pair.a], bodies[pair.b]
        size, depth = narrow_phase(pair, a, b, settings, workspace)
        if settings.follow:
            follow_contacts(pair, workspace.contacts, size, contacts)
        pair.covered = False
        used = replace_contacts(pair, workspace.contacts, size, contacts, used)
        set_start_depth(pair, a, b, depth)
        pair.travel, pair.revision = a.travel + b.travel, a.revision + b.revision
    return len(chosen), used


# The loop is compiled once for each narrow phase. So a world of boxes, spheres and planes does not
# wait for the general one to compile.


@kernel
def collide_analytic_pairs(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    used: int,
    chosen: Integers,
    settings: CollisionSettings,
    workspace: AnalyticWorkspace,
) -> tuple[int, int]:
    return collide_pairs(
        bodies, pairs, contacts, used, chosen, settings, analytic_contacts, workspace
    )


@kernel
def collide_general_pairs(
    bodies: Table[Body],
    pairs: Table[Pair],
    contacts: Table[Contact],
    used: int,
    chosen: Integers,
    settings: CollisionSettings,
    workspace: GeneralWorkspace,
) -> tuple[int, int]:
    return collide_pairs(
        bodies, pairs, contacts, used, chosen, settings, general_contacts, workspace
    )
