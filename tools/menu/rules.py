"""Entries of the rulebook, and the firm's notes, that a look-up found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tools.menu.tool import Result
from tools.reference.rulebook import Note, Rule


@dataclass(frozen=True)
class Rules(Result):
    rules: Sequence[Rule | Note]
    """Best first."""
    aside: bool = False
    """Something else answers the question, so all are folded."""

    @property
    def confidential(self) -> bool:  # type: ignore[override]
        return any(isinstance(rule, Note) for rule in self.rules)

    def recap(self) -> dict[str, Any]:
        return {"rules": [rule.key for rule in self.rules]}
