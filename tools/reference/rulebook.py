"""Sourced answers on capital, permits and procedure, and the firm's own notes beside them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache

from tools.base.language import Language
from tools.reference.facts import Facts
from tools.reference.rulebook_figures import filled
from tools.reference.rulebook_rows import PLACEHOLDER, Confidence, RulebookRow
from tools.search.questions import Topic, Topics
from tools.search.questions_concepts import lines, load_concepts
from tools.search.questions_notes import Texts

_OWN_PLACES = 3


@dataclass(frozen=True)
class Rule:
    id: str
    confidence: Confidence
    as_of: date
    source: str
    _row: RulebookRow = field(repr=False)
    _facts: Facts = field(repr=False, compare=False)

    @property
    def key(self) -> str:
        return self.id

    @property
    def see(self) -> list[str]:
        return self._row.see.split()

    def question(self, say: Language) -> str:
        return filled(say(self._row.question_en, self._row.question_id), self._facts, say)

    def answer(self, say: Language) -> str:
        return filled(say(self._row.answer_en, self._row.answer_id), self._facts, say)

    def basis(self, say: Language) -> str:
        return say(self._row.basis_en, self._row.basis_id or self._row.basis_en)

    def topic(self) -> Topic:
        asks = lines(f"{self._row.asks_en}\n{self._row.asks_id}")
        # A list from the tables would draw every question that names one of its businesses.
        answers = (PLACEHOLDER.sub("", text) for text in (self._row.answer_en, self._row.answer_id))
        return Topic((*map(self.question, Language), *asks), tuple(answers))


@dataclass(frozen=True, slots=True)
class Note:
    id: int
    question: str
    answer: str
    author: str
    written_on: date

    @property
    def key(self) -> str:
        return f"note-{self.id}"


class Notes:
    """The notes in force, ready to be searched."""

    def __init__(self, notes: Sequence[Note] = (), earlier: "Notes | None" = None) -> None:
        # Of two notes that match equally, the newer comes first.
        self.newest_first = sorted(notes, key=lambda note: -note.id)
        texts = [(note.question, note.answer) for note in self.newest_first]
        self.texts: Texts = Texts(texts, earlier.texts if earlier else None)


class Rulebook:
    def __init__(self, facts: Facts, notes: Notes | None = None) -> None:
        self._notes = notes or Notes()
        self.notes = self._notes.newest_first
        self.rules = [
            Rule(row.id, row.confidence, row.as_of, row.source, row, facts)
            for row in facts.tables["rulebook"].records
        ]

    def get(self, key: str) -> Rule | Note | None:
        return self._by_key.get(key.strip(" ?").lower())

    def find(self, question: str, limit: int = 3, *, lenient: bool = False) -> list[Rule | Note]:
        """Best first. Unless lenient, nothing is found when no answer is likely to apply."""
        if named := self.get(question):
            return [named]
        gist = load_concepts().read(question)
        rules = [(self.rules[at], s) for at, s in self.topics.rank(gist, limit, lenient)]
        notes = [(self.notes[at], s) for at, s in self._notes.texts.rank(gist, limit, lenient)]
        if notes and not lenient and not answers([rule for rule, _ in rules]):
            # What the sources leave open is what the firm writes notes for.
            rules = []
        ranked: list[tuple[Rule | Note, float]] = [*notes, *rules]
        found = [entry for entry, _ in sorted(ranked, key=lambda pair: -pair[1])]
        if lenient and found and isinstance(found[0], Rule):
            # A broad question, such as how to set up a PMA, needs the entries around the best one.
            found[_OWN_PLACES:_OWN_PLACES] = [self._by_key[key] for key in found[0].see]
        return list({entry.key: entry for entry in found}.values())[:limit]

    @cached_property
    def _by_key(self) -> dict[str, Rule | Note]:
        entries: list[Rule | Note] = [*self.rules, *self.notes]
        return {entry.key: entry for entry in entries}

    @cached_property
    def topics(self) -> Topics:
        return _learned(tuple(rule.topic() for rule in self.rules))


def answers(entries: Sequence[Rule | Note]) -> bool:
    """Whether the best of them says more than that the sources are silent."""
    return any(isinstance(best, Note) or best.confidence != "not sourced" for best in entries[:1])


_learned = lru_cache(maxsize=2)(Topics)
