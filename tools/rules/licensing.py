"""Risk level and licence, which belong to code, scope and scale together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

from rapidfuzz import fuzz, process, utils

from tools.kbli.catalogue import Entry
from tools.kbli.company import Scale
from tools.reference.facts import Facts, RiskLevel, RiskRow
from tools.reference.issuing_times import IssuingTimes
from tools.rules.findings import Detail, Finding, Line, Subject

_LEVELS: tuple[RiskLevel, ...] = get_args(RiskLevel)
_SAME_SCOPE = 90
_MOST_HEIRS = 3


@dataclass(frozen=True, slots=True)
class Licence:
    scale: Scale | None
    rows: tuple[RiskRow, ...]
    """The scope that the company holds, or else every scope. Empty when OSS's table has none."""
    times: IssuingTimes | None = field(default=None, compare=False, repr=False)
    others: tuple[RiskRow, ...] = ()
    """The code's other scopes, when one is singled out."""
    usual_refused: bool = False
    """No scope is singled out, and the one that most companies need lacks this scale."""

    @property
    def days(self) -> int | None:
        """How long OSS takes to issue it, where it gives one time."""
        if not (self.times and self.rows):
            return None
        return self.times.days(self.rows[0].code, self.scale, self.levels)

    @property
    def levels(self) -> list[RiskLevel]:
        """Those that can apply at this scale, lowest first."""
        found = {level for row in self.rows for level in row.at(self.scale)}
        return [level for level in _LEVELS if level in found]

    @property
    def refused(self) -> bool:
        """OSS has the code, but not at this scale."""
        return bool(self.rows) and len(self.scopes_refused) == len(self.rows)

    @property
    def scopes_refused(self) -> list[RiskRow]:
        return [row for row in self.rows if not row.at(self.scale)]


@dataclass(frozen=True, slots=True)
class Risk(Detail):
    subject: Subject
    licence: Licence


def licence_for(code: str, scope: str, scale: Scale | None, facts: Facts) -> Licence:
    rows = facts.risks.get(code, ())
    if scope and len(rows) > 1:
        same = process.extractOne(
            scope,
            [row.scope for row in rows],
            scorer=fuzz.ratio,
            processor=utils.default_process,
            score_cutoff=_SAME_SCOPE,
        )
        if same:
            own = rows[same[2]]
            others = tuple(row for row in rows if row is not own)
            return Licence(scale, (own,), facts.issuing_times, others)
    usual_refused = (
        scale == "large"
        and len({bool(row.besar) for row in rows}) > 1
        # The row only says which scope is usual: OSS's own table says if one is still missing.
        and any(row.rule == "scale_unavailable" for row in facts.limits_on(code))
    )
    return Licence(scale, tuple(rows), facts.issuing_times, usual_refused=usual_refused)


def line_licence(line: Line, scale: Scale | None, facts: Facts) -> Licence:
    """Over all the 2025 codes that it may become; not known if any of theirs is not."""
    heirs = _described(line) or line.options
    if len(heirs) == 1:
        return licence_for(heirs[0].code, line.scope, scale, facts)
    each = [licence_for(heir.code, line.scope, scale, facts) for heir in heirs]
    known = all(licence.rows for licence in each)
    return Licence(scale, tuple(row for licence in each for row in licence.rows) if known else ())


def licensing_findings(line: Line, scale: Scale | None, facts: Facts) -> Iterator[Finding]:
    codes, sources, heirs = (line.code,), (facts.risk_source,), _described(line)
    if line.options and not heirs:
        risk = Risk(line.subject(()), Licence(scale, ()))
        yield Finding("risk_unknown", "note", codes, risk, sources)
    for heir in heirs:
        licence = licence_for(heir.code, line.scope, scale, facts)
        risk = Risk(line.subject([heir.code]), licence)
        if licence.refused:
            rule = facts.rules["scale_unavailable"]
            yield Finding("scale_unavailable", "review", codes, risk, (rule,))
        else:
            yield Finding("risk" if licence.rows else "risk_unknown", "note", codes, risk, sources)


def _described(line: Line) -> Sequence[Entry]:
    """Among many heirs only the likeliest is worth describing; the split asks for a choice."""
    if len(line.plausible) <= _MOST_HEIRS and (line.ranked or not line.unlikely):
        return line.plausible
    return line.options[:1] if line.ranked else ()
