"""Scenery and drawings for chapter 6."""

from figures.chapters.bounding_volumes.diagrams import (
    alarm_bars,
    alarm_curves,
    alarm_regions,
    intervals,
    swelling,
    turned_box,
)
from figures.chapters.bounding_volumes.volumes import (
    aeroplane_mesh,
    descent_step,
    flock,
    gallery,
    levels,
    turning,
)

__all__ = [
    "aeroplane_mesh",
    "alarm_bars",
    "alarm_curves",
    "alarm_regions",
    "descent_step",
    "flock",
    "gallery",
    "intervals",
    "levels",
    "swelling",
    "turned_box",
    "turning",
]
