"""Fills an answer's placeholders from the tables that the rules use, so the two cannot disagree."""

import re
from collections.abc import Iterable
from itertools import groupby

from tools.base.language import Language
from tools.reference.facts import Facts, Restriction
from tools.reference.rulebook_rows import PLACEHOLDER

_NONE_RECORDED = "–"


def filled(text: str, facts: Facts, say: Language) -> str:
    return PLACEHOLDER.sub(lambda found: _figure(found, facts, say) or _NONE_RECORDED, text)


def _figure(found: re.Match[str], facts: Facts, say: Language) -> str:
    def rows(*rules: str) -> list[Restriction]:
        return [row for rows in facts.restrictions.values() for row in rows if row.rule in rules]

    match found[1]:
        case "paid_up_capital":
            return _billions(facts.rules["paid_up_capital"].rupiah, say)
        case "investment_minimum":
            return _billions(facts.rules["investment_per_unit"].rupiah, say)
        case "cap":
            return _joined(
                f"{r.max_foreign_pct}%" for r in rows("foreign_cap") if r.code == found[2]
            )
        case "bali_codes_2020":
            in_bali = (row for row in rows("regional") if row.region == "Bali")
            return _joined(code for row in in_bali for code in row.code_2020.split())
        case "single_purpose_codes":
            confined = rows("single_purpose", "limited_purpose")
            return _joined(row.code.ljust(5, "x") for row in confined if row.code)
        case "closed_fields":
            return "; ".join(_activity(row, say) for row in rows("closed"))
        case _:
            return _caps(rows("foreign_cap"), say)


def _caps(rows: list[Restriction], say: Language) -> str:
    """A line for each percentage. One activity names those of its division under the same law."""
    lines = []
    rows = sorted(rows, key=lambda row: (row.max_foreign_pct, row.code))
    for percent, capped in groupby(rows, lambda row: row.max_foreign_pct):
        fields: dict[tuple[str, str], list[Restriction]] = {}
        divisions: dict[str, str] = {}
        for row in capped:
            division = divisions.setdefault(row.activity_en, (row.code or "")[:2])
            fields.setdefault((division, row.basis.partition(" no. ")[0]), []).append(row)
        lines.append(f"{percent}%: {'; '.join(_field(alike, say) for alike in fields.values())}")
    return "\n".join(lines)


def _field(rows: list[Restriction], say: Language) -> str:
    codes = _joined(f"{row.code}{'†' * (row.extent == 'part')}" for row in rows)
    more = say(" etc.", " dll.") if len({row.activity_en for row in rows}) > 1 else ""
    return f"{_activity(rows[0], say)}{more} ({codes})"


def _activity(row: Restriction, say: Language) -> str:
    activity = say(row.activity_en, row.activity_id)
    return activity[:1].lower() + activity[1:]


def _joined(items: Iterable[str]) -> str:
    return ", ".join(sorted(set(items)))


def _billions(rupiah: int, say: Language) -> str:
    number = f"{rupiah / 1e9:g}"
    return say(f"Rp {number} billion", f"Rp {number.replace('.', ',')} miliar")
