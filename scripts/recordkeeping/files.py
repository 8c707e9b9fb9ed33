"""The CSV files in data/."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

Board = tuple[int, ...]
# A board, and a first bite of it.
Opening = tuple[Board, Board]
# The kind of file, the board, and the rest of its row.
Row = tuple[str, Board, list[str]]
Records = dict[tuple[str, Board], list[str]]

COLUMNS = {
    "openings": ["winning_moves"],
    "grundy": ["grundy"],
    "counts": ["positions", "p_positions", "digest"],
    "move_values": ["move_values"],
    "hunted": ["winning_moves", "refereed"],
    "surveys": ["bites"],
}
MOST_DIMENSIONS = {"openings": 5, "grundy": 3, "counts": 5, "move_values": 2, "hunted": 3, "surveys": 3}
# Each cell of these is a list of bites, to which a later job may add.
GROWING_KINDS = ["hunted", "surveys"]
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
            records[kind, tuple(map(int, row[:dimensions]))] = row[dimensions:]
    return records


def add(records: Records, rows: Iterable[Row]) -> None:
    for kind, board, cells in rows:
        old = records.setdefault((kind, tuple(board)), cells)
        if kind in GROWING_KINDS:
            old[:] = [cell_of(bites(known) | bites(new)) for known, new in zip(old, cells)]
        elif old != cells:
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
        axes = ["rows", "cols"] if dimensions == 2 else list("abcde"[:dimensions])
        rows = [axes + COLUMNS[kind], *([*map(str, board), *records[kind, board]] for board in boards)]
        replace(path, "".join(",".join(row) + "\n" for row in rows))


def note_check(path: Path, cells: list[str]) -> None:
    """Replaces the job's row among the figures of the checks."""
    others = (
        [line for line in path.read_text().splitlines()[1:] if line.split(",")[0] != cells[0]] if path.exists() else []
    )
    lines = [",".join(CHECK_COLUMNS), *sorted([*others, ",".join(cells)])]
    replace(path, "".join(line + "\n" for line in lines))
