"""Light, colours and sizes. The browser receives these too, so a still matches the player."""

from dataclasses import dataclass

from figures import colours

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Look:
    sky: Triple = (0.965, 0.973, 0.984)
    towards_sun: Triple = (-0.36, 0.8, 0.48)  # a unit vector
    ambient: float = 0.62
    skylight: float = 0.10  # more on faces that look up, less on those that look down
    headlight: float = 0.14  # from the camera, so that faces out of the sun still differ
    sunlight: float = 0.34
    gloss: float = 0.16
    crease: float = 0.38  # how much darker a sharp edge is drawn
    grid: float = 0.11  # the same for a plane's grid lines
    sunk_opacity: float = 0.22  # of the part of a body that has sunk into a plane
    shadow_opacity: float = 0.5  # a body that is less opaque casts no shadow
    field_of_view: float = 0.52  # radians, from top to bottom
    margin: float = 1.08  # a fitted picture is this many times as large as what it shows

    # These are multiples of the camera's distance, so that scenes of any size look alike.
    fade: tuple[float, float] = (0.45, 1.25)  # a plane fades into the sky between these radii
    shadow_extent: float = 0.8
    normal_length: float = 0.025

    velocity_time: float = 0.15  # seconds; a velocity's arrow shows this much travel
    contact_colour: str = colours.RED
    normal_colour: str = colours.INK
    velocity_colour: str = "#5B2C9E"
    bounds_colour: str = colours.INK
    joint_limit_colour: str = "#B0186B"
    joint_pointer_colour: str = colours.INK


LOOK = Look()

PLANE_COLOUR = "#DADFE5"
STATIC_COLOUR = "#AEB6C0"
JOINT_COLOUR = "#727C89"
MOUNT_COLOUR = STATIC_COLOUR
ROPE_COLOUR = "#9C7440"
