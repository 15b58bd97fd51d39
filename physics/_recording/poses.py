"""The arrays of a recording, from poses that another engine has computed."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from physics.geometry.bounding.aabb import aabb_of
from physics.geometry.shapes.basic import Plane, Shape, place
from physics.maths.pose import Pose
from physics.maths.quaternion import Quat

Floats: TypeAlias = NDArray[np.float64]


def as_array(name: str, value: Any, shape: tuple[int, ...] | None, meaning: str) -> Floats:
    """A copy. With no ``shape``, it must be a list of at least one number."""
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be an array of numbers: {meaning}") from None
    if array.shape != (shape or (max(array.size, 1),)):
        wanted = f"the shape {shape}" if shape else "one dimension"
        raise ValueError(f"{name} must have {wanted} ({meaning}), but its shape is {array.shape}")
    if not np.isfinite(array).all():
        frame = np.argwhere(~np.isfinite(array))[0, 0]
        raise ValueError(f"{name} must be finite, but frame {frame} has NaN or infinity")
    return array


def as_times(value: Any) -> Floats:
    times = as_array("times", value, None, "a time in seconds for each frame")
    if (np.diff(times) <= 0).any():
        frame = (np.diff(times) <= 0).argmax() + 1
        raise ValueError(f"times must rise, but frame {frame} is not later than the one before")
    return times


def as_orientations(value: Any, frames: int, bodies: int) -> Floats:
    array = as_array("orientations", value, (frames, bodies, 4), "frames × bodies × (w, x, y, z)")
    if not array.any(axis=2).all():
        raise ValueError("orientations has a zero quaternion; for no rotation use (1, 0, 0, 0)")
    array /= np.abs(array).max(axis=2, keepdims=True)  # So that the squares cannot overflow
    array /= np.linalg.norm(array, axis=2, keepdims=True)
    return array


def rates_of(times: Floats, changes: Floats) -> Floats:
    """From the change in each interval. A frame gets the rate of the interval that ends at it."""
    if len(times) == 1:
        return np.zeros((1, *changes.shape[1:]))
    rates = changes / np.diff(times)[:, None, None]
    return np.concatenate([rates[:1], rates])


def _columns(orientations: Floats) -> Any:
    """A quaternion whose four parts are arrays."""
    return Quat(*np.moveaxis(orientations, -1, 0))


def rotations_between(orientations: Floats) -> Floats:
    """The rotation vector from each frame to the next, by the shorter way."""
    w, *parts = _columns(orientations[1:]) * _columns(orientations[:-1]).conjugate()
    vector = np.stack(parts, axis=-1) * np.where(w < 0, -1.0, 1.0)[..., None]
    half_angle = np.arctan2(np.linalg.norm(vector, axis=-1), np.abs(w))
    return np.asarray(2 * vector / np.sinc(half_angle / np.pi)[..., None])


def bounds_of(shapes: Sequence[Shape], positions: Floats, orientations: Floats) -> Floats:
    """Tight for boxes, spheres and capsules. Any other shape's is that of its own bounding box."""
    bounds = np.empty((*positions.shape[:2], 2, 3))
    for body, shape in enumerate(shapes):
        if isinstance(shape, Plane):
            poses = map(Pose, positions[:, body], orientations[:, body])
            bounds[:, body] = [aabb_of(place(shape, pose)) for pose in poses]
            continue
        primitive = shape._primitive()
        rotations = np.moveaxis(np.array(_columns(orientations[:, body]).to_matrix()), -1, 0)
        centres = positions[:, body] + rotations @ np.array(primitive.position)
        extents = np.abs(rotations) @ np.array(primitive.half_size) + primitive.radius
        bounds[:, body] = np.stack([centres - extents, centres + extents], axis=1)
    return bounds
