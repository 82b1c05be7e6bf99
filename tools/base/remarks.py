"""Things to tell a person, as data. `bot/views/wording/` has their words, in both languages."""

from dataclasses import dataclass
from typing import TypeAlias

Value: TypeAlias = "str | int | float | Remark"


@dataclass(frozen=True, init=False)
class Remark:
    """`Remark("clients.unknown", name=name)` is the entry `unknown` of `wording/clients.toml`."""

    kind: str
    params: tuple[tuple[str, "str | int | float | Remark"], ...]

    def __init__(self, kind: str, /, **params: Value) -> None:
        object.__setattr__(self, "kind", kind)
        object.__setattr__(self, "params", tuple(params.items()))


class Problem(Exception):
    """Bad input, which the person or model that sent it can mend."""

    def __init__(self, kind: str, /, **params: Value) -> None:
        super().__init__(kind)
        self.remark = Remark(kind, **params)
