"""An experiment that is given `seconds`, and so opens each run before it is finished."""

import json
import math
import struct
from dataclasses import fields, is_dataclass

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import figures
from figures._progressive_recording import ProgressiveRecording
from physics import Box, Plane, Quat, Sphere, World


def drop(height=1.0, time_step=1 / 50, kind=World):
    world = kind(time_step=time_step)
    world.add(Plane(), kind="static")
    tilt = Quat.from_axis_angle((1, 2, 3), 0.7)
    world.add(Box(size=(1, 0.5, 1)), position=(0, height, 0), orientation=tilt)
    world.add(Sphere(radius=0.3), position=(-1.5, 0.3, 0), velocity=(2, 0, 0))
    return world


def plain(value):
    """Every field, however deep, so that one added to `Recording` is compared too."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return [plain(each) for each in value]
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else value


def header(block):
    (length,) = struct.unpack_from("<I", block)
    return json.loads(block[4 : 4 + length])


class Experiment:
    """A panel, with the blocks that its player is sent after the first and the runs it plots."""

    def __init__(self, simulate=drop, seconds=3):
        self.sent, self.plotted = [], []
        self.panel = figures.experiment(
            simulate,
            figures.Slider("height", 1, 5),
            seconds=seconds,
            plot=lambda ax, *runs: self.plotted.append(runs),
            alt="A drop.",
        )
        self.player = self.panel._views[0]
        self.player.observe(lambda change: self.sent.append(change.new), "scene")

    def move(self, height):
        self.panel._inputs["height"].value = height


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    rates=st.lists(st.integers(10, 120), min_size=1, max_size=2),
    first=st.floats(0, 1.5),
    seconds=st.floats(0, 1.5),
    earlier=st.sampled_from([0, 0.3]),
)
@example(rates=[10, 49], first=0.7, seconds=1.0, earlier=0.3)
@example(rates=[60], first=0.0, seconds=1.0, earlier=0)
def test_a_progressive_recording_equals_one_recording_bit_for_bit(rates, first, seconds, earlier):
    worlds = [drop(time_step=1 / rate) for rate in rates]
    for world in worlds:
        world.record(earlier)
    wholes = [world.copy().record(seconds) for world in worlds]
    recording = ProgressiveRecording(worlds, first, seconds)
    for planned, whole in zip(recording.planned_times, wholes, strict=True):
        np.testing.assert_allclose(planned, whole.times - whole.times[0], atol=1e-12)
    assert plain(tuple(recording.finish())) == plain(tuple(wholes))


@pytest.mark.parametrize(("paused_at", "opens_with"), [(None, 1.0), (0.0, 0.0), (2.2, 2.2)])
def test_the_readers_moment_is_sent_first_and_then_the_whole_run(paused_at, opens_with):
    experiment = Experiment()
    assert "simulatedTo" not in header(experiment.player.scene)
    experiment.player.paused_at = paused_at
    experiment.move(2)
    start, whole = experiment.sent
    assert header(start)["simulatedTo"] == pytest.approx(opens_with)
    assert experiment.player.runs == 2

    recorded = figures.experiment(lambda: drop(2).record(3), alt="A drop.")._views[0]
    assert whole == recorded.scene
    assert experiment.player.whole_scene() == recorded.whole_scene()
    assert plain(experiment.plotted[-1]) == plain((drop(2).record(3),))


def test_a_run_that_is_needed_to_its_end_is_sent_once():
    experiment = Experiment()
    experiment.player.paused_at = 3
    experiment.move(2)
    (whole,) = experiment.sent
    assert "simulatedTo" not in header(whole)


def test_a_pair_opens_as_far_as_both_have_come():
    experiment = Experiment(lambda height: [drop(height, 1 / 10), drop(height, 1 / 50)])
    experiment.player.paused_at = 0.42
    experiment.move(2)
    assert header(experiment.sent[0])["simulatedTo"] == pytest.approx(0.42)
    assert [len(run.times) for run in experiment.plotted[-1]] == [31, 151]


def test_a_blow_up_in_the_second_part_is_a_message_and_the_experiment_lives_on():
    class Doomed(World):
        def record(self, seconds):
            if self.time > 0:
                raise ValueError("it blew up")
            return super().record(seconds)

    def simulate(height):
        return drop(height, kind=Doomed if height == 2 else World)

    experiment = Experiment(simulate)
    experiment.move(2)
    assert len(experiment.sent) == 1
    assert "it blew up" in experiment.panel._message.value
    experiment.move(3)
    assert experiment.panel._message.layout.display == "none"
    assert "simulatedTo" not in header(experiment.player.scene)


@pytest.mark.parametrize("seconds", [-1, math.inf, math.nan, "5", True])
def test_bad_seconds_are_refused_before_anything_is_simulated(seconds):
    with pytest.raises((TypeError, ValueError), match="seconds must"):
        Experiment(lambda height: pytest.fail("It was called."), seconds)


def test_a_recording_with_seconds_or_a_world_without_names_the_cure():
    with pytest.raises(TypeError, match="leave out seconds"):
        Experiment(lambda height: drop(height).record(1))
    with pytest.raises(TypeError, match=r"world\.record"):
        Experiment(seconds=None)


def test_one_world_cannot_be_both_of_a_pair():
    experiment = Experiment(lambda height: [drop(height)] * 2)
    assert "world.copy()" in experiment.panel._message.value
