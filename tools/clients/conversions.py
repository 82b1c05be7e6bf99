"""What each of a client's older codes becomes, given what people have chosen."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from tools.base.remarks import Problem
from tools.base.text import listed, shorten
from tools.clients.records import Client, HeldCode
from tools.kbli.catalogue import Entry
from tools.reference.knowledge import Knowledge
from tools.rules.conversion import convert, convert_entry
from tools.rules.findings import Line

Heirs = Mapping[str, Sequence[str]]
"""The 2025 codes chosen for each older code. With none, the old code stays as it is."""


@dataclass(frozen=True, slots=True)
class Conversion:
    line: Line
    heirs: tuple[Entry, ...]
    """Empty while a person has yet to choose."""


def old_lines(client: Client, knowledge: Knowledge) -> list[Line]:
    """With the heirs of each split ranked by the client's business and its other codes."""
    if all(held.edition == 2025 for held in client.codes):
        return []
    lines = [Line(held.as_given(), _entry(held, knowledge)) for held in client.codes]
    return [line for line in convert(lines, client.business, knowledge) if line.change]


def old_line(held: HeldCode, knowledge: Knowledge) -> Line:
    """With its heirs, unranked."""
    return convert_entry(knowledge.require(held.code, held.edition), knowledge)


def _entry(held: HeldCode, knowledge: Knowledge) -> Entry | None:
    if held.edition == 2025:
        return knowledge.catalogue.get(held.code)
    return knowledge.require(held.code, held.edition)


def conversions(lines: Iterable[Line], chosen: Heirs) -> list[Conversion]:
    """Only a code with one heir is converted unasked: choosing is for a person."""
    return [
        Conversion(line, heirs_among(line, chosen[line.code]))
        if line.code in chosen
        else Conversion(line, (line.sole_heir,) if line.sole_heir else ())
        for line in lines
    ]


def heirs_among(line: Line, codes: Sequence[str]) -> tuple[Entry, ...]:
    successors = {heir.code: heir for heir in line.successors}
    if strangers := [shorten(code, 20) for code in codes if code not in successors]:
        raise Problem(
            "migration.not_its_heir", new=listed(strangers), old=line.code, heirs=listed(successors)
        )
    return tuple(successors[code] for code in dict.fromkeys(codes))


def by_old_code(name: str, lines: Sequence[Line], codes: Iterable[str], paired: Heirs) -> Heirs:
    """Adds bare 2025 codes to the old codes that they are meant for, beside any lone heir."""
    claims = {code: _claimants(code, lines) for code in codes}
    chosen = {old: list(heirs) for old, heirs in paired.items()}
    # An heir of several splits goes to those that would otherwise have none.
    for code, claimants in sorted(claims.items(), key=lambda claim: len(claim[1])):
        if not claimants:
            raise Problem("migration.heir_of_nothing", code=shorten(code, 20), name=name)
        for line in [each for each in claimants if each.code not in chosen] or claimants[:1]:
            lone = [line.sole_heir.code] if line.sole_heir else []
            chosen.setdefault(line.code, lone).append(code)
    return chosen


def _claimants(code: str, lines: Sequence[Line]) -> list[Line]:
    """Brokerage is an heir of whole divisions, so naming it settles no split that it is beside."""
    own = [line for line in lines if any(heir.code == code for heir in line.options)]
    beside = [line for line in lines if any(heir.code == code for heir in line.successors)]
    return own or sorted(beside, key=lambda line: line.sole_heir is None)[:1]


def converted(codes: Sequence[HeldCode], done: Iterable[Conversion]) -> tuple[HeldCode, ...]:
    by_code = {each.line.code: each for each in done if each.heirs}
    result = {held.key: held for held in codes if held.edition == 2025}
    for held in (held for held in codes if held.edition != 2025):
        conversion = by_code.get(held.code)
        if conversion is None:
            result[held.key] = held
            continue
        for heir in conversion.heirs:
            new = _inherited(held, heir.code, conversion.line.change == "reused")
            result[new.key] = _merged(result[new.key], new) if new.key in result else new
    return tuple(result.values())


# Most clients hold the same few codes, which then share one object.
@lru_cache(maxsize=10_000)
def _inherited(held: HeldCode, heir: str, is_reused: bool) -> HeldCode:
    if heir == held.code and not is_reused:
        return replace(held, edition=2025)
    # We have not seen the new number in the deed or on the NIB, but the activity stays licensed.
    licensed_as = held.code if held.state == "on_nib" else ""
    return replace(held, code=heir, edition=2025, state="proposed", licensed_as=licensed_as)


def _merged(first: HeldCode, second: HeldCode) -> HeldCode:
    """A main code decides the role, and nothing that was written about either is dropped."""
    update: dict[str, Any] = {
        field: "; ".join(dict.fromkeys(filter(None, (getattr(x, field) for x in (first, second)))))
        for field in ("note", "scope", "licence_status", "licensed_as")
    }
    leader = second if first.state == "proposed" else first
    is_main = "main" in (first.role, second.role)
    return replace(leader, role="main" if is_main else "supporting", **update)
