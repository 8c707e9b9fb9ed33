"""The jobs that solve what one bite leaves of a large board. That decides the bite, and every thinner one, for each
board inside."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .engine import Engine
from .files import Board, Opening, Records, Row, bites, cell_of, name, sides

# The theorem on hooks decides it.
HOOK = (2, 2)


@dataclass(frozen=True)
class Survey:
    sides: Board
    bite: Board
    samples: int = 2000

    @property
    def shape(self) -> str:
        return f"{name(self.sides)}@{cell_of([self.bite])}"

    @property
    def name(self) -> str:
        return self.shape.replace(":", "-")

    def turns(self, board: Board, move: Board) -> Iterator[Opening]:
        """Each way round in which the move leaves a position inside the shape."""
        for order in itertools.permutations(range(len(board))):
            own_sides = tuple(board[axis] for axis in order)
            own_move = tuple(move[axis] for axis in order)
            if is_within(own_sides, self.sides) and (
                is_within(own_move, self.bite) or not is_within(self.bite, own_sides)
            ):
                yield own_sides, own_move

    def decides(self, board: Board, move: Board) -> bool:
        return len(board) == len(self.sides) and any(self.turns(board, move))


def is_within(inner: Board, outer: Board) -> bool:
    return all(x <= y for x, y in zip(inner, outer))


def surveys() -> list[Survey]:
    """Cheapest first."""
    flat = [(150, 4, 4), (150, 3, 5), (60, 2, 8), (2000, 2, 4), (500, 2, 5), (500, 3, 4), (60, 5, 5), (60, 4, 6)]
    flat += [(30, 3, 11), (30, 2, 13), (30, 4, 10), (30, 5, 9), (30, 6, 8)]
    flat += [(3000, 3, 3), (40, 6, 6), (32, 7, 7)]
    solid = [(8, 1, 2, 3), (8, 2, 2, 2), (7, 1, 2, 4), (7, 1, 3, 3), (7, 2, 2, 3)]
    # A position with thousands of rows has thousands of options.
    return [Survey((side,) * len(bite), tuple(bite), 2000 if side < 1000 else 200) for side, *bite in flat + solid]


def is_hunted(board: Board, move: Board) -> bool:
    """Theorems answer the rest."""
    return move != HOOK and (len(board) > 2 or board[0] > 2)


def run(survey: Survey, engine: Engine, output: Path) -> Iterator[Row]:
    engine.solve(survey.shape, "--shape")
    engine.verify(survey.samples, output)
    rows = engine.ask("openings", survey.shape, "--shape")
    found = [(sides(row["board"]), move) for row in rows for move in bites(row["winning_moves"])]
    found = [opening for opening in found if is_hunted(*opening)]
    yield "surveys", survey.sides, [cell_of([survey.bite])]
    for board, move in found:
        yield "hunted", board, [cell_of([move]), ""]


def openings_in(records: Records, kind: str) -> set[Opening]:
    rows = [(board, cells[0]) for (own, board), cells in records.items() if own == kind]
    return {(board, move) for board, cell in rows for move in bites(cell)}


def ensure_agreement(first: Records, second: Records) -> None:
    """Each set of records must have every winning move of the other that its own jobs have decided."""
    for own, other in [(first, second), (second, first)]:
        own_surveys = [Survey(board, bite) for board, bite in openings_in(own, "surveys")]
        hunted = openings_in(own, "hunted")
        for board, move in openings_in(other, "hunted") | openings_in(other, "openings"):
            complete = own.get(("openings", board))
            is_surveyed = is_hunted(board, move) and any(survey.decides(board, move) for survey in own_surveys)
            if (is_surveyed and (board, move) not in hunted) or (complete and move not in bites(complete[0])):
                raise SystemExit(f"two runs disagree on the openings of {name(board)}: only one has {cell_of([move])}")
