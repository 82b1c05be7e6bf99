"""What the model needs to decide: the few codes that compete, and the rules that may apply."""

from collections.abc import Sequence
from typing import Any

from tools.base.language import Language
from tools.base.text import shorten
from tools.kbli.catalogue import Entry
from tools.menu.turn_input import TurnInput
from tools.reading.codes import find_codes
from tools.reference.rulebook import Note, Rule
from tools.rules.verdict import verdict
from tools.search.engine import Activity, Hit

_LEADERS = {1: 4, 2: 3, 3: 2, 4: 2}
_LEADER_TEXT, _FOLLOWER_TEXT = 240, 80
_TITLE = 90
_RULE_TEXT = 600


def shortlist(activities: Sequence[Activity], turn: TurnInput) -> dict[str, Any]:
    leaders = _LEADERS.get(len(activities), 1)
    lists = [_candidates(activity, leaders, turn) for activity in activities]
    if len(lists) <= 1:
        return {"candidates": lists[0] if lists else []}
    return {
        "activities": [
            {"activity": shorten(activity.text, 80), "candidates": candidates}
            for activity, candidates in zip(activities, lists, strict=True)
        ]
    }


def rule_for_model(rule: Rule | Note, turn: TurnInput) -> dict[str, Any]:
    if isinstance(rule, Note):
        question, text = rule.question, rule.answer
        extra = {"is": "the firm's own note"}
    else:
        question, text = rule.question(Language.EN), rule.answer(Language.EN)
        extra = {"basis": rule.basis(Language.EN), "confidence": rule.confidence}
    turn.given.quoted.update(given.code for given in find_codes(text))
    return {"id": rule.key, "on": question, "says": shorten(text, _RULE_TEXT), **extra}


def _candidates(activity: Activity, leaders: int, turn: TurnInput) -> list[dict[str, Any]]:
    """The best hits, then the first one's near rivals that search missed, then the other hits."""
    search, query, hits = turn.knowledge.search, activity.text, activity.hits
    found = [hit.entry for hit in hits]
    missed = [Hit(entry, 0) for entry in search.rivals(found[0], query) if entry not in found]
    ordered = [*hits[:leaders], *missed[: leaders // 2 or 1], *hits[leaders:]]
    competing = [hit.entry for hit in ordered[: leaders + 2]]
    turn.given.add(hit.entry for hit in ordered)
    described = [
        _described(hit, query, competing if rank < leaders else None, turn)
        for rank, hit in enumerate(ordered[: 2 * leaders])
    ]
    return described + [_named(hit.entry) for hit in ordered[2 * leaders :]]


def _named(entry: Entry) -> dict[str, Any]:
    return {"code": entry.code, "title": shorten(entry.title, _TITLE)}


def _described(
    hit: Hit, query: str, competing: Sequence[Entry] | None, turn: TurnInput
) -> dict[str, Any]:
    knowledge, entry = turn.knowledge, hit.entry
    longest = _LEADER_TEXT if competing else _FOLLOWER_TEXT
    described: dict[str, Any] = {
        **_named(entry),
        "text": knowledge.search.evidence(entry, query, longest),
        "edition": entry.edition != 2025 and entry.edition,
        "team_chose_it_for": hit.precedent and hit.precedent.description,
    }
    if competing:
        others = [other for other in competing if other != entry]
        exclusions = knowledge.search.contrast(entry, others, query)[:2]
        described["excludes"] = [f"{each.text} -> {' '.join(each.see)}" for each in exclusions]
        described["verdict"] = verdict(entry, turn.profile, knowledge, query)
        pointed = (knowledge.catalogue.get(c, entry.edition) for e in exclusions for c in e.see)
        turn.given.add(filter(None, pointed))
    return {key: value for key, value in described.items() if value}
