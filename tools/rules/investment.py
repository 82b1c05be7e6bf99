"""The capital that a foreign-owned company must pay up, and the investment that it must plan."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from tools.kbli.catalogue import Entry
from tools.kbli.company import Profile
from tools.reading.places import distinct
from tools.reference.facts import Facts, Restriction, Sourced
from tools.rules.combination import MANUFACTURING, likeliest, split_into_entities
from tools.rules.findings import Detail, Line

Counting = Literal["by_location", "by_class", "by_regency", "by_production_line"]
Assumption = Counting | Literal["one_heir", "supporting_earns", "consulting_apart"]

_BY_CLASS = ("41", "42", "43", "46")
_FOOD_SERVICE = "56"
_CONSTRUCTION_CONSULTING = "7110"


@dataclass(frozen=True, slots=True)
class Capital(Detail):
    """Amounts are in rupiah, over all the companies that the codes need."""

    companies: int
    locations: int
    units: int
    per_unit: int
    per_company: int
    paid_up: int | None
    """None when a sector's law sets a figure that is not known."""
    ordinary_units: int
    """Those that no sector's law governs."""
    sector: tuple[tuple[str, int | None], ...]
    """The codes whose capital a sector's law sets, with its figure where that is known."""
    assumptions: tuple[Assumption, ...]
    sources: tuple[Sourced, ...] = field(compare=False)

    @property
    def investment(self) -> int | None:
        """The plan must be above this."""
        return None if self.sector else self.units * self.per_unit


def capital(lines: Sequence[Line], profile: Profile, facts: Facts) -> Capital | None:
    if not profile.foreign_owned:
        return None
    entries = list(dict.fromkeys(likeliest(line, facts) for line in lines if line.options))
    if not entries:
        return None
    per_unit, per_company = facts.rules["investment_per_unit"], facts.rules["paid_up_capital"]
    sector = {entry: row for entry in entries if (row := _sector_rule(entry, facts))}
    figures = [
        [sector[entry].rupiah for entry in entity if entry in sector] or [per_company.rupiah]
        for entity in split_into_entities(entries, facts)
    ]
    known = all(all(entity) for entity in figures)
    regencies, locations = _places(profile)
    assumptions = _assumptions(lines, entries)
    sources: list[Sourced] = [per_unit, per_company, *sector.values()]
    if "supporting_earns" in assumptions:
        sources.append(facts.rules["supporting_codes"])
    return Capital(
        companies=len(figures),
        locations=locations if "by_location" in assumptions else regencies,
        units=_units(entries, regencies, locations),
        per_unit=per_unit.rupiah,
        per_company=per_company.rupiah,
        paid_up=sum(max(filter(None, entity)) for entity in figures) if known else None,
        ordinary_units=_units(
            [entry for entry in entries if entry not in sector], regencies, locations
        ),
        sector=tuple((entry.code, row.rupiah) for entry, row in sector.items()),
        assumptions=assumptions,
        sources=tuple(sources),
    )


def _sector_rule(entry: Entry, facts: Facts) -> Restriction | None:
    return next((row for row in facts.limits_on(entry.code) if row.rule == "sector_capital"), None)


def _places(profile: Profile) -> tuple[int, int]:
    """Regencies and locations. Three shops are in three regencies unless theirs are named."""
    places = distinct(profile.locations)
    locations = max(len(places), profile.location_count or 1)
    all_named = places and all(place.regency for place in places)
    return len(places) if all_named else locations, locations


def _counting(entry: Entry) -> Counting:
    if entry.code.startswith(_FOOD_SERVICE) and not entry.is_brokerage:
        return "by_regency"
    if entry.code.startswith(_BY_CLASS):
        return "by_class"
    return "by_production_line" if entry.code.startswith(MANUFACTURING) else "by_location"


def _units(entries: Sequence[Entry], regencies: int, locations: int) -> int:
    digits_and_times: dict[Counting, tuple[int, int]] = {
        "by_location": (5, locations),
        "by_regency": (2, regencies),
        "by_class": (4, 1),
        "by_production_line": (5, 1),
    }
    units = {}
    for entry in entries:
        digits, times = digits_and_times[_counting(entry)]
        units[entry.code[:digits]] = times
    return sum(units.values())


def _assumptions(lines: Sequence[Line], entries: Sequence[Entry]) -> tuple[Assumption, ...]:
    assumed: list[Assumption] = [*dict.fromkeys(map(_counting, entries))]
    if sum(entry.code.startswith(_CONSTRUCTION_CONSULTING) for entry in entries) > 1:
        assumed.append("consulting_apart")
    if any(len(line.options) > 1 for line in lines):
        assumed.append("one_heir")
    if any(line.given.role == "supporting" for line in lines):
        assumed.append("supporting_earns")
    return tuple(assumed)
