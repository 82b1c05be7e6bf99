"""The commonest questions that found nothing, which tell the firm what notes to write."""

import re
from collections import Counter
from datetime import timedelta

from db import notes
from db.engine import Database
from tools.reference.rulebook import Note, Rulebook
from tools.search.questions_concepts import load_concepts

_READ, _LISTED = 500, 10
_COMMAND = re.compile(r"(?i)^(?:rules|aturan)[\s:,]+")


async def commonest_unanswered(
    db: Database, days: int, rulebook: Rulebook
) -> list[tuple[str, int]]:
    """Wordings of one question count together, and one that a note now answers is left out."""
    concepts = load_concepts()
    wordings: dict[frozenset[str], str] = {}
    times: Counter[str] = Counter()
    for asked, count in await notes.unanswered(db, timedelta(days=days), _READ):
        question = _COMMAND.sub("", asked)
        gist = concepts.read(question)
        meaning = gist.others | (gist.concepts - concepts.roles.framing)
        if meaning and not any(isinstance(entry, Note) for entry in rulebook.find(question)):
            times[wordings.setdefault(meaning, question)] += count
    return times.most_common(_LISTED)
