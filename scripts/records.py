#!/usr/bin/env python3
"""Regenerates the CSV files in data/ from nothing.

It takes about an hour on two cores, 25 GB of disk and 16 GB of memory.
Each job's database is deleted once its rows are saved in the work directory, and a stopped run resumes.
"""

import argparse
import csv
import io
import itertools
import json
import math
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Board = tuple[int, ...]
# The kind of file, the board, and the rest of its row.
Row = tuple[str, Board, list[str]]

COLUMNS = {"openings": ["winning_moves"], "grundy": ["grundy"], "counts": ["positions", "p_positions", "digest"]}
AXES = {2: ["rows", "cols"], 3: ["a", "b", "c"]}


@dataclass
class Job:
    name: str
    boards: list[Board]
    grundy: bool = False
    # Positions of each table to re-derive from the rules; with none, only the openings are kept.
    samples: int = 0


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


def jobs() -> list[Job]:
    boxes = largest(list(boards_under(5e9, 3, 3))) + list(boards_under(1e7, 3, 3))
    return [
        Job("squares", [(23, 23)], samples=200_000),
        Job("grundy", [(18, 18)], grundy=True, samples=20_000),
        Job("grundy-boxes", [(5, 5, 5)], grundy=True),
        Job("5x6x6", [(5, 6, 6)], samples=100_000),
        Job("boxes", [*boxes, (3, 3, 40)]),
        *(Job(name(board), [board]) for board in [(3, 100_000), (4, 4000), (5, 800), (6, 300)]),
        # The longest boards come first, and the squares cover the rest.
        Job("long", [board for board in largest(list(boards_under(2e11, 2, 7))) if board[1] > 23]),
    ]


def name(board: Board) -> str:
    return "x".join(map(str, board))


def is_listed(board: Board) -> bool:
    """A theorem answers long boards of one or two rows, and a flat box is a 2D board."""
    return board[0] >= 2 if len(board) == 3 else board[0] >= 3 or board[1] <= 23


def is_counted(board: Board, job: Job) -> bool:
    """A box's table counts only the whole box, and very long boards are counted at round lengths."""
    if len(board) == 3:
        return board in job.boards
    return board[1] <= 150 or board[1] % 10 ** (len(str(board[1])) - 1) == 0


def run(job: Job, chomp: str, database: Path) -> Iterator[Row]:
    def ask(*arguments: str) -> list[dict[str, str]]:
        command = [chomp, *arguments, "--db", str(database), "--format", "csv"]
        return list(csv.DictReader(io.StringIO(subprocess.check_output(command, text=True))))

    detail = ["--grundy"] if job.grundy else []
    # 2D boards share their scratch tables, and boxes have nothing to share.
    for batch in [job.boards] if len(job.boards[0]) == 2 else [[board] for board in sorted(job.boards)]:
        ask("solve", *map(name, batch), *detail, *([] if job.samples else ["--openings-only"]))
    if job.samples:
        print(job.name, ask("info"), ask("verify", "--deep", "--sample", str(job.samples)), flush=True)
    rows = {row["board"]: row for board in job.boards for row in ask("openings", name(board), *detail)}
    for board, row in ((tuple(map(int, text.split("x"))), row) for text, row in rows.items()):
        if not is_listed(board):
            continue
        if row["source"] == "bundled":
            raise SystemExit(f"{name(board)} was answered from the old records, not from the new tables")
        yield "openings", board, [row["winning_moves"]]
        if job.grundy:
            yield "grundy", board, [row["grundy"]]
        elif is_counted(board, job):
            [counts] = ask("stats", name(board))
            yield "counts", board, [counts[column] for column in COLUMNS["counts"]]


def write(rows: list[Row], directory: Path) -> None:
    merged: dict[tuple[str, Board], list[str]] = {}
    for kind, board, cells in rows:
        if merged.setdefault((kind, board), cells) != cells:
            raise SystemExit(f"two runs disagree on the {kind} of {name(board)}; test this machine's memory")
    for (kind, columns), (dimensions, axes) in itertools.product(COLUMNS.items(), AXES.items()):
        with (directory / f"{kind}_{dimensions}d.csv").open("w", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(axes + columns)
            boards = sorted(board for own, board in merged if own == kind and len(board) == dimensions)
            writer.writerows([*board, *merged[kind, board]] for board in boards)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a directory for databases and finished rows")
    parser.add_argument("--chomp", default="chomp", help="the program to run")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent.parent / "data")
    arguments = parser.parse_args()
    rows: list[Row] = []
    for job in jobs():
        database, saved = arguments.work / job.name, arguments.work / f"{job.name}.json"
        if not saved.exists():
            print("solving", job.name, flush=True)
            saved.write_text(json.dumps(list(run(job, arguments.chomp, database))))
        shutil.rmtree(database, ignore_errors=True)
        rows += [(kind, tuple(board), cells) for kind, board, cells in json.loads(saved.read_text())]
    write(rows, arguments.output)


if __name__ == "__main__":
    main()
