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

    @property
    def areas(self) -> set[str]:
        inner = (value.areas for _, value in self.params if isinstance(value, Remark))
        return {self.kind.partition(".")[0]}.union(*inner)


class Problem(Exception):
    """Bad input, which the person or model that sent it can mend."""

    def __init__(self, kind: str, /, **params: Value) -> None:
        super().__init__(kind)
        self.remark = Remark(kind, **params)
