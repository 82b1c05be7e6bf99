"""Finds codes for a description of a business."""

import copy
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tools.kbli.catalogue import Catalogue, Edition, Entry
from tools.kbli.notes import parse_notes
from tools.language import Language

_ENGLISH = frozenset("the a an and of to for we i is in with our my what which good".split())
_INDONESIAN = frozenset("dan yang di ke untuk kami saya apa dengan dari mau terima kasih".split())


@dataclass(frozen=True)
class Precedent:
    id: int
    description: str
    code: str


@dataclass(frozen=True)
class Hit:
    entry: Entry
    score: float
    precedent: Precedent | None = None


@dataclass(frozen=True)
class Activity:
    text: str
    hits: Sequence[Hit]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - _ENGLISH - _INDONESIAN - {"morning"}


class Search:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._precedents: Sequence[Precedent] = ()
        self._postings: dict[tuple[str, Edition], dict[Entry, float]] = defaultdict(dict)
        for entry in catalogue.leaves(2025) + catalogue.leaves(2020):
            fields = [(entry.description, 1.0), (entry.title, 3.0)]
            if entry.edition == 2025 and (gloss := catalogue.glossary.get(entry.code)):
                terms = (*gloss.english_terms, *gloss.indonesian_terms)
                fields += [(" ".join(terms), 2.0), (f"{gloss.english} {gloss.indonesian}", 3.0)]
            for text, weight in fields:
                for word in _words(text):
                    self._postings[word, entry.edition][entry] = weight

    def with_precedents(self, precedents: Sequence[Precedent]) -> "Search":
        search = copy.copy(self)
        search._precedents = precedents
        return search

    def find(self, query: str, limit: int = 15, edition: Edition = 2025) -> list[Hit]:
        scores: dict[Entry, float] = defaultdict(float)
        for word in _words(query):
            postings = self._postings.get((word, edition), {})
            for entry, weight in postings.items():
                scores[entry] += weight * math.log(1 + 1500 / len(postings))
        hits = [Hit(entry, score) for entry, score in scores.items()]
        for precedent in self._precedents if edition == 2025 else ():
            chosen = self.catalogue.get(precedent.code)
            if chosen and _words(precedent.description) == _words(query):
                hits = [Hit(chosen, 1000, precedent), *(h for h in hits if h.entry != chosen)]
        return sorted(hits, key=lambda hit: (-hit.score, hit.entry.code))[:limit]

    def rank(self, query: str, entries: Sequence[Entry]) -> list[Hit]:
        return [hit for hit in self.find(query, 2000) if hit.entry in entries]

    def evidence(self, entry: Entry, query: str) -> str:
        clauses = parse_notes(entry.description).covers
        return max(clauses, key=lambda clause: len(_words(clause) & _words(query)), default="")

    def activities(self, message: str, limit: int = 15) -> list[Activity]:
        hits = self.find(message, limit)
        return [Activity(message, hits)] if hits else []

    def language(self, text: str) -> Language | None:
        words = set(re.findall(r"\w+", text.lower()))
        lead = len(words & _ENGLISH) - len(words & _INDONESIAN)
        return None if lead == 0 else Language.EN if lead > 0 else Language.ID
