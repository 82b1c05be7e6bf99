"""A large argument of a job, left on disk until the job uses it."""

import pickle
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

T = TypeVar("T")


def stored(value: T, path: Path) -> T:
    """Returns a stand-in that lends the value's attributes for as long as the file is there."""
    with path.open("wb") as file:
        pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
    return cast(T, _Stored(path))


class _Stored:
    def __init__(self, path: Path) -> None:
        self._path = path

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return _Stored, (self._path,)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._value, name)

    @cached_property
    def _value(self) -> Any:
        with self._path.open("rb") as file:
            return pickle.load(file)
