"""What a reader sees: the plot style, plots under sliders, the 3D viewer, and live worlds."""

from figures import colours
from figures._controls import Choice, Slider, Toggle
from figures._diagram.handles import AngleHandle, Handle, PoseHandle, RotationHandle
from figures._explore import explore
from figures._export import export
from figures._live.marks import Label, Line
from figures._live.session import kept
from figures._live.view import live
from figures._play import experiment, play, still
from figures._show import show
from figures._style import subplots, use_style
from figures._viewer.camera import Camera

__all__ = [
    "AngleHandle",
    "Camera",
    "Choice",
    "Handle",
    "Label",
    "Line",
    "PoseHandle",
    "RotationHandle",
    "Slider",
    "Toggle",
    "colours",
    "experiment",
    "explore",
    "export",
    "kept",
    "live",
    "play",
    "show",
    "still",
    "subplots",
    "use_style",
]
