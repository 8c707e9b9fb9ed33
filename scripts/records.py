#!/usr/bin/env python3
"""Recomputes the CSV files in data/ from nothing, one job at a time, or adds a hunt's database to them.

Each job's tables are verified, read and then deleted. Its rows must agree with those that the files already have, and
are added to them. A stopped run resumes. Predictions, times and checks go to log.jsonl in the work directory.
The jobs take over ten hours on two cores. The largest needs 60 GB of disk, and the hungriest 17 GB of memory.
"""

from __future__ import annotations

import argparse
import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from recordkeeping import confirmations, contributions, referee, solves, surveys
from recordkeeping.confirmations import Confirmation
from recordkeeping.contributions import Contribution
from recordkeeping.engine import Engine
from recordkeeping.files import Records, Row, add, read, replace, write
from recordkeeping.referee import Refereeing
from recordkeeping.solves import Job
from recordkeeping.surveys import Survey

DATA = Path(__file__).parent.parent / "data"
# Stands for one job for each survey that is not confirmed yet.
CONFIRMING = "confirming"


def run(job: Job | Survey | Confirmation | Contribution | Refereeing, engine: Engine, output: Path) -> Iterator[Row]:
    if isinstance(job, Job):
        return solves.run(job, engine, output)
    if isinstance(job, Survey):
        return surveys.run(job, engine, output)
    if isinstance(job, Confirmation):
        return confirmations.run(job, engine, output)
    if isinstance(job, Contribution):
        return contributions.run(job, engine, output)
    return referee.run(engine, output)


def complete(
    chosen: Iterable[Job | Survey | Confirmation | Contribution | Refereeing], program: str, work: Path, output: Path
) -> None:
    for directory in [work, output]:
        directory.mkdir(parents=True, exist_ok=True)
    for job in chosen:
        database, saved = work / job.name, work / f"{job.name}.json"
        if not saved.exists():
            print("solving", job.name, flush=True)
            engine = Engine(program, database, work / "log.jsonl")
            rows = run(job, engine, output)
            replace(saved, json.dumps(list(rows)))
        records = read(output)
        new: Records = {}
        add(new, json.loads(saved.read_text()))
        surveys.ensure_agreement(records, new)
        add(records, [(kind, board, cells) for (kind, board), cells in new.items()])
        write(records, output)
        shutil.rmtree(database, ignore_errors=True)


def main() -> None:
    first_jobs: list[Job | Survey] = [*solves.jobs(), *surveys.surveys(read(DATA))]
    names = [job.name for job in first_jobs] + [CONFIRMING, Refereeing().name]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a directory for databases and finished rows")
    parser.add_argument("--chomp", default="chomp", help="the program to run")
    parser.add_argument("--output", type=Path, default=DATA)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--only", nargs="+", choices=names, default=names, metavar="JOB", help=", ".join(names))
    choice.add_argument(
        "--take-in", type=Path, metavar="DATABASE", help="verify a hunt's database, and add its results"
    )
    arguments = parser.parse_args()
    setting = arguments.chomp, arguments.work, arguments.output
    if arguments.take_in:
        complete([Contribution(arguments.take_in)], *setting)
        return
    complete([job for job in first_jobs if job.name in arguments.only], *setting)
    if CONFIRMING in arguments.only:
        complete(confirmations.pending(arguments.output), *setting)
    if Refereeing().name in arguments.only:
        complete([Refereeing()], *setting)


if __name__ == "__main__":
    main()
