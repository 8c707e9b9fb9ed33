"""The job that has a referee, which shares no code with the solver, prove each hunted opening that it can hold."""

import functools
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .engine import Engine
from .files import Board, Opening, Row, bites, cell_of, read
from .surveys import Survey, is_within

EXAMPLES = Path(__file__).parents[2] / "examples"
# By dimension. In 2D that takes a few minutes, and in 3D, where no second kernel can confirm an opening, over an hour.
MOST_REFEREED = {2: 2e9, 3: 2e10}
# The referee's work for each loss grows with the sides.
LONGEST_REFEREED_SIDE = 120


@dataclass(frozen=True)
class Refereeing:
    name: str = "refereeing"


def left_by(board: Board, move: Board) -> str:
    """What the move leaves, as `chomp export` writes it."""

    def line(start: Board) -> str:
        is_bitten = [is_within(move, (*start, place)) for place in range(1, board[-2] + 1)]
        lengths = [move[-1] - 1 if bitten else board[-1] for bitten in is_bitten]
        return ",".join(str(length) for length in lengths if length > 0)

    return line(()) if len(board) == 2 else "/".join(line((row,)) for row in range(1, board[0] + 1))


@functools.cache
def built_example(name: str, directory: Path) -> Path:
    program = directory / name
    subprocess.run(["rustc", "-O", "--edition=2024", EXAMPLES / f"{name}.rs", "-o", program], check=True)
    return program


def proved_losses(part: Survey, wanted: set[str], engine: Engine) -> set[str]:
    """Those of the wanted positions that are in a list of losses which the referee accepts."""
    program = built_example("referee" if len(part.sides) == 2 else "box_referee", engine.database.parent)
    command = [engine.program, "export", part.shape, "--db", str(engine.database)]
    found = set()
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as export,
        subprocess.Popen([program, part.shape], stdin=subprocess.PIPE, text=True) as referee,
    ):
        assert export.stdout and referee.stdin
        for line in export.stdout:
            referee.stdin.write(line)
            if line.rstrip() in wanted:
                found.add(line.rstrip())
    if export.returncode or referee.returncode:
        raise SystemExit(f"the referee did not accept the losses inside {part.shape}; the tables are kept")
    return found


def unproved_openings(output: Path) -> Iterator[Opening]:
    for (kind, board), cells in read(output).items():
        if kind == "hunted":
            found, refereed = map(bites, cells)
            yield from ((board, move) for move in sorted(found - refereed))


def within_reach(openings: Iterator[Opening], engine: Engine) -> list[Opening]:
    """Largest first, since one list of losses proves every opening that leaves a position inside it."""
    sizes = {}
    for board, move in openings:
        if max(board) > LONGEST_REFEREED_SIDE:
            continue
        [forecast] = engine.ask("solve", Survey(board, move).shape, "--shape", "--dry-run")
        if (size := float(forecast["positions"])) <= MOST_REFEREED[len(board)]:
            sizes[board, move] = size
    return sorted(sizes, key=lambda opening: -sizes[opening])


def run(engine: Engine, output: Path) -> Iterator[Row]:
    waiting = within_reach(unproved_openings(output), engine)
    while waiting:
        part = Survey(*waiting[0])
        inside = [opening for opening in waiting if part.decides(*opening)]
        wanted = {left_by(*next(part.turns(*opening))) for opening in inside}
        engine.solve(part.shape, "--shape")
        if missing := wanted - proved_losses(part, wanted, engine):
            raise SystemExit(f"{min(missing)} is not among the proved losses; the tables are kept")
        for board, move in inside:
            waiting.remove((board, move))
            yield "hunted", board, [cell_of([move]), cell_of([move])]
