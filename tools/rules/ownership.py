"""How far a code is open to foreign owners: the strictest of the limits that bind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from tools.kbli.company import Profile
from tools.rules.findings import Line
from tools.rules.restrictions import Limit, on_plausible_heirs

Status = Literal["closed", "reserved", "capped", "conditions", "unknown", "open"]
Reason = Literal[
    "closed", "indonesians_only", "closed_in_region", "reserved", "capped",
    "depends_on_heir", "maybe_closed_in_region", "scale", "part_closed_in_region",
    "joint_venture", "not_a_business", "region_matters", "part", "duty", "unknown", "open",
]  # fmt: skip
"""Strictest first."""

_RANK = {reason: rank for rank, reason in enumerate(get_args(Reason))}
_STATUS: dict[Reason, Status] = {
    "closed": "closed",
    "indonesians_only": "closed",
    "closed_in_region": "closed",
    "reserved": "reserved",
    "capped": "capped",
    "not_a_business": "unknown",
    "unknown": "unknown",
    "open": "open",
}
_WHATEVER_THE_EXTENT: dict[str, Reason] = {
    "joint_venture": "joint_venture",
    "scale_unavailable": "scale",
    "not_a_business": "not_a_business",
    "sector_unknown": "unknown",
    "partnership": "duty",
    "other_requirements": "duty",
    "sector_duty": "duty",
}


@dataclass(frozen=True, slots=True)
class Ownership:
    reason: Reason
    max_foreign_pct: int | None = None
    region: str = ""
    higher_cap_pct: int | None = None

    @property
    def status(self) -> Status:
        return _STATUS.get(self.reason, "conditions")


OPEN, UNKNOWN = Ownership("open"), Ownership("unknown")


def ownership(line: Line, binding: Sequence[Limit], profile: Profile, refused: bool) -> Ownership:
    """`refused`: OSS does not offer the code at the large scale that every PMA has."""
    least = Ownership("scale") if refused else OPEN
    if not line.change:
        found = [least, *(_under(limit, profile) for limit in binding)] if binding else [least]
        return min(found, key=_strictness) if line.options else UNKNOWN
    # Only a description can rule an heir out: without one, the status is that of them all.
    by_heir = {heir.code: [least] for heir in (line.plausible if line.ranked else line.options)}
    for limit in on_plausible_heirs(line, binding) if line.ranked else binding:
        under = _under(limit, profile)
        # A province closed the old number itself, whichever heir replaces it.
        if under.reason == "closed_in_region" and limit.by_old_number:
            return under
        for heir in [limit.code] if limit.code and not line.sole_heir else list(by_heir):
            by_heir.setdefault(heir, []).append(under)
    each = {min(found, key=_strictness) for found in by_heir.values()} or {UNKNOWN}
    strictest = min(each, key=_strictness)
    alike = len({found.status for found in each}) == 1 or strictest.status == "unknown"
    return strictest if alike else Ownership("depends_on_heir")


def _strictness(found: Ownership) -> tuple[int, int]:
    return _RANK[found.reason], found.max_foreign_pct or 0


def _under(limit: Limit, profile: Profile) -> Ownership:
    row, whole = limit.row, limit.reach == "whole"
    if row.rule in _WHATEVER_THE_EXTENT:
        return Ownership(_WHATEVER_THE_EXTENT[row.rule])
    if row.region and not profile.locations:
        return Ownership("region_matters", region=row.region)
    if row.rule == "regional":
        partly: Reason = (
            "part_closed_in_region" if limit.reach == "part" else "maybe_closed_in_region"
        )
        return Ownership("closed_in_region" if whole else partly, region=row.region)
    if not whole:
        return Ownership("part")
    if row.rule == "foreign_cap":
        reason: Reason = "capped" if row.max_foreign_pct else "indonesians_only"
        return Ownership(reason, row.max_foreign_pct, higher_cap_pct=row.higher_cap_pct)
    return Ownership("closed" if row.rule == "closed" else "reserved")
