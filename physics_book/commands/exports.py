"""The commands that write a file from the engine: `demo` and `vectors`."""

from argparse import Namespace

from physics_book.commands.arguments import (
    Commands,
    add_command,
    add_output,
    fail,
    integer,
    number,
    write_output,
)


def add_commands(commands: Commands) -> None:
    demo = add_command(
        commands,
        "demo",
        _demo,
        "run the collision demo without a browser and write a picture of it",
    )
    add_output(demo, None, ".png", ".gif")
    demo.add_argument(
        "--restitution", type=number, default=0.3, metavar="E", help="from 0 to 1 (default: 0.3)"
    )
    demo.add_argument(
        "--time-step", type=number, default=1 / 60, metavar="SECONDS", help="default: 1/60"
    )

    vectors = add_command(
        commands,
        "vectors",
        _vectors,
        "write test vectors for a port of the engine to another language",
    )
    add_output(vectors, "vectors.json", ".json")
    vectors.add_argument("--seed", type=integer(0), default=0, metavar="N", help="default: 0")


def _demo(options: Namespace) -> int:
    from physics import SimulationError
    from physics_book.demo import write_demo

    try:
        write_demo(options.out, restitution=options.restitution, time_step=options.time_step)
    except (ValueError, SimulationError) as error:
        return fail(error)
    print(f"Wrote {options.out}")
    return 0


def _vectors(options: Namespace) -> int:
    from physics_book.vectors.document import as_json

    return write_output(options, as_json(options.seed).encode())
