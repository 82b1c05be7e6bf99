"""The scope of a code that a description names, which then decides its licence."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tools.reference.knowledge import Knowledge
from tools.reference.permit_scopes import fitting_scope
from tools.reference.permits import Scope
from tools.rules.findings import Line
from tools.search.excerpt import Mark

_WORD_OR_BREAK = re.compile(r"(?P<break>[,;:/()]|\b(?:atau|dan)\b)|\w{3,}")
_JOINING = ("yang", "untuk", "dengan", "pada")


def with_scope(line: Line, description: str, knowledge: Knowledge) -> Line:
    """Unchanged if an NIB gives the scope, or if the description singles none out."""
    heir = line.proposed
    rows = knowledge.facts.risks.get(heir.code, ()) if heir else ()
    if not (heir and description) or line.given.scope or len(rows) < 2:
        return line
    scopes = [Scope(name=row.scope) for row in rows]
    fit = fitting_scope(scopes, heir, description, None, knowledge.search)
    name = scopes[fit.at].name
    if fit.described and _is_named(name, *knowledge.search.marks(description, [name])):
        return replace(line, described_scope=name)
    return line


def _is_named(scope: str, marks: Sequence[Mark]) -> bool:
    """By most words of one of its phrases: a steak house is no "rumah makan" for being a house."""
    phrases: list[dict[str, bool]] = [{}]
    for word in _WORD_OR_BREAK.finditer(scope.lower()):
        if word["break"]:
            phrases.append({})
        elif word[0] not in _JOINING:
            phrases[-1][word[0]] = any(mark.start <= word.start() < mark.end for mark in marks)
    return any(2 * sum(phrase.values()) > len(phrase) for phrase in phrases)
