"""The CSV files in data/."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

Board = tuple[int, ...]
# A board, and a first bite of it.
Opening = tuple[Board, Board]
# The kind of file, the board, and the rest of its row. A survey's bite follows its sides.
Row = tuple[str, Board, list[str]]
Records = dict[tuple[str, Board], list[str]]

COLUMNS = {
    "openings": ["winning_moves"],
    "grundy": ["grundy"],
    "counts": ["positions", "p_positions", "digest"],
    "move_values": ["move_values"],
    "hunted": ["winning_moves", "refereed"],
    "surveys": ["bites", "p_positions", "digest", "confirmed_by"],
}
MOST_DIMENSIONS = {"openings": 5, "grundy": 3, "counts": 5, "move_values": 2, "hunted": 3, "surveys": 3}
CHECK_COLUMNS = ["job", "gigabytes", "sample", "checked_wins", "checked_losses", "checked_openings"]


def name(board: Board) -> str:
    return "x".join(map(str, board))


def sides(text: str) -> Board:
    return tuple(map(int, text.split("x")))


def bites(cell: str) -> set[Board]:
    return {tuple(map(int, bite.split(":"))) for bite in cell.split()}


def cell_of(moves: Iterable[Board]) -> str:
    return " ".join(":".join(map(str, move)) for move in sorted(moves))


def files(directory: Path) -> Iterator[tuple[str, int, Path]]:
    for kind, most in MOST_DIMENSIONS.items():
        for dimensions in range(2, most + 1):
            yield kind, dimensions, directory / f"{kind}_{dimensions}d.csv"


def read(directory: Path) -> Records:
    records: Records = {}
    for kind, dimensions, path in files(directory):
        for row in csv.reader(path.read_text().splitlines()[1:] if path.exists() else []):
            board, cells = tuple(map(int, row[:dimensions])), row[dimensions:]
            if kind == "surveys":
                board += bites(cells.pop(0)).pop()
            records[kind, board] = cells
    return records


def merged(kind: str, old: list[str], new: list[str]) -> list[str] | None:
    """None if they disagree."""
    if kind == "hunted":
        return [cell_of(bites(known) | bites(more)) for known, more in zip(old, new)]
    if kind == "surveys":
        # An empty cell is not known yet, and the first confirmation stays.
        differ = any(known and more and known != more for known, more in zip(old[:-1], new))
        return None if differ else [known or more for known, more in zip(old, new)]
    return old if old == new else None


def add(records: Records, rows: Iterable[Row]) -> None:
    for kind, board, cells in rows:
        old = records.setdefault((kind, tuple(board)), cells)
        if (both := merged(kind, old, cells)) is None:
            raise SystemExit(
                f"two runs disagree on the {kind} of {name(board)}: {old} and now {cells}; "
                "the new tables are kept, so test this machine's memory and then verify them deeply"
            )
        records[kind, tuple(board)] = both


def replace(path: Path, text: str) -> None:
    """A stop at any moment leaves the old file or the new one."""
    temporary = path.with_suffix(".tmp")
    temporary.write_text(text)
    temporary.replace(path)


def rows_in(records: Records, kind: str) -> Iterator[tuple[Board, list[str]]]:
    """Sorted, and with the cells that the file has."""
    for key in sorted(key for own, key in records if own == kind):
        if kind == "surveys":
            yield key[: len(key) // 2], [cell_of([key[len(key) // 2 :]]), *records[kind, key]]
        else:
            yield key, records[kind, key]


def write(records: Records, directory: Path) -> None:
    for kind, dimensions, path in files(directory):
        axes = ["rows", "cols"] if dimensions == 2 else list("abcde"[:dimensions])
        rows = [[*map(str, board), *cells] for board, cells in rows_in(records, kind) if len(board) == dimensions]
        replace(path, "".join(",".join(row) + "\n" for row in [axes + COLUMNS[kind], *rows]))


def note_check(path: Path, cells: list[str]) -> None:
    """Replaces the job's row among the figures of the checks."""
    others = (
        [line for line in path.read_text().splitlines()[1:] if line.split(",")[0] != cells[0]] if path.exists() else []
    )
    lines = [",".join(CHECK_COLUMNS), *sorted([*others, ",".join(cells)])]
    replace(path, "".join(line + "\n" for line in lines))
