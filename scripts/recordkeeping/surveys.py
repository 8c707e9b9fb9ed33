"""The jobs that solve what one bite leaves of a large board. That decides the bite, and every thinner one, for each
board inside."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .engine import Engine
from .files import Board, Opening, Records, Row, bites, cell_of, name, rows_in, sides

# The theorem on hooks decides it.
HOOK = (2, 2)


@dataclass(frozen=True)
class Survey:
    sides: Board
    bite: Board
    samples: int = field(default=2000, compare=False)

    @staticmethod
    def of(shape: str) -> Survey:
        board, bite = shape.split("@")
        return Survey(sides(board), bites(bite).pop())

    @property
    def shape(self) -> str:
        return f"{name(self.sides)}@{cell_of([self.bite])}"

    @property
    def name(self) -> str:
        return self.shape.replace(":", "-")

    @property
    def key(self) -> tuple[str, Board]:
        return "surveys", self.sides + self.bite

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

    def encloses(self, other: Survey) -> bool:
        return self.decides(other.sides, other.bite)


def is_within(inner: Board, outer: Board) -> bool:
    return all(x <= y for x, y in zip(inner, outer))


def surveys(bundled: Records) -> list[Survey]:
    """Those that the files list, cheapest first. Hunts have chosen them."""
    chosen = sorted(surveys_in(bundled), key=lambda survey: float(bundled[survey.key][0] or "inf"))
    # A position with thousands of rows has thousands of options.
    return [Survey(survey.sides, survey.bite, 2000 if max(survey.sides) < 1000 else 200) for survey in chosen]


def is_hunted(board: Board, move: Board) -> bool:
    """Theorems answer the rest."""
    return move != HOOK and (len(board) > 2 or board[0] > 2)


def surveys_in(records: Records) -> list[Survey]:
    return [Survey(board, bites(cells[0]).pop()) for board, cells in rows_in(records, "surveys")]


def solved_rows(survey: Survey, engine: Engine, confirmed_by: str = "") -> Iterator[Row]:
    """What the engine's tables say of the survey."""
    [counts] = engine.ask("stats", survey.shape)
    yield *survey.key, [counts["p_positions"], counts["digest"], confirmed_by]
    for row in engine.ask("openings", survey.shape, "--shape"):
        board = sides(row["board"])
        if moves := [move for move in bites(row["winning_moves"]) if is_hunted(board, move)]:
            yield "hunted", board, [cell_of(moves), ""]


def run(survey: Survey, engine: Engine, output: Path) -> Iterator[Row]:
    engine.solve(survey.shape, "--shape")
    engine.verify(survey.samples, output)
    return solved_rows(survey, engine)


def openings_in(records: Records, kind: str) -> set[Opening]:
    return {(board, move) for board, cells in rows_in(records, kind) for move in bites(cells[0])}


def ensure_agreement(first: Records, second: Records) -> None:
    """Each set of records must have every winning move of the other that its own jobs have decided."""
    for own, other in [(first, second), (second, first)]:
        own_surveys = surveys_in(own)
        hunted = openings_in(own, "hunted")
        for board, move in openings_in(other, "hunted") | openings_in(other, "openings"):
            complete = own.get(("openings", board))
            is_surveyed = is_hunted(board, move) and any(survey.decides(board, move) for survey in own_surveys)
            if (is_surveyed and (board, move) not in hunted) or (complete and move not in bites(complete[0])):
                raise SystemExit(f"two runs disagree on the openings of {name(board)}: only one has {cell_of([move])}")
