"""The rulebook as a table, and the version of it that ships. Run it to get that as CSV."""

import csv
import re
import sys
import tomllib
from collections import Counter
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

from tools.base.language import UserError
from tools.reference.dataset import Dataset

Confidence = Literal["high", "medium", "not sourced"]
Figure = Literal[
    "paid_up_capital", "investment_minimum", "cap",
    "bali_codes_2020", "capped_fields", "closed_fields", "single_purpose_codes",
]  # fmt: skip
PLACEHOLDER = re.compile(r"\{(\w+)(?::(\d{5}))?\}")
"""A figure that another table holds: `{paid_up_capital}`, or `{cap:53200}` for one code's."""

MOST_SENTENCES = 8_000
"""The look-up's memory grows with the square of the questions and sentences that it learns from."""
_NEWEST_SOURCE = date(2026, 11, 23)


class RulebookRow(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    id: str = Field(pattern=r"^[a-z][a-z0-9-]*$", max_length=60)
    question_en: str
    question_id: str
    answer_en: str
    answer_id: str
    basis_en: str = ""
    basis_id: str = ""
    """Needed only where the basis has words to translate."""
    as_of: date
    confidence: Confidence
    source: str = ""
    see: str = ""
    """The ids of related entries, separated by spaces."""
    asks_en: str = ""
    """Other ways to ask, one on each line."""
    asks_id: str = ""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.id.startswith("note-"):
            raise ValueError("ids that begin with note- belong to the firm's notes")
        if self.confidence != "not sourced" and not (self.basis_en and self.source):
            raise ValueError("a sourced answer needs basis_en and source")
        for text in (self.question_en, self.question_id, self.answer_en, self.answer_id):
            for found in PLACEHOLDER.finditer(text):
                if found[1] not in get_args(Figure) or (found[1] == "cap") != bool(found[2]):
                    raise ValueError(f"{found[0]} is not a figure that the tables hold")
        return self


class _Table(Dataset[RulebookRow]):
    @cached_property
    def records(self) -> tuple[RulebookRow, ...]:
        rows = super().records
        ids = Counter(row.id for row in rows)
        if twice := [name for name, times in ids.items() if times > 1]:
            raise UserError(f"The rulebook has more than one row for {twice[0]}.")
        if unknown := [name for row in rows for name in row.see.split() if name not in ids]:
            raise UserError(f"The see column names {unknown[0]}, which has no row.")
        texts = ((r.asks_en, r.asks_id, r.answer_en, r.answer_id) for r in rows)
        size = sum(2 + len(re.split(r"\n+|\. ", "\n".join(each))) for each in texts)
        if size > MOST_SENTENCES:
            raise UserError(f"A rulebook may hold {MOST_SENTENCES:,} questions and sentences.")
        return rows


def shipped_rulebook() -> Dataset[RulebookRow]:
    blank = dict.fromkeys(RulebookRow.model_fields, "") | {"as_of": str(_NEWEST_SOURCE)}
    rows = [
        blank | {"id": name} | cells
        for path in sorted((Path(__file__).parent / "data" / "rulebook").glob("*.toml"))
        for name, cells in tomllib.loads(path.read_text(encoding="utf-8")).items()
    ]
    return _Table(
        "rulebook",
        RulebookRow,
        ("id",),
        "model-written from the sources named in each row",
        _NEWEST_SOURCE,
        rows,
        optional=("basis_id", "see", "asks_en", "asks_id"),
    )


if __name__ == "__main__":
    # Without the mark, Excel does not read the file as UTF-8.
    sys.stdout.write("\ufeff")
    writer = csv.DictWriter(sys.stdout, RulebookRow.model_fields)
    writer.writeheader()
    writer.writerows(shipped_rulebook().rows)
