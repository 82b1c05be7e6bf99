"""Words that name a whole sector, of which a search would give only the best few codes."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

_LONGEST_NAME = 3


def sectors_in(words: Sequence[str]) -> tuple[list[tuple[str, ...]], list[str]]:
    """The prefixes of each sector that the lower-case words name, and the words left over."""
    names, found, rest, at = sector_names(), [], [], 0
    while at < len(words):
        for end in range(min(at + _LONGEST_NAME, len(words)), at, -1):
            name = " ".join(words[at:end])
            if prefixes := names.get(name) or names.get(name.removesuffix("s")):
                found.append(prefixes)
                break
        else:
            rest.append(words[at])
        at = end
    return found, rest


def division_name(code: str) -> str | None:
    """In English."""
    return _tables()["divisions"].get(code)


@cache
def sector_names() -> Mapping[str, tuple[str, ...]]:
    return {
        name: tuple(prefixes.split())
        for prefixes, names in _tables()["sectors"].items()
        for name in names.split("; ")
    }


@cache
def _tables() -> Mapping[str, Mapping[str, str]]:
    return tomllib.loads((Path(__file__).parent / "data" / "sectors.toml").read_text("utf-8"))
