"""A requested change to one client, and the record that it would produce."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Self

from tools.base.remarks import Problem, Remark
from tools.base.stored import Stored
from tools.base.text import listed, shorten
from tools.clients.conversions import (
    Conversion,
    Heirs,
    by_old_code,
    conversions,
    converted,
    old_lines,
)
from tools.clients.records import Client, HeldCode, places_named
from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode, Place, Profile, Role, Scale, State
from tools.reading.names import name_key
from tools.reading.places import distinct
from tools.reference.knowledge import Knowledge
from tools.rules.editions import read_editions
from tools.rules.findings import Line

MAX_CODES = 500
MAX_LENGTHS = {"name": 120, "province": 20_000, "business": 2_000, "note": 300}

Action = Literal["edit", "migrate", "archive", "restore", "undo"]
PROFILE_FIELDS = {"business", "foreign_owned", "foreign_share", "scale", "province", "nib"}


class CodeChange(Stored):
    code: str
    edition: Edition | None = None
    role: Role | None = None
    state: State | None = None
    seen: State | None = None
    """Where a paper shows it. Unlike `state`, this never takes a code off the NIB."""
    note: str | None = None
    scope: str | None = None
    licence_status: str | None = None

    @classmethod
    def of(cls, line: Line) -> Self:
        """A guessed edition stays open, so that the preview shows both meanings again."""
        given = line.given
        return cls(
            code=line.code,
            edition=line.entry.edition if line.entry and not line.assumed else None,
            role=given.role,
            seen=given.state,
            scope=given.scope or None,
            licence_status=given.licence_status or None,
        )


class Change(Stored):
    """A field that is None stays as it is."""

    client: str = ""
    action: Action = "edit"
    add: Sequence[CodeChange] = ()
    """Codes to add or update; for migrate, heirs that were named without their old codes."""
    remove: Sequence[str] = ()
    heirs: Heirs | None = None
    undoes: int | None = None
    """The version to undo, when it must not be a later one."""
    new_name: str | None = None
    business: str | None = None
    nib: str | None = None
    foreign_owned: bool | None = None
    foreign_share: float | None = None
    scale: Scale | None = None
    province: str | None = None
    """Every location, in words."""

    @classmethod
    def with_profile(cls, profile: Profile, **fields: Any) -> Self:
        return cls(
            business=profile.business and shorten(profile.business, MAX_LENGTHS["business"]),
            foreign_owned=profile.foreign_owned,
            foreign_share=profile.foreign_share,
            scale=profile.scale,
            province="; ".join(map(str, profile.locations)) or None,
            **fields,
        )


def changed(
    before: Client | None, change: Change, knowledge: Knowledge
) -> tuple[Client, list[Conversion]]:
    """Raises Problem for what cannot be saved. An undo is not made here, but from history."""
    current = before or Client(name=_valid_name(change.client))
    # Adding a code to an archived client brings it back, which the preview shows.
    archived = change.action == "archive" or (
        current.archived and change.action != "restore" and not change.add
    )
    update = {"codes": _without(current, change.remove), "archived": archived}
    client = current.model_copy(update=update | _profile_update(current, change))
    done = _conversions(client, change, knowledge)
    codes = converted(client.codes, done) if done else client.codes
    return with_codes(client, _with(codes, change, knowledge)), done


def with_codes(client: Client, codes: Sequence[HeldCode]) -> Client:
    if len(codes) > MAX_CODES:
        raise Problem("clients.too_many_codes", most=MAX_CODES)
    return client.model_copy(update={"codes": tuple(codes)})


def _profile_update(client: Client, change: Change) -> dict[str, Any]:
    update = {f: value for f in PROFILE_FIELDS if (value := getattr(change, f)) is not None}
    for field in {"province", "business"} & update.keys():
        update[field] = _within_limit(field, update[field]) or None
    if "province" in update:
        named = places_named(update["province"] or "")
        # "Bali" alone does not forget the regencies that are known there.
        known = [place for place in client.locations if Place(place.province) in named]
        places = update["locations"] = distinct([*named, *known])
        update["province"] = ", ".join(Profile(locations=places).provinces) or update["province"]
    if change.nib is not None:
        update["nib"] = _valid_nib(change.nib)
    if change.foreign_share is not None:
        update["foreign_owned"] = change.foreign_share > 0
    elif change.foreign_owned is not None and not change.foreign_owned:
        update["foreign_share"] = None
    if change.new_name is not None:
        update["name"] = _valid_name(change.new_name)
    return update


def _valid_nib(written: str) -> str | None:
    digits = re.sub(r"[\s.-]", "", written)
    if not re.fullmatch(r"(?:[0-9]{13})?", digits):
        raise Problem("clients.not_an_nib", text=shorten(written, 30))
    return digits or None


def _valid_name(name: str) -> str:
    name = _within_limit("name", name)
    if not name_key(name):
        raise Problem("clients.no_name")
    return name


def _within_limit(field: str, text: str) -> str:
    text = " ".join(text.replace("\0", " ").split())
    if len(text) > (limit := MAX_LENGTHS[field]):
        raise Problem(
            "clients.too_long", field=Remark(f"clients.{field}"), length=len(text), limit=limit
        )
    return text


def _without(client: Client, remove: Sequence[str]) -> tuple[HeldCode, ...]:
    """A removal is a bare number, or "2020:52291" where the client holds it in both editions."""
    for wanted in remove:
        matches = [held.key for held in client.codes if wanted in (held.code, held.key)]
        if not matches:
            raise Problem("clients.not_held", name=client.name, code=shorten(wanted, 20))
        if len(matches) > 1:
            raise Problem("clients.held_twice", name=client.name, code=wanted)
    return tuple(x for x in client.codes if x.code not in remove and x.key not in remove)


def _conversions(client: Client, change: Change, knowledge: Knowledge) -> list[Conversion]:
    """An edit converts only the codes that it gives heirs for."""
    chosen = change.heirs or {}
    if change.action != "migrate":
        lines = old_lines(client, knowledge) if chosen else []
        return conversions((line for line in lines if line.code in chosen), chosen)
    lines = old_lines(client, knowledge)
    if missing := sorted(chosen.keys() - {line.code for line in lines}):
        raise Problem("migration.not_held", name=client.name, code=missing[0])
    heirs = {heir.code for line in lines for heir in line.successors}
    held = {each.code for each in client.codes if each.edition == 2025}
    bare = [each.code for each in change.add if each.code in heirs or each.code not in held]
    done = conversions(lines, by_old_code(client.name, lines, bare, chosen))
    if done and not any(each.heirs for each in done):
        codes = listed(line.code for line in lines)
        raise Problem("migration.choose_heirs", codes=codes, name=client.name)
    return done


def _with(codes: Sequence[HeldCode], change: Change, knowledge: Knowledge) -> list[HeldCode]:
    held = {each.key: each for each in codes}
    editions = {each.code: each.edition for each in codes}
    default: Edition | None = 2025 if change.action == "migrate" else None
    stated = [a.edition or default or editions.get(a.code) for a in change.add]
    if not all(stated):
        given = [GivenCode(a.code, edition=e) for a, e in zip(change.add, stated, strict=True)]
        lines, _ = read_editions(given, knowledge)
        stated = [x.given.edition or (x.entry.edition if x.entry else None) for x in lines]
    for addition, edition in zip(change.add, stated, strict=True):
        entry = knowledge.require(addition.code, edition)
        if not entry.is_leaf:
            raise Problem("clients.higher_level", code=entry.code)
        new = HeldCode(entry.code, entry.edition)
        held[new.key] = _updated(held.get(new.key, new), addition)
    return list(held.values())


def _updated(held: HeldCode, change: CodeChange) -> HeldCode:
    wanted = {
        "role": change.role,
        "state": change.state or (None if held.state == "on_nib" else change.seen),
        "note": change.note and _within_limit("note", change.note),
        "scope": change.scope,
        "licence_status": change.licence_status,
    }
    update: dict[str, Any] = {field: value for field, value in wanted.items() if value is not None}
    if change.state or change.seen == "on_nib":
        update["licensed_as"] = ""
    return replace(held, **update) if update else held
