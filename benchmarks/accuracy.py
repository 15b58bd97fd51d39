"""The error of each engine on each experiment with an exact answer."""

import math
from collections.abc import Callable
from functools import partial

from benchmarks import motion, peers
from benchmarks.cases import CASES, Case
from benchmarks.report import print_table
from benchmarks.runs import UnsupportedError, our_runner, peer_runner
from benchmarks.scene import Ours
from physics import SimulationError, solvers

SOLVERS = {"Accurate": solvers.Accurate(), "Simple": solvers.Simple()}


def with_units(values: tuple[float, ...], case: Case) -> str:
    return "; ".join(
        f"{float(f'{100 * value:.2g}'):g}%" if unit == "%" else f"{value:.2g} {unit}".strip()
        for value, (_, unit) in zip(values, case.limits, strict=True)
    )


def cell(case: Case, engines: dict[str, Callable]) -> str:
    """The errors with the best of some settings, and its name. In bold if any is over its limit."""
    best, least = "**blows up**", math.inf
    for name, engine in engines.items():
        try:
            errors = case.errors(engine, 1)
        except SimulationError:
            continue
        except UnsupportedError:
            return "–"
        if (excess := case.excess(errors)) < least:
            text = with_units(errors, case)
            best, least = (text if excess <= 1 else f"**{text}**") + (name and f" ({name})"), excess
        if least == 0:  # No setting can do better, and the later ones are slower.
            break
    return best


def print_cases(
    cases: dict[str, Case], ours: Callable, theirs: Callable, others: list[type]
) -> None:
    """The two functions make an engine for these cases, from a solver and from a peer."""
    columns = {name: {"": ours(solver)} for name, solver in SOLVERS.items()}
    for peer in others:
        settings = peer.settings.items()
        columns[peer.__name__] = {name: theirs(partial(peer, **each)) for name, each in settings}
    rows = (
        [
            case.title,
            with_units(tuple(limit for limit, _ in case.limits), case),
            *(cell(case, engines) for engines in columns.values()),
        ]
        for case in cases.values()
    )
    print_table(["Experiment", "Limit", *columns], rows)


def main() -> None:
    print_cases(
        CASES, lambda solver: partial(Ours, solver=solver), lambda peer: peer, peers.installed()
    )
    print_cases(motion.CASES, our_runner, peer_runner, peers.installed())


if __name__ == "__main__":
    main()
