"""Codes that one company may not hold together, judged on what the list becomes in 2025."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tools.kbli.catalogue import Entry
from tools.reference.facts import Facts, Restriction
from tools.rules.findings import Detail, Finding, Line, Severity, Subject, codes_of

PURPOSES = ("single_purpose", "limited_purpose")
_TRADE_INTERMEDIARIES = ("4610", "4790")
# Division 33 repairs and installs, so it produces nothing to sell.
MANUFACTURING = tuple(map(str, range(10, 33)))


@dataclass(frozen=True, slots=True)
class Clash(Detail):
    first: tuple[Subject, ...]
    others: tuple[str, ...]
    certain: bool = True
    """False when it depends on the heir chosen, or one side only brokers."""
    held: bool = True
    """False when the codes are only offered or compared."""


def combination_findings(lines: Sequence[Line], facts: Facts) -> Iterator[Finding]:
    yield from _wholesale_with_retail(lines, facts)
    yield from _producer_with_retail(lines, facts)
    for line in lines:
        for option in line.plausible:
            if rule := _purpose_rule(option, facts):
                others = [o for o in lines if o is not line and _differs(o, rule, facts)]
                if others:
                    yield _purpose_finding(line, option, others, rule)


def split_into_entities(entries: Sequence[Entry], facts: Facts) -> list[list[Entry]]:
    """The fewest companies that can hold these 2025 codes between them."""
    by_purpose: dict[str | None, list[Entry]] = {}
    for entry in entries:
        by_purpose.setdefault(_sole_purpose(entry, facts), []).append(entry)
    rest = by_purpose.pop(None, [])
    traders = [entry for entry in rest if not entry.code.startswith(_TRADE_INTERMEDIARIES)]
    wholesales = any(entry.code.startswith("46") for entry in traders)
    retail = [entry for entry in traders if wholesales and entry.code.startswith("47")]
    groups = [[entry for entry in rest if entry not in retail], retail, *by_purpose.values()]
    return [group for group in groups if group]


def likeliest(line: Line, facts: Facts) -> Entry:
    """The 2025 code to plan with. A heir that nobody chose does not cost a second company."""
    if line.ranked:
        return line.options[0]
    return next((o for o in line.options if not _sole_purpose(o, facts)), line.options[0])


def _wholesale_with_retail(lines: Sequence[Line], facts: Facts) -> Iterator[Finding]:
    wholesale, retail = (_in_division(lines, division) for division in ("46", "47"))
    if not (wholesale and retail) or len({line.code for line in wholesale + retail}) < 2:
        return
    rule = facts.rules["wholesale_retail"]
    certain = _surely_trades(wholesale, "46") and _surely_trades(retail, "47")
    yield Finding(
        "wholesale_retail",
        "blocks" if certain and rule.confidence == "high" else "review",
        codes_of(wholesale + retail),
        Clash(tuple(Subject(c, (c,)) for c in codes_of(wholesale)), codes_of(retail), certain),
        (rule,),
    )


def _producer_with_retail(lines: Sequence[Line], facts: Facts) -> Iterator[Finding]:
    def wholly(line: Line, groups: tuple[str, ...]) -> bool:
        own = [o for o in line.options if not o.code.startswith(_TRADE_INTERMEDIARIES)]
        return bool(own) and all(option.code.startswith(groups) for option in own)

    makers = [line for line in lines if wholly(line, MANUFACTURING)]
    if makers and (retail := [line for line in lines if wholly(line, ("47",))]):
        clash = Clash(tuple(Subject(c, (c,)) for c in codes_of(makers)), codes_of(retail))
        rule = facts.rules["producer_retail"]
        yield Finding("producer_retail", "review", codes_of(makers + retail), clash, (rule,))


def _in_division(lines: Sequence[Line], division: str) -> list[Line]:
    def within(line: Line) -> bool:
        if line.plausible:
            return any(option.code.startswith(division) for option in line.plausible)
        return bool(line.options) and all(o.code.startswith(division) for o in line.options)

    return list(filter(within, lines))


def _surely_trades(lines: Sequence[Line], division: Literal["46", "47"]) -> bool:
    """Some line trades its own goods in the division, whichever heir is chosen."""
    return any(
        all(
            option.code.startswith(division) and not option.code.startswith(_TRADE_INTERMEDIARIES)
            for option in line.options
        )
        for line in lines
    )


def _purpose_rule(entry: Entry, facts: Facts) -> Restriction | None:
    rules = facts.limits_on(entry.code)
    return next((r for r in rules if r.rule in PURPOSES), None)


def _sole_purpose(entry: Entry, facts: Facts) -> str | None:
    rule = _purpose_rule(entry, facts)
    return rule.activity_en if rule and rule.rule == "single_purpose" else None


def _differs(other: Line, rule: Restriction, facts: Facts) -> bool:
    """Codes whose rows name the same activity, such as two kinds of shipping, are one purpose."""
    rules = (_purpose_rule(option, facts) for option in other.options)
    return any(each is None or each.activity_en != rule.activity_en for each in rules)


def _purpose_finding(
    line: Line, option: Entry, others: Sequence[Line], rule: Restriction
) -> Finding:
    certain = len(line.options) == 1
    blocks = certain and rule.confidence == "high" and rule.rule == "single_purpose"
    severity: Severity = "blocks" if blocks else "review"
    clash = Clash((line.subject([option.code]),), codes_of(others), certain)
    return Finding(rule.rule, severity, codes_of([line, *others[:20]]), clash, (rule,))
