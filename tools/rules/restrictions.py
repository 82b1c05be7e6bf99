"""Which rows of the restriction tables bind a company, and how serious each one is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tools.kbli.catalogue import Catalogue
from tools.kbli.company import Profile
from tools.reference.facts import Facts, Restriction, Sourced
from tools.rules.combination import PURPOSES
from tools.rules.findings import Detail, Finding, Line, Severity, Subject
from tools.rules.licensing import licence_for

Reach = Literal["whole", "part", "inherited"]
"""`inherited`: the row names a 2020 code that this one came from, and may not reach it."""

_FOR_EVERYONE = ("closed", "other_requirements", "not_a_business", "scale_unavailable")
_ELSEWHERE = (*PURPOSES, "sector_capital")
_NOTES = ("partnership", "other_requirements", "sector_duty", "sector_unknown")
_SPARING_THE_LICENSED = ("foreign_cap", "reserved_for_msme", "joint_venture")
# These leave the rest of the code open, which is worth saying only if nothing else limits it.
_EXCEPTIONS = ("closed", "foreign_cap", "reserved_for_msme")


class Limit(NamedTuple):
    """A row, as it falls on one 2025 code."""

    code: str
    """Empty when the activity is now under a code that is no heir of the one held."""
    row: Restriction
    reach: Reach
    ancestor: str = ""
    by_old_number: bool = False
    """The row names the 2020 code that the company holds."""


@dataclass(frozen=True, slots=True)
class Restricted(Detail):
    subjects: tuple[Subject, ...]
    reach: Reach
    cap: int | None
    region: str
    activities: tuple[str, ...]
    rows: tuple[Restriction, ...] = field(compare=False)
    ancestors: tuple[str, ...] = ()
    """The 2020 codes that it inherits the row from."""
    foreign: bool = True
    share: float | None = None
    """The company's foreign share, if there is a cap to hold it against."""
    unlocated: bool = False
    """The row is for one province, and the company's is not known."""
    licensed: bool = False
    """The company holds the code already."""
    rest_open: bool = False

    @property
    def within_cap(self) -> bool:
        return self.share is not None and self.share <= (self.cap or 0)

    @property
    def within_higher_cap(self) -> bool:
        """Over the usual cap, but not over the one that some holders get."""
        higher = self.rows[0].higher_cap_pct
        return not self.within_cap and self.share is not None and self.share <= (higher or 0)


def limits(line: Line, profile: Profile, facts: Facts, catalogue: Catalogue) -> list[Limit]:
    found: list[Limit] = []
    for heir in line.options:
        found += _on(heir.code, facts, catalogue)
    if old := catalogue.in_2020(line.entry) if line.entry else []:
        # A rule written for a 2020 code binds it, wherever the conversion table sends the number.
        rows = facts.restrictions_2020.get(old[0].code, ()) if len(old) == 1 else ()
        named = {row.region for row in rows}
        found = [f for f in found if f.row not in rows or f.code != f.row.code]
        found = [f for f in found if f.reach != "inherited" or f.row.region not in named]
        found += _by_old_number(rows, line)
    return [limit for limit in found if _binds(limit, line, profile, facts)]


def _by_old_number(rows: Sequence[Restriction], line: Line) -> Iterator[Limit]:
    successors = {entry.code for entry in line.successors}
    placed = {row.rule for row in rows if row.code in successors}
    for row in rows:
        if row.rule == "regional":
            # The province closed the whole number, which is only a part of some of its heirs.
            reach = row.extent if row.condition_en else "whole"
            yield Limit(row.code or "", row, reach, by_old_number=True)
        elif not row.code or row.code in successors:
            yield Limit(row.code or "", row, row.extent, by_old_number=True)
        elif row.rule not in placed:
            yield Limit("", row, "part", by_old_number=True)


def on_plausible_heirs(line: Line, binding: Sequence[Limit]) -> Sequence[Limit]:
    """Without the limits that the company would meet only under an heir that it will not take."""
    if not line.unlikely:
        return binding
    unlikely, every = ({heir.code for heir in heirs} for heirs in (line.unlikely, line.options))

    def bears(limit: Limit) -> bool:
        rule = limit.row.rule
        if limit.code not in unlikely or every <= {f.code for f in binding if f.row.rule == rule}:
            return True
        return limit.by_old_number and (rule == "regional" or not line.ranked)

    return list(filter(bears, binding))


def restriction_findings(
    line: Line, binding: Sequence[Limit], profile: Profile, facts: Facts
) -> Iterator[Finding]:
    """Rows that differ only in the activity that they name make one finding."""
    alike: dict[object, list[Limit]] = {}
    for limit in binding:
        row = limit.row
        key = (row.rule, row.max_foreign_pct, row.region, limit.reach, row.confidence)
        alike.setdefault(key, []).append(limit)
    here = [limit for limit in binding if profile.locations or not limit.row.region]
    rest_open = all(each.reach == "part" and each.row.rule in _EXCEPTIONS for each in here)
    licensed = bool(profile.existing) or line.given.state == "on_nib"
    for group in alike.values():
        row, reach = group[0].row, group[0].reach
        rows = tuple({id(limit.row): limit.row for limit in group}.values())
        # A province closed the old number itself, so no choice of heir escapes it.
        every_heir = row.rule == "regional" and reach == "whole" and group[0].by_old_number
        heirs = () if every_heir and not line.sole_heir else (limit.code for limit in group)
        detail = Restricted(
            subjects=(line.subject(heirs),),
            reach=reach,
            cap=row.max_foreign_pct,
            region=row.region,
            activities=tuple(each.activity_en for each in rows),
            rows=rows,
            ancestors=tuple(dict.fromkeys(each.ancestor for each in group if each.ancestor)),
            foreign=bool(profile.foreign_owned),
            share=profile.foreign_share if row.max_foreign_pct else None,
            unlocated=bool(row.region and not profile.locations),
            licensed=licensed,
            rest_open=rest_open and row.rule in _EXCEPTIONS,
        )
        sources: tuple[Sourced, ...] = rows
        if licensed and row.rule in _SPARING_THE_LICENSED and not detail.within_cap:
            sources += (facts.rules["earlier_approvals"],)
        yield Finding(row.rule, _severity(row, detail, line), (line.code,), detail, sources)


def _on(code: str, facts: Facts, catalogue: Catalogue) -> list[Limit]:
    found = [Limit(code, row, row.extent) for row in facts.limits_on(code)]
    # A cap on the whole code is the sector's law, which is then no longer unknown.
    if len(found) > 1 and any(f.row.rule == "foreign_cap" and f.reach == "whole" for f in found):
        found = [limit for limit in found if limit.row.rule != "sector_unknown"]
    # A province closes numbers, where the investment list names activities. So a heir that has
    # no row of its own may still be refused.
    for old in catalogue.predecessors(code):
        for row in facts.restrictions_2020.get(old.code, ()):
            if row.rule == "regional" and all(f.row.region != row.region for f in found):
                found.append(Limit(code, row, "inherited", old.code))
    return found


def _binds(limit: Limit, line: Line, profile: Profile, facts: Facts) -> bool:
    row = limit.row
    if row.rule in _ELSEWHERE:
        return False
    if row.region in profile.outside and not profile.locations:
        return False
    if row.region and profile.locations and row.region not in profile.provinces:
        return False
    if row.rule == "scale_unavailable":
        return licence_for(limit.code, line.scope, profile.scale, facts).usual_refused
    if row.rule == "reserved_for_msme" and profile.scale == "large":
        return True
    return row.rule in _FOR_EVERYONE or bool(profile.foreign_owned)


def _severity(row: Restriction, detail: Restricted, line: Line) -> Severity:
    if row.rule in _NOTES or detail.unlocated or detail.within_cap:
        return "note"
    certain = detail.reach == "whole" and row.confidence == "high" and len(line.options) == 1
    return "blocks" if row.rule == "closed" and certain and not detail.licensed else "review"
