"""Telling when contacts begin and end, by comparing each step's with the last's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics._compile import Table
from physics._engine.reporting.contacts import last_reports
from physics._engine.reporting.events import TouchingPair, list_touching_pairs
from physics._engine.state.state import State
from physics.body import Body
from physics.events import Event, WorldTime
from physics.maths.vector import ZERO, Vec3


class ContactTracker:
    """A contact begins with an impulse or a touch, and lasts until the gap exceeds the slop.

    Pairs are known by their bodies and not by their rows, which move when a body is removed.
    """

    def __init__(self) -> None:
        self._touching: dict[tuple[Body, Body], None] = {}  # A set that keeps its order
        # The solver stops a gentle arrival in two steps: one to close the gap, one to halt. Its
        # event waits for the second, or the impulse would depend on luck.
        self._landing: dict[tuple[Body, Body], Event] = {}

    def update(self, state: State, bodies: Sequence[Body], world_time: WorldTime) -> list[Event]:
        """The events of the step just taken."""
        touching = _touching_pairs(state, bodies)
        impacts = _impacts(state)[["a", "b", "time"]].tolist()
        struck = {(bodies[a], bodies[b]): time for a, b, time in impacts}
        new = [pair for pair in struck | touching if pair not in self._touching]
        reports = _reports_of(state, [*self._landing, *new])
        events = []
        for pair, event in self._landing.items():  # Landings from the step before are now complete.
            rest = _impulse(reports[pair]) if pair in reports else ZERO
            events.append(replace(event, impulse=event.impulse + rest))
        self._landing = {}
        for pair in filter(reports.__contains__, new):  # Contacts that begin
            self._touching[pair] = None
            event = _beginning(pair, reports[pair], world_time)
            if touching.get(pair):  # It is still landing.
                self._landing[pair] = event
            else:
                events.append(event)
        for pair in [pair for pair in self._touching if pair not in touching]:  # Those that end
            del self._touching[pair]
            events.append(Event("contact_end", world_time(struck.get(pair, state.dt)), pair))
        return events


def _impacts(state: State) -> NDArray[Any]:
    """The log also has the contacts that were part of an impact, but took no impulse."""
    log = state.impulse_log.array
    impacts: NDArray[Any] = log[(log["impulse"] * log["impulse"]).sum(axis=1) > 0]
    return impacts


def _touching_pairs(state: State, bodies: Sequence[Body]) -> dict[tuple[Body, Body], bool]:
    """The pairs that touch now, and whether each is still landing."""
    close = Table(TouchingPair, len(state.pairs))
    close.resize(list_touching_pairs(state.bodies, state.pairs, state.contacts, close))
    return {(bodies[a], bodies[b]): landing for a, b, landing in close.array.tolist()}


def _reports_of(
    state: State, pairs: list[tuple[Body, Body]]
) -> dict[tuple[Body, Body], NDArray[Any]]:
    """The rows of those of some pairs that touched or pushed in the last step."""
    if not pairs:
        return {}
    table = last_reports(state)
    table.array["time"][len(_impacts(state)) :] = state.dt  # These come after the impacts.
    keys = table.array["a"] * len(state.bodies) + table.array["b"]
    order = np.argsort(keys, kind="stable")
    live = [(a, b) for a, b in pairs if a._state is not None and b._state is not None]
    wanted = np.array([a._index * len(state.bodies) + b._index for a, b in live], np.int64)
    spans = np.searchsorted(keys[order], [wanted, wanted + 1]).T.tolist()
    return {
        pair: table.array[order[first:stop]]
        for pair, (first, stop) in zip(live, spans, strict=True)
        if stop > first
    }


def _impulse(rows: NDArray[Any]) -> Vec3:
    return Vec3(*rows["impulse"].sum(axis=0).tolist())


def _beginning(pair: tuple[Body, Body], rows: NDArray[Any], world_time: WorldTime) -> Event:
    """Its point is the centre of pressure, and its normal that of the point pressed hardest."""
    pressure = np.maximum((rows["impulse"] * rows["normal"]).sum(axis=1), 0)
    point = np.average(rows["point"], axis=0, weights=pressure if pressure.any() else None)
    normal = Vec3(*rows["normal"][pressure.argmax()].tolist()) + ZERO
    time = world_time(float(rows["time"].min()))
    return Event("contact_begin", time, pair, Vec3(*point.tolist()), normal, _impulse(rows))
