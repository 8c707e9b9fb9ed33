from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from typing import Any, Literal, SupportsIndex, final

from typing_extensions import Self, TypeAlias

__all__ = [
    "Answer",
    "BadInputError",
    "ChompError",
    "Database",
    "DatabaseError",
    "NotInTablesError",
    "__version__",
    "query",
]
__version__: str

_Position: TypeAlias = str | Iterable[SupportsIndex]
_Move: TypeAlias = tuple[int, ...] | int | str

class ChompError(Exception):
    solve_command: str | None

class BadInputError(ChompError, ValueError): ...
class NotInTablesError(ChompError, LookupError): ...
class DatabaseError(ChompError, OSError): ...

@final
class Answer:
    @property
    def position(self) -> str: ...
    @property
    def outcome(self) -> Literal["win", "loss"]: ...
    @property
    def winning_moves(self) -> list[_Move]: ...
    @property
    def grundy(self) -> int | None: ...
    @property
    def move_values(self) -> dict[_Move, int] | None: ...
    @property
    def source(self) -> Literal["table", "theorem", "bundled", "search"]: ...
    def to_dict(self) -> dict[str, Any]: ...
    def _repr_svg_(self) -> str | None: ...

@final
class Database:
    def __new__(cls, path: str | PathLike[str]) -> Self: ...
    def solve(
        self,
        board: _Position,
        *,
        grundy: bool = False,
        threads: int = 0,
        openings_only: bool = False,
        repair: bool = False,
        progress: Callable[[int, int], object] | None = None,
    ) -> Answer: ...
    def query(self, position: _Position, *, grundy: bool = False) -> Answer: ...
    def openings(self, board: _Position, *, grundy: bool = False, min_moves: int = 0) -> list[Answer]: ...
    def stats(self, board: _Position, *, grundy: bool = False) -> dict[str, Any]: ...
    def losses(self, board: _Position) -> Iterator[str]: ...

def query(position: _Position, *, grundy: bool = False) -> Answer: ...
