"""Recordings made ready to draw: checked, coloured, grouped by mesh and given a camera."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.colors import to_rgba

from figures._viewer.camera import Camera, Viewpoint, fitted
from figures._viewer.joints.drawing import JointDrawing
from figures._viewer.look import PLANE_COLOUR, STATIC_COLOUR
from figures._viewer.meshes import Array, Instances, Mesh, mesh_of
from figures._viewer.palette import Colours, checked_colours
from figures._viewer.wireframes import wireframe_of
from figures.colours import CYCLE
from physics import Recording

OVERLAYS = ("contacts", "normals", "velocities", "bounds", "joints")
_ASPECTS = {1: 16 / 9, 2: 1.0}  # of each run's pane, by the number of runs


@dataclass(frozen=True, kw_only=True)
class Options:
    """What `play`, `still` and `experiment` take besides the runs."""

    labels: Sequence[str] = ()
    overlays: Sequence[str] = ()
    camera: Camera | None = None
    colours: Colours | None = None
    time: float | None = None

    def __post_init__(self) -> None:
        if isinstance(self.overlays, str) or not set(self.overlays) <= set(OVERLAYS):
            raise ValueError(f"overlays must be a list from {OVERLAYS}, not {self.overlays!r}")
        if isinstance(self.labels, str):
            raise ValueError(f"labels must be a list with one for each run: [{self.labels!r}]")
        if not isinstance(self.camera, Camera | None):
            raise TypeError(f"camera must be a figures.Camera, not {self.camera!r}")
        if self.time is not None and not math.isfinite(self.time):
            raise ValueError(f"time must be a finite number of seconds, not {self.time}")
        object.__setattr__(self, "colours", checked_colours(self.colours))


@dataclass(frozen=True)
class Group:
    """The bodies that share a mesh."""

    mesh: Mesh
    bodies: Array  # (n,), indices into the recording
    scales: Array  # (n, 3)
    colours: Array  # (n, 3)
    opacities: Array  # (n,)


@dataclass(frozen=True)
class Pane:
    """One run's half of the picture, or all of it."""

    run: Recording
    label: str
    groups: list[Group]
    joints: JointDrawing

    @property
    def times(self) -> Array:
        """Seconds since the run began, so that two runs share one clock."""
        return np.asarray(self.run.times - self.run.times[0])

    def frame_at(self, time: float) -> int:
        """The last frame that is not after `time`, give or take rounding."""
        return max(0, int(np.searchsorted(self.times, time + 1e-9, side="right")) - 1)

    @property
    def finite_bodies(self) -> list[int]:
        """The bodies that are drawn in some frame, other than planes."""
        return [int(body) for g in self.groups if not g.mesh.infinite for body in g.bodies]

    def instances(self, frame: int) -> list[Instances]:
        """The active bodies, and the parts of the active joints."""
        run = self.run
        bodies = [
            Instances(
                group.mesh,
                run.positions[frame, group.bodies],
                run.orientations[frame, group.bodies],
                group.scales,
                group.colours,
                group.opacities,
            ).only(run.active[frame, group.bodies])
            for group in self.groups
        ]
        return bodies + self.joints.instances(frame)


@dataclass(frozen=True)
class Scene:
    panes: list[Pane]
    aspect: float
    viewpoint: Viewpoint
    overlays: tuple[str, ...]
    time: float  # the moment that a still shows

    @property
    def description(self) -> str:
        """Alt text, for when none is given."""
        first = self.panes[0]
        return f"A 3D view of {len(first.run.shapes)} bodies over {first.times[-1]:.3g} seconds."


def checked_run(run: Recording) -> Recording:
    if not isinstance(run, Recording):
        raise TypeError(
            f"run must be a Recording from world.record(seconds=...), not {type(run).__name__}"
        )
    return run


def scene_of(runs: Sequence[Recording], options: Options) -> Scene:
    if len(runs) not in _ASPECTS:
        raise ValueError(f"the viewer shows one run or two, not {len(runs)}")
    runs = [checked_run(run) for run in runs]
    labels = options.labels or [""] * len(runs)
    if len(labels) != len(runs):
        raise ValueError(f"labels must have one entry for each of {len(runs)} runs, not {labels}")
    colours = options.colours or {}
    for body in colours:
        if not any(body in run.names or body in range(len(run.names)) for run in runs):
            raise ValueError(
                f"colours must be keyed by a body of the run, its name or its index, not {body!r}; "
                "run.names lists the bodies"
            )

    panes = [
        Pane(run, str(label), _groups(run, colours), JointDrawing(run))
        for run, label in zip(runs, labels, strict=True)
    ]
    aspect = _ASPECTS[len(runs)]
    end = max(pane.times[-1] for pane in panes)
    return Scene(
        panes=panes,
        aspect=aspect,
        viewpoint=fitted(options.camera or Camera(), [(p.run, p.joints) for p in panes], aspect),
        overlays=tuple(options.overlays),
        time=float(end if options.time is None else np.clip(options.time, 0, end)),
    )


def _groups(run: Recording, chosen: Colours) -> list[Group]:
    members: dict[Mesh, list[tuple[int, Iterable[float], Iterable[float], float]]] = {}
    moving, enabled = 0, run.enabled
    for body, shape in enumerate(run.shapes):
        mesh, scale = mesh_of(shape)
        if run.kinds[body] == "trigger" and not mesh.infinite:
            mesh, scale = wireframe_of(mesh, scale), (1.0, 1.0, 1.0)
        if run.kinds[body] == "static":
            colour = PLANE_COLOUR if mesh.infinite else STATIC_COLOUR
        else:
            colour = CYCLE[moving % len(CYCLE)]
            moving += 1  # disabled bodies count too, so that disabling one recolours no other
        if enabled[body]:
            *rgb, opacity = to_rgba(chosen.get(body, chosen.get(run.names[body], colour)))
            members.setdefault(mesh, []).append((body, scale, rgb, opacity))
    return [Group(mesh, *map(np.array, zip(*rows, strict=True))) for mesh, rows in members.items()]
