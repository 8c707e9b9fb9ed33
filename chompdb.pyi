from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, Literal, SupportsIndex, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self, TypeAlias

__all__ = [
    "Answer",
    "BadInputError",
    "ChompError",
    "Database",
    "DatabaseError",
    "NotInTablesError",
    "__version__",
    "board",
    "moves",
    "play",
    "query",
]
__version__: str

_Position: TypeAlias = str | Iterable[SupportsIndex]
_Tail: TypeAlias = _Position | SupportsIndex
_Array: TypeAlias = NDArray[np.int64]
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
    @property
    def complete(self) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def to_dict(self) -> dict[str, Any]: ...
    def _repr_svg_(self) -> str | None: ...

@final
class Database:
    def __new__(cls, path: str | PathLike[str] | None = None) -> Self: ...
    def verify(
        self,
        *,
        deep: bool = False,
        sample: int | None = None,
        seed: int = 0,
        threads: int = 0,
        progress: Callable[[int, int], object] | None = None,
    ) -> dict[str, Any]: ...
    def solve(
        self,
        board: _Position,
        *,
        grundy: bool = False,
        threads: int = 0,
        openings_only: bool = False,
        shape: bool = False,
        repair: bool = False,
        progress: Callable[[int, int], object] | None = None,
    ) -> Answer: ...
    def hunt(
        self,
        *boards: _Position,
        inside: bool = False,
        seconds: float | None = None,
        max_disk: int | None = None,
        share: str | None = None,
        threads: int = 0,
        progress: Callable[[int, int], object] | None = None,
    ) -> list[dict[str, Any]]: ...
    def bites(self, board: _Position) -> list[dict[str, Any]]: ...
    def query(self, position: _Position, *, grundy: bool = False, any: bool = False) -> Answer: ...
    def openings(
        self, board: _Position, *, grundy: bool = False, min_moves: int = 0, any: bool = False
    ) -> list[Answer]: ...
    def stats(self, board: _Position, *, grundy: bool = False, shape: bool = False) -> dict[str, Any]: ...
    def stats_by(
        self, board: _Position, by: Literal["cells", "length"], *, max_cells: int | None = None
    ) -> list[dict[str, Any]]: ...
    def losses(
        self, board: _Position, *, containing: _Position | None = None, max_cells: int | None = None
    ) -> Iterator[str]: ...
    def grundy_values(
        self, board: _Position, *, containing: _Position | None = None, max_cells: int | None = None
    ) -> Iterator[tuple[str, int]]: ...
    def losses_array(
        self, board: _Position, *, containing: _Position | None = None, max_cells: int | None = None
    ) -> _Array: ...
    def probe_array(self, rows: ArrayLike, *, grundy: bool = False) -> _Array: ...
    def sample(
        self, board: _Position, count: int, *, seed: int = 0, balanced: bool = False, grundy: bool = False
    ) -> list[Answer]: ...
    def sample_array(
        self, board: _Position, count: int, *, seed: int = 0, balanced: bool = False, grundy: bool = False
    ) -> tuple[_Array, _Array]: ...
    def best_move(self, position: _Position) -> _Move | None: ...
    def depth(self, position: _Position) -> int | None: ...
    def sum(self, positions: Sequence[_Position]) -> dict[str, Any]: ...
    def estimate(
        self,
        board: _Position,
        *,
        grundy: bool = False,
        threads: int = 0,
        openings_only: bool = False,
        shape: bool = False,
    ) -> dict[str, Any]: ...
    def period(self, tail: _Tail) -> dict[str, Any]: ...
    def periods(self, tail: _Tail) -> list[dict[str, Any]]: ...
    def info(self) -> dict[str, Any]: ...

def query(position: _Position, *, grundy: bool = False, any: bool = False) -> Answer: ...
def board(*sides: SupportsIndex | Iterable[SupportsIndex]) -> str: ...
def moves(position: _Position) -> list[_Move]: ...
def play(position: _Position, move: _Move) -> str: ...
