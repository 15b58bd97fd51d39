"""Where the scene is seen from."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from figures._viewer.joints.drawing import JointDrawing
from figures._viewer.look import LOOK
from figures._viewer.meshes import Array
from physics import Body, Recording
from physics._support import checks

_MIN_BODIES_FOR_OUTLIERS = 12  # with this many bodies or more, a few may leave the picture
_OUTLIER_FRACTION = 0.06  # the fraction that may leave on each side


@dataclass(frozen=True, kw_only=True)
class Camera:
    """Looks at `target` from `distance` metres; either is fitted to the run if left out.

    At an `azimuth` and `elevation` of zero it looks along -z, with x to the right. Azimuth carries
    it round towards +x and elevation lifts it. Both are in radians.

    The target moves if the camera is to `follow` a body (or its name or index), or is to
    `keep_in_view` the bodies that can move.
    """

    target: Sequence[float] | None = None
    distance: float | None = None
    azimuth: float = 0.45
    elevation: float = 0.35
    follow: Body | str | int | None = None
    keep_in_view: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.follow, Body | str | int | None) or isinstance(self.follow, bool):
            raise TypeError(f"follow must be a body, its name or its index, not {self.follow!r}")
        if checks.switch("keep_in_view", self.keep_in_view) and self.follow is not None:
            raise ValueError("follow and keep_in_view both move the camera; give only one")
        if self.target is not None:
            target = np.array(self.target, dtype=float)
            if target.shape != (3,) or not np.isfinite(target).all():
                raise ValueError(f"target must be three finite numbers, not {self.target!r}")
            object.__setattr__(self, "target", tuple(target.tolist()))
        if self.distance is not None and not 0 < self.distance < math.inf:
            raise ValueError(f"distance must be positive and finite, not {self.distance}")
        if not math.isfinite(self.azimuth):
            raise ValueError(f"azimuth must be finite, not {self.azimuth}")
        if not abs(self.elevation) <= math.pi / 2:
            raise ValueError(f"elevation must be from -π/2 to π/2 radians, not {self.elevation}")


@dataclass(frozen=True)
class Viewpoint:
    """A camera whose target and distance are both known."""

    target: Array
    distance: float
    azimuth: float
    elevation: float

    @property
    def axes(self) -> Array:
        return axes_at(self.azimuth, self.elevation)

    @property
    def eye(self) -> Array:
        return np.asarray(self.target + self.distance * self.axes[2])

    def project(self, points: Array, width: int, height: int) -> Array:
        """Homogeneous pixel coordinates (x·depth, y·depth, depth), from the top left corner."""
        right, up, back = np.moveaxis((points - self.eye) @ self.axes.T, -1, 0)
        focal, depth = focal_length(height), -back
        x, y = width / 2 * depth + focal * right, height / 2 * depth - focal * up
        return np.stack([x, y, depth], axis=-1)


def focal_length(height: int) -> float:
    """In pixels, for a picture `height` pixels high."""
    return height / 2 / math.tan(LOOK.field_of_view / 2)


def axes_at(azimuth: float, elevation: float) -> Array:
    """The camera's right, up and backward directions, as rows."""
    right = np.array([math.cos(azimuth), 0, -math.sin(azimuth)])
    level = np.array([math.sin(azimuth), 0, math.cos(azimuth)])
    back = level * math.cos(elevation) + np.array([0, math.sin(elevation), 0])
    return np.array([right, np.cross(back, right), back])


def fitted(
    camera: Camera, runs: Sequence[tuple[Recording, JointDrawing]], aspect: float
) -> Viewpoint:
    """Choose the values that `camera` omits, so that the bodies and joints just fit the picture."""
    angles = float(camera.azimuth), float(camera.elevation)
    if camera.target and camera.distance:
        return Viewpoint(np.array(camera.target), float(camera.distance), *angles)
    bounds = [_bounds_of_bodies(run) for run, _ in runs]
    bounds += [joints.bounds(frame) for run, joints in runs for frame in _joint_frames(run)]
    points = box_corners(np.concatenate(bounds)).reshape(-1, 3)
    axes = axes_at(*angles)
    target = np.array(camera.target or _middle(points @ axes.T, _slopes(aspect)) @ axes)
    distance = camera.distance or distance_to_fit(points - target, axes, aspect)
    return Viewpoint(target, float(distance), *angles)


def distance_to_fit(offsets: Array, axes: Array, aspect: float) -> float:
    """The least distance from which the points at these offsets from the target are all seen."""
    seen = offsets @ axes.T
    return float((seen[:, 2:] + np.abs(seen[:, :2]) / _slopes(aspect)).max())


def _slopes(aspect: float) -> Array:
    """Of the right and the top side of the view, inside its margin."""
    slope = math.tan(LOOK.field_of_view / 2) / LOOK.margin
    return np.array([aspect * slope, slope])


def _middle(seen: Array, slopes: Array) -> Array:
    """The point midway between the sides of the narrowest view that holds all of `seen`."""
    back = (seen[:, 2].min() + seen[:, 2].max()) / 2
    widening = (seen[:, 2:] - back) * slopes  # a nearer point needs more room
    low, high = (seen[:, :2] - widening).min(axis=0), (seen[:, :2] + widening).max(axis=0)
    return np.append((low + high) / 2, back)


def _sampled_frames(run: Recording, count: int) -> Array:
    return np.linspace(0, len(run.times) - 1, count).round().astype(int)


def _joint_frames(run: Recording) -> list[int]:
    """Some frames throughout the run, and the first of each joint, however soon it breaks."""
    if not run.joints:
        return []
    return sorted({*_sampled_frames(run, 20).tolist(), *run.joints.active.argmax(axis=0).tolist()})


def _bounds_of_bodies(run: Recording) -> Array:
    """Bounding boxes throughout the run, without the outliers."""
    frames = _sampled_frames(run, 60)
    # A body that is not active counts as being where it first appears.
    shown = np.where(run.active[frames], frames[:, None], run.active.argmax(axis=0))
    bounds = run.bounds[shown, np.arange(len(run.shapes))]
    bounds = bounds[:, np.array(run.enabled, bool) & np.isfinite(bounds).all(axis=(0, 2, 3))]
    if bounds.size == 0:
        bounds = np.array([[[(-1.0, -1, -1), (1, 1, 1)]]])
    elif bounds.shape[1] >= _MIN_BODIES_FOR_OUTLIERS:
        lower = np.quantile(bounds[:, :, 0].min(axis=0), _OUTLIER_FRACTION, axis=0)
        upper = np.quantile(bounds[:, :, 1].max(axis=0), 1 - _OUTLIER_FRACTION, axis=0)
        bounds = np.concatenate([bounds[:1], np.clip(bounds, lower, upper)])
    return bounds.reshape(-1, 2, 3)


def box_corners(bounds: Array) -> Array:
    """From (..., 2, 3) lower and upper bounds to (..., 8, 3) corners, counting in binary."""
    sides = np.array(list(itertools.product((0, 1), repeat=3)))
    return np.asarray(bounds[..., sides, [0, 1, 2]])
