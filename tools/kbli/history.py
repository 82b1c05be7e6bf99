"""What we ship about the older editions, beside the official 2020 to 2025 table."""

import csv
import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Literal

_DATA = Path(__file__).parent / "data"

RECORDED = date(2027, 1, 4)
"""When the 2017 table was taken from BPS's correspondence table, and the moves were read."""


@dataclass(frozen=True, slots=True)
class Move:
    """An activity of a 2020 code that the 2025 text puts where the official table does not."""

    old: str
    new: str
    english: str
    indonesian: str
    share: Literal["fringe", "part", "most", "all"]
    """How much of the old code it was. moves.toml says what each means."""


@dataclass(frozen=True, slots=True)
class History:
    from_2017: tuple[tuple[str, str], ...]
    """Pairs of a 2017 and a 2020 number. The table has no titles."""
    moves: tuple[Move, ...]
    holders: dict[str, int]
    """How many businesses in one regency held each of the commonest 2020 codes."""


@cache
def load_history() -> History:
    moves = tomllib.loads((_DATA / "moves.toml").read_text(encoding="utf-8"))
    return History(
        tuple((old, new) for old, new in _rows("kbli_2017_to_2020")),
        tuple(
            Move(old, new, row["en"], row["id"], row["share"])
            for old, targets in moves.items()
            for new, row in targets.items()
        ),
        {code: int(count) for code, count in _rows("common_codes_2020")},
    )


def _rows(name: str) -> list[list[str]]:
    with (_DATA / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]
