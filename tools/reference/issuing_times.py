"""How long OSS takes to issue a licence: the one part of the permits file kept in memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class IssuingTimes:
    """By risk level and not by scope, whose names differ from the table of risk levels'."""

    _days: Mapping[str, int] = field(default_factory=dict)

    def days(self, code: str, scale: str | None, levels: Sequence[str]) -> int | None:
        """None unless there is one level, and OSS gives one time for all its scopes."""
        return self._days.get(time_key(code, scale, levels[0])) if len(levels) == 1 else None


def time_key(code: str, scale: str | None, level: str | None) -> str:
    return f"{code} {scale} {level}"
