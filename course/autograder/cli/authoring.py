"""`init`, `build` and `verify`."""

import os
from argparse import Namespace
from pathlib import Path

from autograder.cli.commands import Commands, chosen


def add(commands: Commands) -> None:
    init = commands.add("init", _init, "lay out a course of your own")
    init.add_argument("folder", type=Path, metavar="DIR")
    commands.add("build", _build, "generate the releases and their zips", "optional")
    verify = commands.add("verify", _verify, "prove the tests against known answers", "optional")
    verify.add_argument("--seeds", type=int, default=3, help="how many seeds to try (default: 3)")
    verify.add_argument("--mutants", action="store_true", help="also mutate the model solutions")


def _init(arguments: Namespace) -> None:
    from autograder.author.starter import init

    init(arguments.folder)
    print(f"Laid out a course in {arguments.folder}. In that folder, run `linreg-course build`.")


def _build(arguments: Namespace) -> None:
    from autograder.author.build import build

    for archive in build(*chosen(arguments)):
        print(f"Built {os.path.relpath(archive.with_suffix(''))} and {archive.name}")


def _verify(arguments: Namespace) -> int:
    from autograder.author.verify import verify

    course, assignments = chosen(arguments)
    faults = 0
    for assignment in assignments:
        proof = verify(course, assignment, max(arguments.seeds, 1), arguments.mutants)
        print(proof, flush=True)
        faults += len(proof.faults)
    return 1 if faults else 0
