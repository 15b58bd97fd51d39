"""What a suite of vectors consists of."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from random import Random
from typing import Any, Literal, NamedTuple

import physics

RANDOM_CASES = 8

Inputs = dict[str, Any]
Rule = Literal["value", "up_to_sign", "any_order"]


class Case(NamedTuple):
    label: str
    inputs: Inputs
    ambiguous: Sequence[str] = ()
    """Fields that have more than one right answer in this case, and so are left out."""


Cases = Callable[[Random], Iterable[Case]]


@dataclass(frozen=True)
class Suite:
    """The vectors of what `name` stands for in `physics`. Inputs are passed to it in order."""

    name: str
    summary: str
    cases: Cases
    run: Callable[..., Any] | None = None
    """Stands in for the named function. It gives a dictionary of fields, or else the `result`."""
    result_names: Sequence[str] = ()
    """Names for the parts of a result that is a tuple."""
    rules: Mapping[str, Rule] = field(default_factory=dict)
    tolerance: float = 1e-12
    field_tolerances: Mapping[str, float] = field(default_factory=dict)

    def expected(self, case: Case) -> dict[str, Any]:
        target, arguments = self.run or attrgetter(self.name)(physics), case.inputs.values()
        if isinstance(target, property):
            result = getattr(*arguments, self.name.rpartition(".")[2])  # type: ignore[call-overload]
        else:
            result = target(*arguments)
        if self.result_names:
            result = dict(zip(self.result_names, result, strict=True))
        fields = result if isinstance(result, dict) else {"result": result}
        return {name: value for name, value in fields.items() if name not in case.ambiguous}


def generated(
    edge_cases: Mapping[str, Inputs] | None = None, /, **generators: Callable[[Random], Any]
) -> Cases:
    """The labelled `edge_cases`, then random cases. Inputs that a case omits are random."""

    def cases(random: Random) -> Iterator[Case]:
        for label, fixed in [*(edge_cases or {}).items(), *[("random", {})] * RANDOM_CASES]:
            yield Case(label, {name: make(random) for name, make in generators.items()} | fixed)

    return cases


def joined(*parts: Cases | Case) -> Cases:
    return lambda random: (
        case for part in parts for case in ([part] if isinstance(part, Case) else part(random))
    )
