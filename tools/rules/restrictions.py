"""Closed fields, and the caps, reservations and closures that bind foreign-owned companies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tools.kbli.catalogue import Entry
from tools.kbli.company import Profile
from tools.reference.facts import Facts, Restriction
from tools.rules.findings import Detail, Finding, Line, Severity, Subject

_FOR_EVERYONE = ("closed", "other_requirements")


@dataclass(frozen=True, slots=True)
class Restricted(Detail):
    subject: Subject
    rows: tuple[Restriction, ...]


def restriction_findings(line: Line, profile: Profile, facts: Facts) -> Iterator[Finding]:
    for rows in grouped(line, line.true_options, facts):
        if _binds(rows[0], profile):
            detail = Restricted(line.subject(row.code or "" for row in rows), rows)
            severity = _severity(rows[0], line, profile)
            yield Finding(rows[0].rule, severity, (line.code,), detail, rows)


def grouped(line: Line, heirs: Sequence[Entry], facts: Facts) -> list[tuple[Restriction, ...]]:
    """Rows that differ only in the activity they name read better as one."""
    rows = [row for heir in heirs for row in facts.restrictions.get(heir.code, [])]
    # A rule written for a 2020 code binds it, wherever the conversion table sends the number.
    own = facts.restrictions_2020.get(line.code, []) if line.change else []
    alike: dict[object, list[Restriction]] = {}
    for row in rows + [row for row in own if row not in rows]:
        key = (row.rule, row.max_foreign_pct, row.region, row.extent, row.confidence)
        alike.setdefault(key, []).append(row)
    return [tuple(group) for group in alike.values()]


def _binds(row: Restriction, profile: Profile) -> bool:
    if row.rule in ("single_purpose", "limited_purpose"):
        return False
    if row.region and profile.locations and row.region not in profile.provinces:
        return False
    return row.rule in _FOR_EVERYONE or bool(profile.foreign_owned)


def _severity(row: Restriction, line: Line, profile: Profile) -> Severity:
    if (row.rule, row.extent, row.confidence) == ("closed", "whole", "high"):
        return "blocks" if len(line.options) == 1 else "review"
    if row.rule in ("partnership", "other_requirements") or (row.region and not profile.locations):
        return "note"
    return "review"
