"""What one code needs: its licence, requirements, obligations and supporting permits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from db.engine import Database
from tools.base.remarks import Problem, Remark
from tools.base.text import listed, shorten
from tools.kbli.catalogue import Entry
from tools.kbli.company import GivenCode, Profile
from tools.menu.tool import Result, label
from tools.menu.turn_input import TurnInput
from tools.reference.knowledge import Knowledge
from tools.reference.permit_scopes import fitting_scope
from tools.reference.permits import (
    Listing,
    Row,
    Scope,
    disagrees,
    listing,
    readable,
    unreadable,
)
from tools.rules.audit import Audit, offered
from tools.rules.verdict import effective, verdict

_THINGS = (
    r"(?:permits?|licen[cs]es?|licensing|requirements|obligations|certificates?|pb[ -]?umku"
    r"|(?:per)?i[zj]in(?:an)?(?:nya)?|(?:per)?syarat(?:an)?(?:nya)?|kewajiban(?:nya)?|sertifikat)"
)
_ASKS = re.compile(
    rf"""(?ix)
    ^\W*(?:please\ |tolong\ )?(?:(?:show|list|and|dan)\ (?:me\ )?)?(?:the\ )?{_THINGS}
        (?:\W*$|[\s:]+(?:for|of|to|needed|required|untuk|buat|apa|(?:mem)?buka|mendirikan|usaha|\d{{5}})\b)
    | \b(?:what|which|apa(?:\ saja|\ aja|kah)?)(?:\ \w+){{0,4}}\ {_THINGS}\b
    | \b{_THINGS}(?:\ \w+){{0,6}}\ apa\b
    | \b(?:needs?|requires?|perlu(?:kah)?|butuh|memerlukan)(?:\ \w+){{0,3}}\ {_THINGS}\b[^.]*\?
    | [?.,;:]\ ?(?:and\ |dan\ )?(?:the\ |its\ )?{_THINGS}(?:\ (?:please|pls|dong|ya))?\W*$
    | \bwhat(?:'s|\ is|\ do|\ does|\ would|\ will)(?:\ \w+){{0,5}}\ (?:need(?:ed)?|required|take)
        \ (?:to\ (?:open|run|start|operate|set\ up|be\ licensed)|for\ \d{{5}})\b
    | \bapa(?:\ saja|\ aja)?\ yang\ di(?:perlukan|butuhkan)
        \ (?:untuk|buat)\ (?:(?:mem)?buka|mendirikan|menjalankan|usaha)\b
    | \bwho\ (?:issues|grants)\b | \bsiapa\ (?:yang\ )?menerbitkan\b
    | \b(?:how\ long|berapa\ (?:lama|hari))(?:\ \w+){{0,8}}\ {_THINGS}\b
    """
)
# These are about a person or about money, and OSS's list for a code does not answer them.
_OTHER_MATTERS = re.compile(
    r"(?i)\b(?:(?:work|stay|residence|driving|driver'?s) (?:permit|licen[cs]e)"
    r"|izin (?:kerja|tinggal)"
    r"|(?:capital|investment|tax|ownership|visa|kitas) (?:requirements|obligations)"
    r"|(?:syarat|persyaratan|kewajiban) (?:modal|investasi|pajak|visa|kitas))"
)
_ASKS_FOR_A_CODE = re.compile(r"(?i)\b(?:what|which) (?:kbli|code)s? for|\b(?:kode|kbli) apa untuk")
_USUAL_FIRST = ("small", "micro", "medium", "large")
_ITEMS_FOR_MODEL, _ITEM_CHARACTERS = 6, 160


@dataclass(frozen=True)
class Permits(Result):
    entry: Entry
    profile: Profile
    listing: Listing
    missing: Remark | None
    """Why there is only a risk level, or not even that."""
    disputed: bool
    """The permits file and the table of risk levels differ on this code."""
    at: int
    """The scope shown."""
    guessed: bool
    """Nothing that was said points to that scope."""
    scale: str | None
    """The scale shown: the company's, or else the usual one for a local business."""
    checked: Audit | None
    """None under an answer that has drawn the verdict already."""

    @property
    def scope(self) -> Scope | None:
        return self.listing.scopes[self.at] if self.listing.scopes else None

    @property
    def rows(self) -> list[Row]:
        return self.scope.at(self.scale) if self.scope else []

    def entries(self) -> list[Entry]:
        return [self.entry]

    def assumed(self) -> Profile | None:
        return self.profile if self.checked else None

    def recap(self) -> dict[str, Any]:
        return {"permits_of": label(self.entry), "scope": self.scope and self.scope.name[:80]}

    def for_model(self) -> dict[str, Any]:
        scopes, scale = self.listing.scopes, self.scale or "any"
        no_row = self.scope and not self.rows
        described = {
            "code": self.entry.code,
            "scope": self.scope and len(scopes) > 1 and shorten(self.scope.name, 100),
            "other_scopes": max(len(scopes) - 1, 0),
            "scale": self.scale,
            "not_offered": no_row and Remark("permits.no_row_for_model", scale=scale),
            **(self._row_for_model(self.rows[0]) if self.rows else {}),
            "may_also_apply": [shorten(each.name, 70) for each in self.listing.supporting[:4]],
            "missing": self.missing,
        }
        return {key: value for key, value in described.items() if value}

    def _row_for_model(self, row: Row) -> dict[str, Any]:
        licence = {"risk": row.risk, "licence": " + ".join(["NIB", *row.licences])}
        if self.missing:
            return licence
        issuers = row.issuers(self.profile.foreign_owned)
        return licence | {
            "time": row.time or "not given",
            "issued_by": [f"{shorten(a.when, 50)}: {a.name}".lstrip(": ") for a in issuers[:4]],
            "requirements": _few(row.requirements),
            "obligations": _few(row.obligations),
        }


@dataclass(frozen=True)
class SupportingPermit(Result):
    entry: Entry
    listing: Listing
    at: int

    def recap(self) -> dict[str, Any]:
        name = shorten(self.listing.supporting[self.at].name, 90)
        return {"supporting_permit": name, "of": label(self.entry)}


def asks_for_permits(text: str) -> bool:
    """Whether it asks what a business needs. The caller sees to it that there is a business."""
    text = _OTHER_MATTERS.sub("", " ".join(text[:2_000].split()))
    return bool(_ASKS.search(_ASKS_FOR_A_CODE.split(text)[0]))


async def permits_for(
    entry: Entry, profile: Profile, description: str, turn: TurnInput, brief: bool = False
) -> Permits:
    """Raises Problem for a group of codes, and for an older code with several heirs."""
    given = [] if brief else [GivenCode(entry.code, edition=entry.edition)]
    description = description or turn.message
    return await look_up_permits(entry, profile, turn.db, turn.knowledge, given, description)


async def look_up_permits(
    entry: Entry,
    profile: Profile,
    db: Database,
    knowledge: Knowledge,
    given: Sequence[GivenCode] = (),
    description: str = "",
    picked: int | None = None,
) -> Permits:
    """`given` are the codes, as they were typed, whose verdict is to come first."""
    entry, profile = _filed_as(entry, knowledge), effective(profile)
    found, loaded = await listing(entry.code, db, knowledge.facts)
    description = f"{description}\n{profile.business or ''}".strip()
    fit = fitting_scope(found.scopes, entry, description, profile.scale, knowledge.search)
    at = picked if picked is not None and picked < len(found.scopes) else fit.at
    rows = found.scopes[at].rows if found.scopes else ()
    offered_at = [scale for scale in _USUAL_FIRST if any(row.scale == scale for row in rows)]
    why = "not_loaded" if not loaded else "no_details" if found.scopes else "nothing_listed"
    return Permits(
        entry,
        profile,
        found,
        None if found.as_of else Remark(f"permits.{why}"),
        disagrees(found, knowledge.facts),
        at,
        at != picked and not fit.described,
        profile.scale or (offered_at[0] if offered_at else None),
        offered(given, profile, knowledge, description=description) if given else None,
    )


def _filed_as(entry: Entry, knowledge: Knowledge) -> Entry:
    """OSS licenses only five-digit KBLI 2025 codes."""
    if not entry.is_leaf:
        leaves = knowledge.catalogue.leaves(entry.edition)
        below = listed((e.code for e in leaves if entry in knowledge.catalogue.parents(e)), 12)
        raise Problem("permits.too_wide", code=entry.code, codes=below)
    line = verdict(entry, Profile(), knowledge).line
    if heir := line.sole_heir:
        return heir
    heirs = listed((heir.code for heir in line.options), 12)
    raise Problem("permits.choose_heir", code=entry.code, edition=entry.edition, codes=heirs)


def _few(items: Sequence[str]) -> list[str | Remark]:
    words = readable(items)
    few: list[str | Remark] = [shorten(item, _ITEM_CHARACTERS) for item in words[:_ITEMS_FOR_MODEL]]
    if more := unreadable(items) + len(words) - len(few):
        few.append(Remark("permits.more_for_model", count=more))
    return few or [Remark("permits.none_listed")]
