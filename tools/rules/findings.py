"""What an audit reports: a line for each given code, and findings about them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from tools.base.remarks import Remark
from tools.kbli.catalogue import Entry
from tools.kbli.company import GivenCode
from tools.reference.facts import Sourced

Severity = Literal["blocks", "review", "note"]
SEVERITIES: tuple[Severity, ...] = ("blocks", "review", "note")

Kind = Literal[
    "unknown_code", "not_five_digits", "duplicate", "wrong_edition", "title_mismatch",
    "edition_inferred", "retired", "reused_number", "narrowed", "split",
    "wholesale_retail", "single_purpose", "limited_purpose",
    "closed", "foreign_cap", "reserved_for_msme", "partnership", "other_requirements", "regional",
    "producer_retail", "joint_venture", "sector_duty", "sector_unknown", "sector_capital",
    "not_a_business",
    "risk", "risk_unknown", "scale_unavailable", "investment",
    "unrelated", "missing_activity", "fit_unknown", "not_checked", "unclear_input",
]  # fmt: skip

RISK_NOTES: tuple[Kind, ...] = ("risk", "risk_unknown")

Change = Literal["unchanged", "renumbered", "merged", "split", "reused"]


@dataclass(frozen=True, slots=True)
class Detail:
    """A finding's parameters. Each rule defines its own, beside the code that finds them."""


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    severity: Severity
    codes: tuple[str, ...]
    detail: Detail = Detail()
    sources: tuple[Sourced, ...] = field(default=(), compare=False)
    """Not compared: the same rule under a later date is the same finding."""


@dataclass(frozen=True, slots=True)
class Subject:
    """A code as it was given, and those of its 2025 codes that a finding is about."""

    code: str
    heirs: tuple[str, ...]
    undecided: bool = False
    """The code was split, and may become another heir instead."""


@dataclass(frozen=True, slots=True)
class Unclear(Detail):
    remark: Remark
    file_name: str


@dataclass(frozen=True, slots=True)
class Line:
    given: GivenCode
    entry: Entry | None
    """None when neither edition has the number."""
    assumed: bool = False
    """Both editions have the number and nothing tells which is meant, so it is read as 2025."""
    change: Change | None = None
    """What the 2025 edition did to it; only for a five-digit 2020 code."""
    options: tuple[Entry, ...] = ()
    """The 2025 codes that it is or may become, the likeliest first if `ranked`."""
    brokerage: tuple[Entry, ...] = ()
    """Heirs that only a middleman in this business would need."""
    ranked: bool = False

    @property
    def code(self) -> str:
        return self.given.code

    @property
    def successors(self) -> tuple[Entry, ...]:
        return self.options + self.brokerage if self.change else ()

    @property
    def true_options(self) -> tuple[Entry, ...]:
        """Without a number that the table links to itself although its meaning changed."""
        return tuple(o for o in self.options if self.change != "reused" or o.code != self.code)

    @property
    def sole_heir(self) -> Entry | None:
        """The 2025 code, when no person has to choose it."""
        return self.options[0] if len(self.options) == len(self.true_options) == 1 else None

    def subject(self, heirs: Iterable[str]) -> Subject:
        return Subject(self.code, tuple(dict.fromkeys(heirs)), len(self.options) > 1)


def unclear_input(remark: Remark, codes: Iterable[str], file_name: str) -> Finding:
    return Finding("unclear_input", "review", tuple(codes), Unclear(remark, file_name))


def codes_of(lines: Iterable[Line]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(line.code for line in lines))


def titled(entry: Entry) -> str:
    return f"{entry.code} {entry.title}"
