"""Actions on codes."""

import json
from collections.abc import Sequence
from typing import Any, Self

from pydantic import Field

from bot.base.actions import Action
from tools.kbli.catalogue import Edition, Entry

# Slack allows 2,000 characters in a button's value.
LONGEST_QUERY = 300


class AboutCodes(Action):
    codes: list[tuple[str, Edition]] = Field(min_length=1)
    query: str = ""
    """The description that led to them."""

    @classmethod
    def of(cls, entries: Sequence[Entry], query: str = "") -> Self:
        codes = [(entry.code, entry.edition) for entry in entries]
        return cls(codes=codes, query=query if len(query) <= LONGEST_QUERY else "")

    @property
    def value(self) -> str:
        return self.model_dump_json()

    @classmethod
    def _fields(cls, value: str) -> dict[str, Any]:
        return dict(json.loads(value))


class ShowDetails(AboutCodes, id="details"):
    pass


class Compare(AboutCodes, id="compare"):
    pass


class MarkRight(AboutCodes, id="right"):
    pass
