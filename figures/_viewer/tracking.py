"""A camera that moves with a body or with the action. js/tracking.js moves it in the same way."""

from dataclasses import replace

import numpy as np

from figures._viewer.camera import Camera, Viewpoint, box_corners, distance_to_fit
from figures._viewer.meshes import Array
from physics import Body, Recording

_SURROUNDINGS = 1.5  # in sizes of the largest tracked body, on each side of those bodies


def followed_index(camera: Camera, run: Recording) -> int | None:
    body = camera.follow
    if body is None:
        return None
    key = body.__index__() if isinstance(body, Body) else body
    if key not in run.names and key not in range(len(run.names)):
        raise ValueError(
            f"follow must be a body of the run, its name or its index, not {body!r}; "
            "run.names lists the bodies"
        )
    return run.names.index(key) if isinstance(key, str) else key


def movable_bodies(run: Recording) -> list[int]:
    is_finite = np.isfinite(run.bounds[0]).all(axis=(1, 2))
    return np.flatnonzero(np.isin(run.kinds, ("dynamic", "kinematic")) & is_finite).tolist()


def action_bounds(run: Recording, view: Viewpoint) -> Array:
    """(frames, 2, 3): a box round the bodies that can move, or else the view's target.

    It leaves out a body that is far from the most central one, or all others would become dots.
    """
    bodies = movable_bodies(run)
    if not bodies:
        return np.tile(view.target, (len(run.times), 2, 1))
    positions, active = run.positions[:, bodies], run.active[:, bodies]
    in_order = np.sort(np.where(active[..., None], positions, np.inf), axis=1)
    frames = np.arange(len(positions))
    medians = in_order[frames, np.maximum(active.sum(axis=1) - 1, 0) // 2]
    with np.errstate(over="ignore", invalid="ignore"):  # A run may have blown up.
        from_median = np.linalg.norm(positions - medians[:, None], axis=2)
        central = positions[frames, np.where(active, from_median, np.inf).argmin(axis=1)]
        near = active & (np.linalg.norm(positions - central[:, None], axis=2) < view.distance)
    bounds = run.bounds[:, bodies]
    lower = bounds[:, :, 0].min(axis=1, where=near[..., None], initial=np.inf)
    upper = bounds[:, :, 1].max(axis=1, where=near[..., None], initial=-np.inf)
    return np.where(near.any(axis=1)[:, None, None], np.stack([lower, upper], axis=1), view.target)


def close_view(camera: Camera, run: Recording, bodies: list[int], aspect: float) -> Viewpoint:
    """Where a camera that tracks these bodies starts. It comes no closer than this."""
    bounds = run.bounds[run.active[:, bodies].argmax(axis=0), bodies]
    margin = _SURROUNDINGS * np.ptp(bounds, axis=1).max()
    box = np.array([bounds[:, 0].min(axis=0) - margin, bounds[:, 1].max(axis=0) + margin])
    view = tracked(Viewpoint(np.zeros(3), 0.0, camera.azimuth, camera.elevation), box, aspect)
    return replace(view, distance=camera.distance or view.distance)


def tracked(view: Viewpoint, box: Array, aspect: float) -> Viewpoint:
    """Look at the middle of the box, from further away if it would not fit."""
    target = box.mean(axis=0)
    needed = distance_to_fit(box_corners(box) - target, view.axes, aspect)
    return replace(view, target=target, distance=max(view.distance, needed))
