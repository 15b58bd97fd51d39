"""What a world asks of its solver."""

import dataclasses
from abc import ABC, abstractmethod

from physics._engine.state.state import ForceField, State
from physics._support import checks


@dataclasses.dataclass(frozen=True, kw_only=True)
class Solver(ABC):
    """The type of ``Simple`` and ``Accurate``. A solver holds settings only, and can be shared."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            if field.type is bool:
                self._set(field.name, checks.switch(field.name, getattr(self, field.name)))

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _take_step(self, state: State, field: ForceField | None) -> None:
        """What a world calls."""
        self._step(state, field)

    @abstractmethod
    def _step(self, state: State, field: ForceField | None) -> None:
        """Advance the state by one time step."""
