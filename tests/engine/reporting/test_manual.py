"""The reference page's examples run, and a world that asks for nothing pays for nothing."""

import doctest
from pathlib import Path

import pytest

from physics import Plane, Sphere, World
from physics._engine.reporting import events
from physics.geometry.queries import advancement
from physics.traces.observer import observing


def test_the_examples_give_what_the_page_shows():
    page = Path(__file__).parents[3] / "docs" / "collision.md"
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 20
    assert outcome.failed == 0


@pytest.mark.parametrize("trigger", [False, True])
def test_only_a_world_with_events_runs_their_code(trigger):
    world, called = World(), set()
    world.add(Plane(), kind="static")
    world.add(Sphere(radius=0.5), position=(0, 0.6, 0), velocity=(0, -30, 0))
    if trigger:
        world.add(Sphere(radius=1), kind="trigger")
    kernels = events.list_touching_pairs, events.find_visitors, advancement.first_impact
    functions = {events.record_waypoints, *(kernel.interpreted for kernel in kernels)}
    with observing({each: lambda _, each=each: called.add(each) for each in functions}):
        world.step()
    assert called == (functions if trigger else set())
