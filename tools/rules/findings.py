"""What an audit reports: a line for each given code, and findings about them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from tools.base.remarks import Remark
from tools.kbli.catalogue import Entry
from tools.kbli.company import GivenCode
from tools.kbli.history import Move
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
Lead = Literal["business", "moved", "broker", "same_number", "closest_text", "commonest"]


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
    """None when no edition has the number."""
    assumed: bool = False
    """2020 and 2025 have the number and nothing tells which is meant, so it is read as 2025."""
    inferred: bool = False
    """Its edition is taken from the other codes or the business, not from what is said of it."""
    change: Change | None = None
    """What the 2025 edition did to it; only for a five-digit code of an older one."""
    options: tuple[Entry, ...] = ()
    """The 2025 codes that it is or may become, the likeliest first."""
    ranked: bool = False
    """They are ordered by what is said of the business."""
    lead: Lead | None = None
    """Why the first of several options is likeliest. None when nothing sets it ahead."""
    unlikely: frozenset[Entry] = frozenset()
    """Options that nothing about the company points to, so no warning is given on them."""
    brokerage: tuple[Entry, ...] = ()
    """Heirs that only a middleman in this business would need."""
    fringe: tuple[Entry, ...] = ()
    """Where its side lines moved, which few of its holders need."""
    moves: tuple[Move, ...] = ()
    """The successors that the official table does not give."""
    described_scope: str = ""
    """The scope that the description of the business names, where no NIB gives one."""

    @property
    def code(self) -> str:
        return self.given.code

    @property
    def scope(self) -> str:
        return self.given.scope or self.described_scope

    @property
    def plausible(self) -> tuple[Entry, ...]:
        if not self.unlikely:
            return self.options
        return tuple(option for option in self.options if option not in self.unlikely)

    @property
    def successors(self) -> tuple[Entry, ...]:
        """Every 2025 code that a person may choose for an older one."""
        return self.options + self.brokerage + self.fringe if self.change else ()

    @property
    def sole_heir(self) -> Entry | None:
        """The 2025 code, when no person has to choose it."""
        is_settled = len(self.options) == 1 and not self.move(self.options[0])
        return self.options[0] if is_settled else None

    @property
    def proposed(self) -> Entry | None:
        return self.options[0] if self.lead else self.sole_heir

    @property
    def change_for_it(self) -> Change | None:
        """A code that only gave up its brokerage was not split, to the business itself."""
        if self.change != "split" or not self.sole_heir:
            return self.change
        return "unchanged" if self.sole_heir.code == self.code else "renumbered"

    def move(self, heir: Entry) -> Move | None:
        return next((move for move in self.moves if move.new == heir.code), None)

    def subject(self, heirs: Iterable[str]) -> Subject:
        return Subject(self.code, tuple(dict.fromkeys(filter(None, heirs))), len(self.options) > 1)


def unclear_input(remark: Remark, codes: Iterable[str], file_name: str) -> Finding:
    return Finding("unclear_input", "review", tuple(codes), Unclear(remark, file_name))


def codes_of(lines: Iterable[Line]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(line.code for line in lines))


def titled(entry: Entry) -> str:
    return f"{entry.code} {entry.title}"
