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
from figures._viewer.tracking import (
    action_bounds,
    close_view,
    followed_index,
    movable_bodies,
    tracked,
)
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
    followed: int | None = None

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
    home: Viewpoint  # where the camera is unless it tracks something
    keep_in_view: bool
    overlays: tuple[str, ...]
    time: float  # the moment that a still shows, and at which the player comes to rest

    @property
    def viewpoint(self) -> Viewpoint:
        """At `time`."""
        points: list[Array] = []
        for pane in self.panes:
            frame = pane.frame_at(self.time)
            if pane.followed is not None:
                points.append(pane.run.positions[frame, pane.followed])
            elif self.keep_in_view:
                points.extend(action_bounds(pane.run, self.home)[frame])
        if not points:
            return self.home
        return tracked(self.home, np.array([np.min(points, 0), np.max(points, 0)]), self.aspect)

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

    camera = options.camera or Camera()
    panes = [
        Pane(
            run, str(label), groups_of(run, colours), JointDrawing(run), followed_index(camera, run)
        )
        for run, label in zip(runs, labels, strict=True)
    ]
    aspect = _ASPECTS[len(runs)]
    end = max(pane.times[-1] for pane in panes)
    return Scene(
        panes=panes,
        aspect=aspect,
        home=_home(camera, panes, aspect),
        keep_in_view=camera.keep_in_view,
        overlays=tuple(options.overlays),
        time=float(end if options.time is None else np.clip(options.time, 0, end)),
    )


def _home(camera: Camera, panes: list[Pane], aspect: float) -> Viewpoint:
    run, followed = panes[0].run, panes[0].followed
    bodies = [body for body in movable_bodies(run) if camera.keep_in_view or body == followed]
    if bodies and not (camera.target and camera.distance):
        return close_view(camera, run, bodies, aspect)
    return fitted(camera, [(pane.run, pane.joints) for pane in panes], aspect)


def groups_of(run: Recording, chosen: Colours) -> list[Group]:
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
