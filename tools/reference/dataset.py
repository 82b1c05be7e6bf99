"""A named, dated table. The shipped version and one that an operator loads are read alike."""

import csv
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Generic, Self, TypeVar

from pydantic import BaseModel, ValidationError

from tools.base.language import UserError

Row = TypeVar("Row", bound=BaseModel)
Cells = Sequence[Mapping[str, str]]


@dataclass(frozen=True)
class Difference(Generic[Row]):
    added: tuple[Row, ...]
    removed: tuple[Row, ...]
    changed: tuple[tuple[Row, Row], ...]
    """The row before, and after."""

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed)


@dataclass(frozen=True)
class Dataset(Generic[Row]):
    kind: str
    row_type: type[Row]
    key: tuple[str, ...]
    """The columns by which a row is recognised in another version."""
    source: str
    as_of: date
    rows: Cells
    """As text, the way a CSV file and Postgres hold them."""
    optional: tuple[str, ...] = ()
    """Columns that a version may leave out."""

    def version(self, source: str, as_of: date, rows: Cells) -> Self:
        return replace(self, source=source, as_of=as_of, rows=rows)

    @cached_property
    def records(self) -> tuple[Row, ...]:
        # A misnamed column must not read as "no level" or "no condition".
        columns = {*self.optional, *(self.rows[0] if self.rows else ())}
        if missing := sorted(set(self.row_type.model_fields) - columns):
            raise UserError(f"The {self.kind} table needs the columns {', '.join(missing)}.")
        return tuple(self._record(number, row) for number, row in enumerate(self.rows, start=1))

    def since(self, earlier: "Dataset[Row]") -> Difference[Row]:
        """A row that only has a new date has not changed."""
        old, new = earlier._by_key(), self._by_key()
        pairs = ((old[key], new[key]) for key in new if key in old)
        return Difference(
            tuple(new[key] for key in new if key not in old),
            tuple(old[key] for key in old if key not in new),
            tuple((was, now) for was, now in pairs if _undated(was) != _undated(now)),
        )

    def _by_key(self) -> dict[object, Row]:
        seen: Counter[object] = Counter()
        keyed: dict[object, Row] = {}
        for record in self.records:
            key = tuple(getattr(record, column) for column in self.key)
            seen[key] += 1
            keyed[key, seen[key]] = record
        return keyed

    def _record(self, number: int, row: Mapping[str, str]) -> Row:
        try:
            return self.row_type.model_validate({name: cell for name, cell in row.items() if cell})
        except ValidationError as error:
            first = error.errors()[0]
            column = "".join(map(str, first["loc"][:1]))
            where = f", {column} {row.get(column, '')!r}" if column else ""
            raise UserError(f"Data row {number} of {self.kind}{where}: {first['msg']}.") from None


def shipped_csv(name: str) -> Cells:
    path = Path(__file__).parent / "data" / f"{name}.csv"
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _undated(record: BaseModel) -> dict[str, object]:
    return record.model_dump(exclude={"as_of"})
