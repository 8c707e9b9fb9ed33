#!/usr/bin/env python3
"""Recomputes the CSV files in data/ from nothing, one job at a time.

Each job's tables are verified, read and then deleted. Its rows must agree with those that the files already have, and
are added to them. A stopped run resumes. Predictions, times and checks go to log.jsonl in the work directory.
All jobs take several hours on two cores. The largest needs 60 GB of disk, and the hungriest 17 GB of memory.
"""

import argparse
import csv
import io
import itertools
import json
import math
import os
import shutil
import subprocess
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

Board = tuple[int, ...]
# The kind of file, the board, and the rest of its row.
Row = tuple[str, Board, list[str]]
Records = dict[tuple[str, Board], list[str]]

COLUMNS = {
    "openings": ["winning_moves"],
    "grundy": ["grundy"],
    "counts": ["positions", "p_positions", "digest"],
    "move_values": ["move_values"],
}
CHECK_COLUMNS = ["job", "gigabytes", "sample", "checked_wins", "checked_losses", "checked_openings"]
# Too large to be searched at once, while a release has given the values of their moves.
BOARDS_WITH_MOVE_VALUES = [(10, 19), (11, 19)]
AXES = {2: ["rows", "cols"], 3: ["a", "b", "c"]}
LARGEST_SQUARE = 24


@dataclass
class Job:
    name: str
    boards: list[Board]
    # Positions of each table to re-derive from the rules.
    samples: int
    grundy: bool = False


def positions(board: Board) -> int:
    """MacMahon's formula, less the empty board."""
    a, b, c = (1, *board)[-3:]
    cells = list(itertools.product(range(a), range(b)))
    return math.prod(i + j + c + 1 for i, j in cells) // math.prod(i + j + 1 for i, j in cells) - 1


def boards_under(budget: float, dimensions: int, min_side: int, start: Board = ()) -> Iterator[Board]:
    """Every board with ascending sides and at most `budget` positions."""
    for side in itertools.count(start[-1] if start else min_side):
        if positions(start + (side,) * (dimensions - len(start))) > budget:
            return
        sides = (*start, side)
        yield from [sides] if len(sides) == dimensions else boards_under(budget, dimensions, min_side, sides)


def largest(boards: list[Board]) -> list[Board]:
    return [a for a in boards if not any(a != b and all(x <= y for x, y in zip(a, b)) for b in boards)]


def name(board: Board) -> str:
    return "x".join(map(str, board))


def jobs() -> list[Job]:
    def single(board: Board, samples: int, grundy: bool = False) -> Job:
        return Job(("grundy-" if grundy else "") + name(board), [board], samples, grundy)

    boxes = largest(list(boards_under(5e9, 3, 3))) + list(boards_under(1e7, 3, 3))
    long_boards = [board for board in largest(list(boards_under(1e12, 2, 7))) if board[1] > LARGEST_SQUARE]
    return [
        single((5, 5, 5), 20_000, grundy=True),
        single((3, 4000), 1000, grundy=True),
        single((19, 19), 1000, grundy=True),
        Job("boxes", [*boxes, (3, 3, 40), (5, 6, 6)], 10_000),
        single((6, 6, 6), 10_000),
        single((3, 100_000), 100),
        *(single(board, 1000) for board in [(4, 4000), (5, 800), (6, 300), *long_boards]),
        single((LARGEST_SQUARE, LARGEST_SQUARE), 1000),
    ]


def is_listed(board: Board) -> bool:
    """A theorem answers long boards of one or two rows, and a flat box is a 2D board."""
    return board[0] >= 2 if len(board) == 3 else board[0] >= 3 or board[1] <= LARGEST_SQUARE


def is_counted(board: Board, job: Job) -> bool:
    """A box's table counts only the whole box, and very long boards are counted at round lengths."""
    if len(board) == 3 or job.grundy:
        return board in job.boards
    return board[1] <= 150 or board[1] % 10 ** (len(str(board[1])) - 1) == 0 or board in job.boards


@dataclass
class Engine:
    """The program, working on one database."""

    program: str
    database: Path
    log: Path

    def ask(self, *arguments: str) -> list[dict[str, str]]:
        command = [self.program, *arguments, "--db", str(self.database), "--format", "csv"]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(f"{done.stdout}`{' '.join(command)}` failed; its tables are kept for the next run")
        return list(csv.DictReader(io.StringIO(done.stdout)))

    def ask_and_log(self, *arguments: str) -> list[dict[str, str]]:
        def cpu_seconds() -> float:
            return os.times().children_user + os.times().children_system

        start, cpu_start = time.monotonic(), cpu_seconds()
        result = self.ask(*arguments)
        times = {"seconds": round(time.monotonic() - start, 1), "cpu_seconds": round(cpu_seconds() - cpu_start, 1)}
        with self.log.open("a") as file:
            print(json.dumps({"job": self.database.name, "command": arguments, **times, "result": result}), file=file)
        return result


def note_check(path: Path, cells: list[str]) -> None:
    """Replaces the job's row among the figures of the checks."""
    others = (
        [line for line in path.read_text().splitlines()[1:] if line.split(",")[0] != cells[0]] if path.exists() else []
    )
    lines = [",".join(CHECK_COLUMNS), *sorted([*others, ",".join(cells)])]
    replace(path, "".join(line + "\n" for line in lines))


def run(job: Job, engine: Engine, output: Path) -> Iterator[Row]:
    detail = ["--grundy"] if job.grundy else []
    # A box inside a stored one would be skipped, and so not counted.
    for board in sorted(job.boards):
        engine.ask_and_log("solve", name(board), *detail, "--dry-run")
        engine.ask_and_log("solve", name(board), *detail)
    gigabytes = int(engine.ask_and_log("info")[0]["database_bytes"]) / 1e9
    # This reads every checksum and re-derives every opening, whatever the sample.
    [checked] = engine.ask_and_log("verify", "--deep", "--sample", str(job.samples))
    counts_checked = [checked[column] for column in CHECK_COLUMNS[3:]]
    note_check(output / "checks.csv", [job.name, f"{gigabytes:.1f}", str(job.samples), *counts_checked])
    rows = {row["board"]: row for board in job.boards for row in engine.ask("openings", name(board), *detail)}
    for board, row in ((tuple(map(int, text.split("x"))), row) for text, row in rows.items()):
        if not is_listed(board):
            continue
        if row["source"] == "bundled":
            raise SystemExit(f"{name(board)} was answered from the old records, not from the new tables")
        yield "openings", board, [row["winning_moves"]]
        if job.grundy:
            yield "grundy", board, [row["grundy"]]
        if job.grundy and board in BOARDS_WITH_MOVE_VALUES:
            [answer] = engine.ask("query", name(board), "--grundy")
            yield "move_values", board, [" ".join(pair.split("=")[1] for pair in answer["move_values"].split())]
        if is_counted(board, job):
            [counts] = engine.ask("stats", name(board))
            yield "counts", board, [counts[column] for column in COLUMNS["counts"]]


def files(directory: Path) -> Iterator[tuple[str, int, Path]]:
    for kind, dimensions in itertools.product(COLUMNS, AXES):
        if kind != "move_values" or dimensions == 2:
            yield kind, dimensions, directory / f"{kind}_{dimensions}d.csv"


def read(directory: Path) -> Records:
    records: Records = {}
    for kind, dimensions, path in files(directory):
        for row in csv.reader(path.read_text().splitlines()[1:] if path.exists() else []):
            records[kind, tuple(map(int, row[:dimensions]))] = row[dimensions:]
    return records


def add(records: Records, rows: Iterable[Row]) -> None:
    for kind, board, cells in rows:
        if (old := records.setdefault((kind, tuple(board)), cells)) != cells:
            raise SystemExit(
                f"two runs disagree on the {kind} of {name(board)}: {old} and now {cells}; "
                "the new tables are kept, so test this machine's memory and then verify them deeply"
            )


def replace(path: Path, text: str) -> None:
    """A stop at any moment leaves the old file or the new one."""
    temporary = path.with_suffix(".tmp")
    temporary.write_text(text)
    temporary.replace(path)


def write(records: Records, directory: Path) -> None:
    for kind, dimensions, path in files(directory):
        boards = sorted(board for own, board in records if own == kind and len(board) == dimensions)
        rows = [AXES[dimensions] + COLUMNS[kind], *([*map(str, board), *records[kind, board]] for board in boards)]
        replace(path, "".join(",".join(row) + "\n" for row in rows))


def complete(chosen: list[Job], program: str, work: Path, output: Path) -> None:
    for directory in [work, output]:
        directory.mkdir(parents=True, exist_ok=True)
    for job in chosen:
        database, saved = work / job.name, work / f"{job.name}.json"
        if not saved.exists():
            print("solving", job.name, flush=True)
            replace(saved, json.dumps(list(run(job, Engine(program, database, work / "log.jsonl"), output))))
        records = read(output)
        add(records, json.loads(saved.read_text()))
        write(records, output)
        shutil.rmtree(database, ignore_errors=True)


def main() -> None:
    by_name = {job.name: job for job in jobs()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a directory for databases and finished rows")
    parser.add_argument("--chomp", default="chomp", help="the program to run")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent.parent / "data")
    parser.add_argument("--only", nargs="+", choices=by_name, default=by_name, metavar="JOB", help=", ".join(by_name))
    arguments = parser.parse_args()
    complete([by_name[job] for job in arguments.only], arguments.chomp, arguments.work, arguments.output)


if __name__ == "__main__":
    main()
