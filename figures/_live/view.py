"""A world that runs in the kernel in real time, under the reader's hand."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from PIL import Image

from figures._controls import Control
from figures._live.cells import cells
from figures._live.preview import energy_figure, marked_figure
from figures._live.program import Program
from figures._live.session import Session
from figures._live.simulation import Simulation
from figures._live.widget import LiveWidget
from figures._output import checked_alt, picture_of, png, stacked
from figures._panel import Panel, check_controls
from figures._viewer.camera import Camera
from figures._viewer.packing import packed
from figures._viewer.palette import Colours
from figures._viewer.scene import Options
from physics import Recording, World
from physics._support import checks

_PREVIEW_SECONDS = 5.0
_ARROWS = {"ArrowLeft": "←", "ArrowUp": "↑", "ArrowDown": "↓", "ArrowRight": "→"}
_NAMED_KEYS = (*_ARROWS, "Space", "Enter")


def live(
    world: World | Callable[..., World],
    *controls: Control,
    alt: str,
    caption: str | None = None,
    each_step: Callable[..., object] | None = None,
    keys: Mapping[str, str] | Iterable[str] | None = None,
    marks: Callable[..., object] | None = None,
    energy: bool = False,
    overlays: Sequence[str] = (),
    camera: Camera | None = None,
    colours: Colours | None = None,
    time: float | None = None,
) -> "LiveView":
    """Run a world, or the one that a function returns, and let the reader drag its bodies.

    Controls named restitution, friction, time_step, gravity and solver act on the running world.
    Each function also receives the controls that it has arguments for.

    `each_step(world)` is called before every step. If it has the argument `keys`, that is the set
    of those `keys` which are held; by default they are the arrows. `marks(world)` returns the
    `Line`s and `Label`s to draw. `energy` adds a plot. The other options are as for `play`.
    """
    check_controls(controls)
    options = Options(overlays=overlays, camera=camera, colours=colours, time=time)
    program = Program(world, each_step, marks, [control.name for control in controls])
    widget = LiveWidget(
        Session(program, options, energy=checks.switch("energy", energy)),
        alt=checked_alt(alt),
        key_labels=_key_labels(keys, program),
    )
    return LiveView(controls, widget, time=max(time or 0, 0), caption=caption)


def _key_labels(
    keys: Mapping[str, str] | Iterable[str] | None, program: Program
) -> list[list[str]]:
    """Each key, and the text of its button."""
    if keys is None:
        keys = list(_ARROWS) if program.reads_keys else []
    elif not program.reads_keys:
        raise ValueError("keys needs a function that reads them: each_step=lambda world, keys: ...")
    if isinstance(keys, str) or not isinstance(keys, Iterable):
        raise TypeError(f"keys must be a list such as ['w', 's'], or a dict, not {keys!r}")
    meanings = keys if isinstance(keys, Mapping) else dict.fromkeys(keys, "")
    for key in meanings:
        is_character = isinstance(key, str) and len(key) == 1 and key == key.lower().strip()
        if not is_character and key not in _NAMED_KEYS:
            raise ValueError(
                f"each of keys must be a small letter, a digit or one of {_NAMED_KEYS}, not {key!r}"
            )
    return [[key, f"{_ARROWS.get(key, key)} {text}".strip()] for key, text in meanings.items()]


class LiveView(Panel):
    """What `live` returns. It displays itself as a cell's last expression."""

    def __init__(
        self, controls: Sequence[Control], widget: LiveWidget, *, time: float, caption: str | None
    ) -> None:
        self._widget, self._session, self._time = widget, widget.session, time
        super().__init__(
            controls,
            [widget],
            update=widget.set_values,
            still=self._picture,
            alt=widget.alt,
            caption=caption,
        )
        cells().add(self)

    @property
    def world(self) -> World:
        """The running world. It stands still while a cell runs."""
        return self._simulation.world

    def recording(self) -> Recording:
        """The last seconds, up to the present."""
        return self._simulation.history.recording()

    @property
    def _simulation(self) -> Simulation:
        if self._session.simulation is None:
            raise ValueError("this view has no world, since it was closed or could not make one")
        return self._session.simulation

    def _picture(self) -> Image.Image:
        has_energy = self._session.has_energy
        scene = self._session.preview(max(self._time, _PREVIEW_SECONDS if has_energy else 0))
        marks = [] if self._time else self._simulation.marks()
        figures = [marked_figure(scene, marks)]
        if has_energy:
            figures.append(energy_figure(scene.panes[0].run))
        return stacked([picture_of(figure) for figure in figures])

    def _recorded(self) -> tuple[bytes, bytes]:
        """A packed scene and a PNG, either of which may be empty, for a page with no kernel."""
        if not self._session.program.is_only_a_world:  # Without its program, a run would mislead.
            return b"", png(self._picture())
        scene = self._session.preview(_PREVIEW_SECONDS)
        if not self._session.has_energy:
            return packed(scene), b""
        return packed(scene), png(picture_of(energy_figure(scene.panes[0].run)))

    def close(self) -> None:
        """End the view, and free its memory. The world stays as it is."""
        cells().remove(self)
        self._session.close()
        self._widget.first_frame = b""
        widgets: list[Any] = [self._box, *self._box.children, *self._inputs.values()]
        for widget in widgets:
            widget.close()

    def _after_cell(self) -> None:
        if self._widget.has_missed_values:
            self._refresh()
        else:
            self._widget.changes += 1  # The cell may have changed the world.
