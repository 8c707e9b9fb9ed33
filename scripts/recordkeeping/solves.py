"""The jobs that solve whole boards."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .engine import Engine
from .files import COLUMNS, Board, Row, name, sides

# Too large to be searched at once, while a release has given the values of their moves.
BOARDS_WITH_MOVE_VALUES = [(10, 19), (11, 19)]
LARGEST_SQUARE = 24
# The largest with sides of at most 8 that are forecast to take at most ten minutes of one core.
BOXES_4D = "2x2x5x8 2x2x6x7 2x3x3x8 2x3x4x6 2x3x5x5 2x4x4x4 3x3x3x5 3x3x4x4"
BOXES_5D = "2x2x2x2x8 2x2x2x3x5 2x2x2x4x4 2x2x3x3x3"


@dataclass
class Job:
    name: str
    boards: list[Board]
    # Positions of each table to re-derive from the rules.
    samples: int
    grundy: bool = False

    @property
    def detail(self) -> list[str]:
        return ["--grundy"] if self.grundy else []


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
    """Some lie inside others, and are solved for their own rows of counts."""

    def single(board: Board, samples: int, grundy: bool = False) -> Job:
        return Job(("grundy-" if grundy else "") + name(board), [board], samples, grundy)

    boxes = largest(list(boards_under(5e9, 3, 3))) + list(boards_under(1e7, 3, 3))
    long_boards = [board for board in largest(list(boards_under(1e12, 2, 7))) if board[1] > LARGEST_SQUARE]
    return [
        *(single(box, 20_000, grundy=True) for box in [(5, 5, 5), (5, 5, 6), (4, 4, 10), (3, 3, 25)]),
        single((3, 4000), 1000, grundy=True),
        single((19, 19), 1000, grundy=True),
        Job("boxes", [*boxes, (3, 3, 40), (5, 6, 6)], 10_000),
        *(single(box, 1000) for box in [(2, 2, 1000), (2, 3, 200), (2, 4, 75)]),
        *(single(box, 10_000) for box in [(3, 4, 24), (4, 7, 7), (5, 5, 8), (5, 6, 7), (3, 3, 55), (6, 6, 6)]),
        single((3, 100_000), 100),
        *(single(board, 1000) for board in [(4, 8000), (5, 1100), (6, 380), (7, 200), *long_boards]),
        single((LARGEST_SQUARE, LARGEST_SQUARE), 1000),
        *(single(board, 1000) for board in [(19, 27), (20, 26), (21, 25), (18, 30)]),
        Job("larger-boxes", [(2, 8, 8), (3, 8, 8), (4, 6, 8), (5, 5, 7)], 10_000),
        Job("4d", [sides(text) for text in BOXES_4D.split()], 2000),
        Job("5d", [sides(text) for text in BOXES_5D.split()], 2000),
    ]


def is_listed(board: Board) -> bool:
    """A theorem answers long boards of one or two rows, and a flat box is a 2D board."""
    return board[0] >= 2 if len(board) > 2 else board[0] >= 3 or board[1] <= LARGEST_SQUARE


def is_counted(board: Board, job: Job) -> bool:
    """A box's table counts only the whole box, and very long boards are counted at round lengths."""
    if len(board) > 2 or job.grundy:
        return board in job.boards
    return board[1] <= 150 or board[1] % 10 ** (len(str(board[1])) - 1) == 0 or board in job.boards


def run(job: Job, engine: Engine, output: Path) -> Iterator[Row]:
    # A box inside a stored one would be skipped, and so not counted.
    for board in sorted(job.boards):
        engine.solve(name(board), *job.detail)
    engine.verify(job.samples, output)
    return solved_rows(job, engine)


def solved_rows(job: Job, engine: Engine) -> Iterator[Row]:
    """What the engine's tables say of each board inside the job's."""
    rows = {row["board"]: row for board in job.boards for row in engine.ask("openings", name(board), *job.detail)}
    for board, row in ((sides(text), row) for text, row in rows.items()):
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
