"""What OSS asks of one code, by scope and scale. It says nothing of who may own the business."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import get_args

from pydantic import BaseModel, ConfigDict

from db import permits as stored
from db.engine import Database
from tools.kbli.company import Scale
from tools.reference.facts import Facts, RiskLevel

OSS_PAGES = "https://oss.go.id/id/kbli"
SCALES: tuple[Scale, ...] = get_args(Scale)
RISK_LABELS: dict[RiskLevel, str] = {
    "R": "Rendah",
    "MR": "Menengah Rendah",
    "MT": "Menengah Tinggi",
    "T": "Tinggi",
}
UNREADABLE = ""
"""Holds the place of an item that OSS lists, and whose words the file lost."""

_LICENCES: dict[RiskLevel, tuple[str, ...]] = {
    "R": (),
    "MR": ("Sertifikat Standar",),
    "MT": ("Sertifikat Standar",),
    "T": ("Izin",),
}


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Authority(_Part):
    name: str
    when: str = ""
    """Empty for every case that no other line names."""


class Duties(_Part):
    authorities: tuple[Authority, ...] = ()
    requirements: tuple[str, ...] = ()
    obligations: tuple[str, ...] = ()

    def issuers(self, foreign_owned: bool | None) -> list[Authority]:
        """A line for a PMA is the most specific, so it wins over the others."""
        for_pma = [Authority(name=each.name) for each in self.authorities if each.when == "PMA"]
        if foreign_owned and for_pma:
            return for_pma
        return [a for a in self.authorities if a.when != "PMA" or foreign_owned is None]


class Row(Duties):
    scale: str
    """A `Scale`, or else OSS's own label."""
    risk: str
    """OSS's label."""
    licences: tuple[str, ...] = ()
    """Beyond the NIB."""
    documents: tuple[str, ...] = ()
    """Their titles, where those say more."""
    time: str = ""
    """Empty when OSS gives none, which never means at once."""
    validity: str = ""
    land_area: str = ""

    @property
    def level(self) -> RiskLevel | None:
        return next((level for level, label in RISK_LABELS.items() if label == self.risk), None)


class Scope(_Part):
    name: str
    """Two scopes of a code can have the same."""
    ministry: str = ""
    rows: tuple[Row, ...] = ()

    def at(self, scale: str | None) -> list[Row]:
        """Never another scale's. OSS can list several rows for one."""
        return [row for row in self.rows if scale in (None, row.scale)]


class Supporting(Duties):
    """A PB UMKU. It belongs to the code, and may have nothing to do with a given business."""

    name: str
    sector: str = ""


class Listing(_Part):
    code: str
    url: str = OSS_PAGES
    scopes: tuple[Scope, ...] = ()
    supporting: tuple[Supporting, ...] = ()
    as_of: date | None = None
    """None when it is made from the table of risk levels, and so has no details."""

    @property
    def levels(self) -> set[tuple[str, RiskLevel | None]]:
        return {(row.scale, row.level) for scope in self.scopes for row in scope.rows}


async def listing(code: str, db: Database, facts: Facts) -> tuple[Listing, bool]:
    """Also says whether a permits file is loaded."""
    row = await stored.details_of(db, code)
    if row is None or row.details is None:
        return from_risk_levels(code, facts), row is not None
    found = Listing.model_validate_json(row.details)
    if found.levels:
        return found.model_copy(update={"as_of": row.as_of}), True
    known = {"url": found.url, "supporting": found.supporting}
    return from_risk_levels(code, facts).model_copy(update=known), True


def from_risk_levels(code: str, facts: Facts) -> Listing:
    scopes = (
        Scope(
            name=risk.scope,
            rows=tuple(
                Row(scale=scale, risk=RISK_LABELS[level], licences=_LICENCES[level])
                for scale, level in risk.levels.items()
                if level
            ),
        )
        for risk in facts.risks.get(code, ())
    )
    return Listing(code=code, scopes=tuple(scopes))


def disagrees(found: Listing, facts: Facts) -> bool:
    """With the table of risk levels, which the verdict uses and whose scopes have other names."""
    known = from_risk_levels(found.code, facts).levels
    return bool(known and found.levels) and known != found.levels


def readable(items: Iterable[str]) -> list[str]:
    return [item for item in items if item != UNREADABLE]


def unreadable(items: Sequence[str]) -> int:
    return items.count(UNREADABLE)
