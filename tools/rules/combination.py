"""Codes that one company may not hold together, judged on what the list becomes in 2025."""

from collections.abc import Iterator, Sequence
from typing import Literal

from tools.base.language import Language
from tools.base.text import listed
from tools.kbli.catalogue import Entry
from tools.reference.facts import Facts, Restriction
from tools.rules.findings import Finding, Line, codes_of

_TRADE_INTERMEDIARIES = ("4610", "4790")


def combination_findings(lines: Sequence[Line], facts: Facts, say: Language) -> Iterator[Finding]:
    yield from _wholesale_with_retail(lines, facts, say)
    for line in lines:
        for option in line.options:
            rule = _purpose_rule(option, facts)
            if rule and (others := [other for other in lines if _differs(other, line, option)]):
                yield _purpose_finding(line, option, others, rule, say)


def split_into_entities(entries: Sequence[Entry], facts: Facts) -> list[list[Entry]]:
    """The fewest companies that can hold these 2025 codes between them."""
    alone = [e for e in entries if (r := _purpose_rule(e, facts)) and r.rule == "single_purpose"]
    rest = [entry for entry in entries if entry not in alone]
    traders = [entry for entry in rest if not entry.code.startswith(_TRADE_INTERMEDIARIES)]
    wholesales = any(entry.code.startswith("46") for entry in traders)
    retail = [entry for entry in traders if wholesales and entry.code.startswith("47")]
    groups = [[entry for entry in rest if entry not in retail], retail, *([e] for e in alone)]
    return [group for group in groups if group]


def _wholesale_with_retail(lines: Sequence[Line], facts: Facts, say: Language) -> Iterator[Finding]:
    wholesale, retail = (_in_division(lines, division) for division in ("46", "47"))
    if not (wholesale and retail) or len({line.code for line in wholesale + retail}) < 2:
        return
    rule = facts.rules["wholesale_retail"]
    certain = _surely_trades(wholesale, "46") and _surely_trades(retail, "47")
    sides = [listed(codes_of(side)) for side in (wholesale, retail)]
    if certain:
        message = say(
            "Wholesale ({}) and retail ({}) in one company is refused in practice.",
            "Perdagangan besar ({}) dan eceran ({}) dalam satu perusahaan ditolak dalam praktik.",
        )
        action = say(
            "Use two entities, or drop one side.", "Pakai dua badan usaha, atau lepas salah satu."
        )
    else:
        message = say(
            "Wholesale ({}) may not be combined with retail ({}). Here one side is a trade "
            "intermediary or depends on the 2025 code chosen.",
            "Perdagangan besar ({}) tidak boleh digabung dengan eceran ({}). Di sini salah satunya "
            "perantara dagang atau bergantung pada kode 2025 yang dipilih.",
        )
        action = say(
            "Check before filing; two entities is the usual fix.",
            "Periksa sebelum mendaftar; biasanya dipakai dua badan usaha.",
        )
    unknown = say(
        "whether PP 3/2026 changed it is not known", "belum diketahui apakah PP 3/2026 mengubahnya"
    )
    yield Finding(
        "wholesale_retail",
        "blocks" if certain and rule.confidence == "high" else "review",
        codes_of(wholesale + retail),
        message.format(*sides),
        action,
        f"{rule.cite(say)}; {unknown}",
    )


def _in_division(lines: Sequence[Line], division: str) -> list[Line]:
    return [line for line in lines if any(o.code.startswith(division) for o in line.options)]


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
    rules = facts.restrictions.get(entry.code, [])
    return next((r for r in rules if r.rule in ("single_purpose", "limited_purpose")), None)


def _differs(other: Line, line: Line, option: Entry) -> bool:
    return other is not line and bool(other.options) and other.options != (option,)


def _purpose_finding(
    line: Line, option: Entry, others: Sequence[Line], rule: Restriction, say: Language
) -> Finding:
    name, rest = line.name_as([option.code], say), listed(codes_of(others))
    codes = codes_of([line, *others[:20]])
    if rule.rule == "limited_purpose":
        message = say(
            f"{name} is a limited-purpose code, and the list also has {rest}.",
            f"{name} adalah kode bertujuan terbatas, dan daftar ini juga memuat {rest}.",
        )
        action = say(
            "Check that these lines are allowed beside it.",
            "Periksa apakah kegiatan itu boleh menyertainya.",
        )
        return Finding("limited_purpose", "review", codes, message, action, rule.cite(say))
    message = say(
        f"{name} is a single-purpose code: its company may run no other line, such as {rest}.",
        f"{name} adalah kode tujuan tunggal: perusahaannya tidak boleh menjalankan usaha lain, "
        f"seperti {rest}.",
    )
    action = say("Give it a company of its own.", "Tempatkan di perusahaan tersendiri.")
    certain = rule.confidence == "high" and len(line.options) == 1
    return Finding(
        "single_purpose", "blocks" if certain else "review", codes, message, action, rule.cite(say)
    )
