"""The job that takes in the database of someone's hunt, once every table of it has been solved again."""

from __future__ import annotations

import dataclasses
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import solves
from .engine import Engine
from .files import MOST_DIMENSIONS, Row, read, sides
from .solves import Job
from .surveys import Survey, solved_rows, surveys_in

BITTEN_BOARD = re.compile(r"\d+(x\d+)+@\d+(:\d+)+")


@dataclass(frozen=True)
class Contribution:
    database: Path

    @property
    def name(self) -> str:
        """It changes with the tables, so that a database that has grown is read again."""
        tables = " ".join(sorted(path.name for path in self.database.glob("*.index")))
        return f"contribution-{zlib.crc32(tables.encode()):08x}"


def furthest(surveys: list[Survey], bundled: list[Survey]) -> list[Survey]:
    """Those that no other one makes needless."""
    surveys = [survey for survey in surveys if len(survey.sides) <= MOST_DIMENSIONS["surveys"]]
    new = [survey for survey in surveys if not any(old.encloses(survey) for old in bundled)]
    return [survey for survey in new if not any(other != survey and other.encloses(survey) for other in new)]


def run(contribution: Contribution, engine: Engine, output: Path) -> Iterator[Row]:
    engine = dataclasses.replace(engine, database=contribution.database)
    verified = engine.report("verify", "--deep")
    if verified["unchecked"]:
        raise SystemExit(
            f"nothing is taken from {engine.database}, since this is unchecked: {verified['unchecked'][0]}"
        )
    second_kernels = {
        solve["solved"]: f"{solve['kernel']} kernel"
        for solve in verified["solved_again"]
        if solve["first_kernel"] not in (None, solve["kernel"])
    }
    covered = [board for board in engine.report("info")["boards"] if not board["grundy"]]
    shapes = {Survey.of(board["name"]) for board in covered if BITTEN_BOARD.fullmatch(board["name"])}
    for survey in furthest(list(shapes), surveys_in(read(output))):
        yield from solved_rows(survey, engine, second_kernels.get(survey.shape, ""))
    boards = [sides(board["name"]) for board in covered if 0 < len(board["board"]) <= MOST_DIMENSIONS["openings"]]
    yield from solves.solved_rows(Job(contribution.name, boards, samples=0), engine)
