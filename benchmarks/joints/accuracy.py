"""The error of each engine on each experiment with joints."""

from functools import partial

from benchmarks.accuracy import print_cases
from benchmarks.joints import peers
from benchmarks.joints.assembly import Setup
from benchmarks.joints.cases import CASES
from benchmarks.joints.engines import Ours


def main() -> None:
    print_cases(CASES, lambda solver: Setup(partial(Ours, solver=solver)), Setup, peers.installed())


if __name__ == "__main__":
    main()
