"""Descriptions with each activity marked, and how well search notices the activities."""

import random
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from tools.kbli.catalogue import Catalogue
from tools.search.engine import Search
from tools.search.evaluation import Case
from tools.search.fit import check_fit

BRIEFS_FILE = Path(__file__).parent / "data" / "briefs.txt"


class Span(NamedTuple):
    codes: Sequence[str]
    """The first is the best."""
    start: int = 0
    end: int = 0


class Marked(NamedTuple):
    text: str
    activities: Sequence[Span]
    weight: float = 1.0

    @property
    def is_development(self) -> bool:
        return zlib.crc32(self.text.encode()) % 10 < 7

    def activity_at(self, character: int) -> int | None:
        spans = enumerate(self.activities)
        return next((at for at, span in spans if span.start <= character < span.end), None)

    def activities_in(self, words: str) -> list[int]:
        start = self.text.find(words)
        spans = enumerate(self.activities) if start >= 0 else ()
        return [at for at, span in spans if span.start < start + len(words) and start < span.end]


def marked_briefs() -> Iterator[Marked]:
    for line in BRIEFS_FILE.read_text(encoding="utf-8").splitlines()[1:]:
        text, spans = "", []
        for before, codes, words in re.findall(r"([^[]*)(?:\[(\S+) ([^]]*)\])?", line):
            text += before + words
            if codes:
                spans.append(Span(codes.split("/"), len(text) - len(words), len(text)))
        yield Marked(text, spans)


def singles(cases: Sequence[Case]) -> list[Marked]:
    return [Marked(case.query, [Span(sorted(case.codes), 0, len(case.query))]) for case in cases]


def pairs(cases: Sequence[Case], count: int) -> Iterator[Marked]:
    """Two activities of different codes, joined by "dan"."""
    chance = random.Random(0)
    return _joined((chance.sample(cases, 2), [" dan "]) for _ in range(count))


def joined(cases: Sequence[Case], count: int) -> Iterator[Marked]:
    """Three activities, listed in the ways that people list them."""
    chance = random.Random(0)
    ways = [(", ", " and "), (", ", ", "), ("; ", "; "), (". ", ". Also "), ("\n", "\n")]
    return _joined((chance.sample(cases, 3), chance.choice(ways)) for _ in range(count))


def _joined(drawn: Iterable[tuple[Sequence[Case], Sequence[str]]]) -> Iterator[Marked]:
    for cases, joins in drawn:
        if all(one.codes.isdisjoint(other.codes) for one, other in combinations(cases, 2)):
            text, spans = "", []
            for case, join in zip(cases, [*joins, ""], strict=True):
                spans.append(Span(sorted(case.codes), len(text), len(text + case.query)))
                text += case.query + join
            yield Marked(text, spans)


def outcomes(
    search: Search, catalogue: Catalogue, briefs: Sequence[Marked]
) -> dict[str, list[bool]]:
    found: dict[str, list[bool]] = {}
    chance, leaves = random.Random(0), catalogue.leaves()
    for brief in briefs:
        activities = search.activities(brief.text)
        offered = {hit.entry.code for activity in activities for hit in activity.hits}
        held = [entry for span in brief.activities if (entry := catalogue.get(span.codes[0]))]
        divisions = {entry.code[:2] for entry in held}
        strangers = chance.sample([e for e in leaves if e.code[:2] not in divisions], 10)
        fit = check_fit(search, brief.text, held)
        planted = check_fit(search, brief.text, held + strangers)
        lacking = [check_fit(search, brief.text, [e for e in held if e != gone]) for gone in held]
        for measure, results in {
            "a right code among the candidates": [
                not offered.isdisjoint(span.codes) for span in brief.activities
            ],
            "split into the right number": [len(activities) == len(brief.activities)],
            "removed code noticed": [
                any(
                    a not in fit.uncovered or gone in [hit.entry for hit in a.hits]
                    for a in f.uncovered
                )
                for gone, f in zip(held, lacking, strict=True)
            ],
            "right list with an uncovered activity": [bool(fit.uncovered)],
            "right list with any alarm": [bool(fit.uncovered or fit.unsupported)],
            "  where a model chose it": [bool(check_fit(search, brief.text, [], held).uncovered)],
            "planted code caught": [entry in planted.unsupported for entry in strangers],
        }.items():
            found.setdefault(measure, []).extend(results)
    return found
