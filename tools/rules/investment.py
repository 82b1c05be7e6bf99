"""The investment that a foreign-owned company must plan, counted in units."""

from collections.abc import Sequence
from dataclasses import dataclass

from tools.kbli.catalogue import Entry
from tools.reference.facts import Facts
from tools.rules.findings import Detail, Finding, Line, codes_of

_BY_CLASS = ("41", "42", "43", "46")
_FOOD_SERVICE = "56"


@dataclass(frozen=True, slots=True)
class Investment(Detail):
    units: int
    per_unit: int
    paid_up: int
    assumptions: tuple[str, ...]


def count_units(lines: Sequence[Line]) -> int:
    return len({_unit(line.options[0]) for line in lines if line.options})


def investment_finding(lines: Sequence[Line], facts: Facts) -> Finding:
    units, rule = count_units(lines), facts.rules["investment_per_unit"]
    paid_up = facts.rules["paid_up_capital"].rupiah
    investment = Investment(units, rule.rupiah, paid_up, _assumptions(lines))
    return Finding("investment", "note", codes_of(lines), investment, (rule,))


def _unit(entry: Entry) -> str:
    if entry.code.startswith(_FOOD_SERVICE) and not entry.is_brokerage:
        return _FOOD_SERVICE
    return entry.code[:4] if entry.code.startswith(_BY_CLASS) else entry.code


def _assumptions(lines: Sequence[Line]) -> tuple[str, ...]:
    divisions = {line.options[0].code[:2] for line in lines if line.options}
    applies = {
        "one_location": True,
        "by_class": bool(divisions & set(_BY_CLASS)),
        "one_regency": _FOOD_SERVICE in divisions,
        "production_lines": any("10" <= division <= "33" for division in divisions),
        "one_heir": any(len(line.options) > 1 for line in lines),
        "supporting_earns": any(line.given.role == "supporting" for line in lines),
    }
    return tuple(name for name in applies if applies[name])
