#!/usr/bin/env python3
"""Recomputes the CSV files in data/ from nothing, one job at a time.

Each job's tables are verified, read and then deleted. Its rows must agree with those that the files already have, and
are added to them. A stopped run resumes. Predictions, times and checks go to log.jsonl in the work directory.
The jobs take over ten hours on two cores. The largest needs 60 GB of disk, and the hungriest 17 GB of memory.
"""

from __future__ import annotations

import argparse
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from recordkeeping import referee, solves, surveys
from recordkeeping.engine import Engine
from recordkeeping.files import Records, Row, add, read, replace, write
from recordkeeping.referee import Refereeing
from recordkeeping.solves import Job
from recordkeeping.surveys import Survey


def run(job: Job | Survey | Refereeing, engine: Engine, output: Path) -> Iterator[Row]:
    if isinstance(job, Job):
        return solves.run(job, engine, output)
    if isinstance(job, Survey):
        return surveys.run(job, engine, output)
    return referee.run(engine, output)


def complete(chosen: list[Job | Survey | Refereeing], program: str, work: Path, output: Path) -> None:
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
    every_job: list[Job | Survey | Refereeing] = [*solves.jobs(), *surveys.surveys(), Refereeing()]
    by_name = {job.name: job for job in every_job}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a directory for databases and finished rows")
    parser.add_argument("--chomp", default="chomp", help="the program to run")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent.parent / "data")
    parser.add_argument("--only", nargs="+", choices=by_name, default=by_name, metavar="JOB", help=", ".join(by_name))
    arguments = parser.parse_args()
    complete([by_name[job] for job in arguments.only], arguments.chomp, arguments.work, arguments.output)


if __name__ == "__main__":
    main()
