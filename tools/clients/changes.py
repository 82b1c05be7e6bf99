"""A requested change to one client, and the record that it would produce."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from tools.base.remarks import Problem, Remark
from tools.base.stored import Stored
from tools.base.text import listed, shorten
from tools.clients.records import Client, HeldCode, places_named
from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode, Profile, Role, Scale, State
from tools.reading.names import name_key
from tools.reference.knowledge import Knowledge
from tools.rules.conversion import convert_entry
from tools.rules.editions import read_editions

MAX_CODES = 500
_MAX_LENGTHS = {"name": 120, "nib": 20, "province": 20_000, "business": 2_000, "note": 300}
_STANDING = {"role", "state", "scope", "licence_status"}

Action = Literal["edit", "migrate", "archive", "restore", "undo"]
PROFILE_FIELDS = {"business", "foreign_owned", "foreign_share", "scale", "province", "nib"}


class CodeChange(Stored):
    code: str
    edition: Edition | None = None
    role: Role | None = None
    state: State | None = None
    note: str | None = None
    scope: str | None = None
    licence_status: str | None = None


class Change(Stored):
    """A field that is None stays as it is."""

    client: str = ""
    action: Action = "edit"
    add: Sequence[CodeChange] = ()
    """Codes to add or update; for migrate, the chosen heirs of splits."""
    remove: Sequence[str] = ()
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
            business=profile.business and shorten(profile.business, _MAX_LENGTHS["business"]),
            foreign_owned=profile.foreign_owned,
            foreign_share=profile.foreign_share,
            scale=profile.scale,
            province="; ".join(map(str, profile.locations)) or None,
            **fields,
        )


def changed(before: Client | None, change: Change, knowledge: Knowledge) -> Client:
    """Raises Problem for what cannot be saved. An undo is not made here, but from history."""
    current = before or Client(name=_valid_name(change.client))
    codes = _without(current, change.remove)
    if change.action == "migrate":
        codes = _migrated(codes, change.add, knowledge)
    codes = _with(codes, change.add, knowledge, 2025 if change.action == "migrate" else None)
    if len(codes) > MAX_CODES:
        raise Problem("clients.too_many_codes", most=MAX_CODES)
    update = _profile_update(change)
    if change.new_name is not None:
        update["name"] = _valid_name(change.new_name)
    # Adding a code to an archived client brings it back, which the preview shows.
    archived = change.action == "archive" or (
        current.archived and change.action != "restore" and not change.add
    )
    return current.model_copy(update=update | {"codes": tuple(codes), "archived": archived})


def _profile_update(change: Change) -> dict[str, Any]:
    update = {f: value for f in PROFILE_FIELDS if (value := getattr(change, f)) is not None}
    for field in {"province", "business", "nib"} & update.keys():
        update[field] = _within_limit(field, update[field]) or None
    if "province" in update:
        places = update["locations"] = places_named(update["province"] or "")
        update["province"] = ", ".join(Profile(locations=places).provinces) or update["province"]
    if change.foreign_share is not None:
        update["foreign_owned"] = change.foreign_share > 0
    elif change.foreign_owned is False:
        update["foreign_share"] = None
    return update


def _valid_name(name: str) -> str:
    name = _within_limit("name", name)
    if not name_key(name):
        raise Problem("clients.no_name")
    return name


def _within_limit(field: str, text: str) -> str:
    text = " ".join(text.replace("\0", " ").split())
    if len(text) > (limit := _MAX_LENGTHS[field]):
        raise Problem(
            "clients.too_long", field=Remark(f"clients.{field}"), length=len(text), limit=limit
        )
    return text


def _without(client: Client, remove: Sequence[str]) -> list[HeldCode]:
    """A removal is a bare number, or "2020:52291" where the client holds it in both editions."""
    for wanted in remove:
        matches = [held.key for held in client.codes if wanted in (held.code, held.key)]
        if not matches:
            raise Problem("clients.not_held", name=client.name, code=shorten(wanted, 20))
        if len(matches) > 1:
            raise Problem("clients.held_twice", name=client.name, code=wanted)
    return [held for held in client.codes if held.code not in remove and held.key not in remove]


def _with(
    codes: Sequence[HeldCode],
    additions: Sequence[CodeChange],
    knowledge: Knowledge,
    default_edition: Edition | None,
) -> list[HeldCode]:
    held = {each.key: each for each in codes}
    held_editions = {each.code: each.edition for each in codes}
    given = [
        GivenCode(a.code, edition=a.edition or default_edition or held_editions.get(a.code))
        for a in additions
    ]
    readings, _ = read_editions(given, knowledge)
    for addition, reading in zip(additions, readings, strict=True):
        edition = reading.given.edition or (reading.entry.edition if reading.entry else None)
        entry = knowledge.require(addition.code, edition)
        if not entry.is_leaf:
            raise Problem("clients.higher_level", code=entry.code)
        new = HeldCode(code=entry.code, edition=entry.edition)
        update = addition.model_dump(include=_STANDING, exclude_none=True)
        if addition.note is not None:
            update["note"] = _within_limit("note", addition.note)
        held[new.key] = held.get(new.key, new).model_copy(update=update)
    return list(held.values())


def _migrated(
    codes: Sequence[HeldCode], chosen: Sequence[CodeChange], knowledge: Knowledge
) -> list[HeldCode]:
    """A split with no chosen heir stays as it is: choosing is for a person."""
    chosen_codes = {each.code for each in chosen}
    result = {held.key: held for held in codes if held.edition == 2025}
    undecided = []
    for held in (held for held in codes if held.edition == 2020):
        line = convert_entry(knowledge.require(held.code, 2020), knowledge)
        heirs = [heir for heir in line.successors if heir.code in chosen_codes]
        if line.sole_heir and line.sole_heir not in heirs:
            heirs.append(line.sole_heir)
        if not heirs:
            undecided.append(f"{held.code} ({listed(heir.code for heir in line.options)})")
            result[held.key] = held
        for heir in heirs:
            # A new number is not yet in the deed or on the NIB.
            state = held.state if heir.code == held.code else "proposed"
            new = held.model_copy(update={"code": heir.code, "edition": 2025, "state": state})
            # Of codes that merge, a main one decides the role, and no note is dropped.
            if other := result.get(new.key):
                role = "main" if "main" in (other.role, new.role) else "supporting"
                note = "; ".join(dict.fromkeys(filter(None, (other.note, new.note))))
                new = other.model_copy(update={"role": role, "note": note})
            result[new.key] = new
    if undecided and set(result.values()) == set(codes):
        raise Problem("clients.choose_heirs", codes=listed(undecided, 4))
    return list(result.values())
