"""The nearest businesses that a company may run, for when one code is not open to it."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tools.base.remarks import Problem
from tools.kbli.catalogue import Entry
from tools.kbli.company import Company, GivenCode, Profile
from tools.menu.audit_codes import audit_company
from tools.menu.compare_codes import Side, side_of
from tools.menu.get_code import exclusions
from tools.menu.tool import Result, label
from tools.menu.turn_input import TurnInput
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, offered
from tools.rules.verdict import Verdict, verdict

_MOST, _MOST_OF_ITS_CLASS, _MOST_BARRED = 4, 2, 5
_TERMS = 4
# What nearness adds to a search score, of which the best is 1.5: by the digits shared.
_SHARED_DIGITS = {4: 0.45, 3: 0.3, 2: 0.2}
# All of so small a division are one trade, as 55 is. Those of retail are not.
_SMALL_DIVISION, _SAME_TRADE = 20, 0.35
# Small, but of unrelated trades: a funeral home is no alternative to a spa.
_MIXED_DIVISIONS = ("69", "74", "82", "96")
_POINTED_AT = 0.2
_NEAR = 0.5


@dataclass(frozen=True)
class Alternatives(Result):
    """Each is another business. None lets the company do what the first code covers."""

    original: Verdict
    entry: Entry
    sides: Sequence[Side]
    checked: Audit
    also_barred: Sequence[Entry]

    def entries(self) -> list[Entry]:
        return [each.entry for each in self.sides]

    def recap(self) -> dict[str, Any]:
        return {"other_businesses_than": label(self.entry), **super().recap()}


async def instead_of(given: GivenCode, profile: Profile, turn: TurnInput) -> Result:
    """What replaces an older code is its conversion."""
    entry = turn.knowledge.require(given.code, given.edition)
    if entry.edition != 2025:
        return await audit_company(Company((given,), profile), turn)
    return await asyncio.to_thread(alternatives, entry, profile, turn.knowledge)


def alternatives(entry: Entry, profile: Profile, knowledge: Knowledge) -> Alternatives:
    if not entry.is_leaf:
        raise Problem("browse.too_wide", code=entry.code)
    original = verdict(entry, replace(profile, business=None), knowledge)
    as_pma = original.if_foreign.ownership
    # With no owners named, a limit on foreign ones is the likely reason for asking.
    if profile.foreign_owned is None and as_pma and as_pma.status not in ("open", "unknown"):
        original = original.if_foreign
    chosen, barred, classes = list[Entry](), list[Entry](), Counter[str]()
    for near in _nearest(entry, knowledge):
        judged = verdict(near, original.profile, knowledge)
        if judged.barred or judged.licence.refused:
            barred.append(near)
        elif classes[near.code[:4]] < (
            _MOST_OF_ITS_CLASS if near.code[:4] == entry.code[:4] else 1
        ):
            classes[near.code[:4]] += 1
            chosen.append(near)
        if len(chosen) == _MOST:
            break
    codes = [GivenCode(each.code, edition=2025) for each in chosen]
    return Alternatives(
        original,
        entry,
        [side_of(each, [entry], knowledge) for each in chosen],
        offered(codes, original.profile, knowledge),
        barred[:_MOST_BARRED],
    )


def _nearest(entry: Entry, knowledge: Knowledge) -> list[Entry]:
    catalogue = knowledge.catalogue
    gloss = catalogue.glossary.get(entry.code)
    words = [gloss.english, gloss.indonesian, *gloss.english_terms[:_TERMS]] if gloss else []
    # A code for what is "not classified elsewhere" would only be a way around the restriction.
    others = [o for o in catalogue.leaves() if o != entry and "YTDL" not in o.title.upper()]
    hits = knowledge.search.rank(" ".join(words) or entry.title, others)
    scores = {hit.entry.code: hit.score for hit in hits}
    pointed = tuple(see.code for each in exclusions(entry, catalogue) for see in each.see)
    beside = sum(other.code[:2] == entry.code[:2] for other in others)
    one_trade = beside <= _SMALL_DIVISION and entry.code[:2] not in _MIXED_DIVISIONS

    def nearness(other: Entry) -> float:
        digits = [n for n in _SHARED_DIGITS if other.code[:n] == entry.code[:n]]
        score, shared = scores.get(other.code, 0), _SHARED_DIGITS[max(digits)] if digits else 0
        if one_trade and digits:
            shared += _SAME_TRADE
        return score + shared + _POINTED_AT * other.code.startswith(pointed)

    return sorted((each for each in others if nearness(each) >= _NEAR), key=nearness, reverse=True)
