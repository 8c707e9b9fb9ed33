"""The jobs that derive a whole survey again, by code that shares nothing with the first. So they confirm the refuted
bites as well as the winning ones."""

from __future__ import annotations

import dataclasses
import itertools
import math
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .engine import Engine
from .files import Opening, Row, cell_of, read, replace, sides
from .referee import built_example
from .surveys import Survey, is_hunted, is_within, openings_in, solved_rows, surveys_in

# The referee for thin bites takes about 30 ns for each setting of its lines.
MOST_SETTINGS = 2.5e10
MOST_BYTES = 12e9
# It shares no solving code with either kernel for 2D shapes, so it is the second whichever was the first.
SECOND_KERNEL = "posets"


@dataclass(frozen=True)
class Confirmation:
    survey: Survey

    @property
    def name(self) -> str:
        return f"confirm-{self.survey.name}"


def referee_cost(survey: Survey) -> tuple[int, int]:
    """The settings and the bytes, on the way round that the referee takes."""

    def cost(rows: int, columns: int, row: int, column: int) -> tuple[int, int]:
        arms, legs, height = row - 2, column - 1, rows + 1 - row

        def settings(line: int) -> int:
            later_arms, later_legs = max(arms - line, 0), min(legs, arms + legs - line)
            return math.comb(columns + later_arms, later_arms) * math.comb(height + later_legs, later_legs)

        return settings(0), 8 * (columns // 64 + 1) * sum(settings(line + 1) for line in range(arms + legs))

    return min(cost(*survey.sides, *survey.bite), cost(*survey.sides[::-1], *survey.bite[::-1]))


def pending(output: Path) -> list[Confirmation]:
    """Cheapest first. Boxes have only one kernel, and so are left to the referee of single openings."""
    records = read(output)
    flat = [survey for survey in surveys_in(records) if len(survey.sides) == 2 and not records[survey.key][-1]]
    return [Confirmation(survey) for survey in sorted(flat, key=referee_cost)]


def refereed(survey: Survey, work: Path) -> tuple[set[Opening], str]:
    """What the survey's own bite wins, on ascending sides, and the number of losses. The verdict is kept for a rerun."""
    kept = work / "refereed" / f"{survey.name}.txt"
    if not kept.exists():
        kept.parent.mkdir(exist_ok=True)
        command = [str(built_example("thin_referee", work)), survey.shape]
        replace(kept, subprocess.check_output(command, stderr=subprocess.STDOUT, text=True))
    *boards, count = kept.read_text().splitlines()
    won = {(sides(board), survey.bite) for board in boards}
    won |= {(board[::-1], bite[::-1]) for board, bite in won}
    return {(board, bite) for board, bite in won if board[0] <= board[1] and is_hunted(board, bite)}, count.split()[0]


def by_referee(survey: Survey, work: Path, output: Path) -> Iterator[Row]:
    records = read(output)
    thinner = set(itertools.product(*(range(2, x + 1) for x in survey.bite)))
    if survey.sides[0] == survey.sides[1]:
        thinner = {(min(bite), max(bite)) for bite in thinner}
    won = set().union(*(refereed(Survey(survey.sides, bite), work)[0] for bite in thinner))
    decided = {opening for opening in openings_in(records, "hunted") if survey.decides(*opening)}
    # A narrow board lies wholly inside the shape. Only the count of losses speaks for its fatter bites.
    recorded = {
        opening for opening in decided if any(is_within(move, survey.bite) for _, move in survey.turns(*opening))
    }
    if won != recorded:
        board, move = min(won ^ recorded)
        raise SystemExit(f"the referee and {survey.shape} disagree on whether {move} wins {board}; find out why")
    _, digest, _ = records[survey.key]
    yield *survey.key, [refereed(survey, work)[1], digest, "referee"]
    for board, move in sorted(won):
        yield "hunted", board, [cell_of([move]), cell_of([move])]
    # A survey's row comes with every opening that it decides, or the missing ones would read as refuted.
    for board, move in sorted(decided - won):
        yield "hunted", board, [cell_of([move]), ""]


def by_second_kernel(survey: Survey, engine: Engine) -> Iterator[Row]:
    engine = dataclasses.replace(engine, kernel=SECOND_KERNEL)
    engine.solve(survey.shape, "--shape", "--openings-only")
    if [table["kernel"] for table in engine.report("info")["tables"]] != [SECOND_KERNEL]:
        raise SystemExit(f"neither the referee nor a second kernel can hold {survey.shape}; leave it out with --only")
    return solved_rows(survey, engine, f"{SECOND_KERNEL} kernel")


def run(confirmation: Confirmation, engine: Engine, output: Path) -> Iterator[Row]:
    settings, size = referee_cost(confirmation.survey)
    if settings <= MOST_SETTINGS and size <= MOST_BYTES:
        return by_referee(confirmation.survey, engine.database.parent, output)
    return by_second_kernel(confirmation.survey, engine)
