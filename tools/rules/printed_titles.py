"""What the words beside a number say of it: which edition it is in, or that it is the wrong one."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log

from rapidfuzz import fuzz

from tools.kbli.catalogue import Catalogue, Edition, Entry
from tools.reading.spans import words_of
from tools.reference.knowledge import Knowledge
from tools.rules.heirs import inheritance
from tools.search.engine import Search
from tools.search.fit import SUPPORTS

_SAME_TITLE = 85
_TITLE_MARGIN = 12
_SAME_WORD = 75
_MOSTLY = 0.7
_LONGEST_ABBREVIATION = 6
_LONGEST_TITLE = 300


@dataclass(frozen=True, slots=True)
class TitleSays:
    edition: Edition | None = None
    """The one whose meaning of the number it has, if the others' differ."""
    other_activity: Entry | None = None
    """What it describes, if that is not the number's meaning in any edition."""


def title_says(code: str, title: str, knowledge: Knowledge) -> TitleSays:
    if not title or len(code) != 5:
        return TitleSays()
    return _reader(knowledge.catalogue, knowledge.search)(code, title[:_LONGEST_TITLE])


# An export repeats a few hundred titles over thousands of rows.
@lru_cache(maxsize=1)
def _reader(catalogue: Catalogue, search: Search) -> Callable[[str, str], TitleSays]:
    return lru_cache(maxsize=4096)(_Reader(catalogue, search).read)


@dataclass
class _Reader:
    catalogue: Catalogue
    search: Search

    def read(self, code: str, title: str) -> TitleSays:
        meanings = self._meanings(code)
        if not meanings:
            return TitleSays()
        alike = {entry: self._likeness(title, entry) for entry in meanings}
        best, *others = sorted(meanings, key=lambda entry: -alike[entry])
        if alike[best] >= _SAME_TITLE:
            is_clear = others and alike[best] - alike[others[0]] >= _TITLE_MARGIN
            is_cut = alike[best] < 100 and any(self._opens(title, entry) for entry in others)
            return TitleSays(best.edition if is_clear and not is_cut else None)
        worded = [entry for entry in meanings if self._has_its_words(title, entry)]
        if worded and (len(meanings) == 1 or len(worded) > 1):
            return TitleSays()
        shares = self._shares(title, meanings)
        fitting = worded or [entry for entry in meanings if shares[entry] >= SUPPORTS]
        if not fitting:
            found = self.search.find(title, 1) if self.search.describes_business(title) else []
            return TitleSays(other_activity=found[0].entry if found else None)
        # Loose wording tells two meanings apart only if they are different activities.
        best = max(fitting, key=shares.__getitem__)
        rivals = [entry for entry in meanings if entry is not best]
        differs = 2017 in (e.edition for e in meanings) or self.catalogue.is_reused(code)
        if differs and rivals and all(2 * shares[entry] < shares[best] for entry in rivals):
            return TitleSays(best.edition)
        return TitleSays()

    def _meanings(self, code: str) -> list[Entry]:
        """Newest first. That of 2017 counts only if 2020 did not keep it under the number."""
        new, old, oldest = (self.catalogue.get(code, year) for year in (2025, 2020, 2017))
        if oldest and old in self.catalogue.in_2020(oldest):
            oldest = None
        return [entry for entry in (new, old, oldest) if entry]

    def _titles(self, entry: Entry) -> list[str]:
        return [each.title for each in self.catalogue.in_2020(entry) or [entry]]

    def _likeness(self, title: str, entry: Entry) -> float:
        written = "".join(words_of(title))
        return max(fuzz.ratio(written, "".join(words_of(own))) for own in self._titles(entry))

    def _opens(self, title: str, entry: Entry) -> bool:
        written = "".join(words_of(title))
        return any("".join(words_of(own)).startswith(written) for own in self._titles(entry))

    def _has_its_words(self, title: str, entry: Entry) -> bool:
        """However it is cut short, abbreviated or misread. Rare words count for more."""
        written = words_of(title)
        for own in map(words_of, self._titles(entry)):
            if fuzz.partial_ratio("".join(written), "".join(own)) >= 100 - _TITLE_MARGIN:
                return True
            found = [word for word in written if any(_stands_for(word, each) for each in own)]
            if self._weight(found) >= _MOSTLY * self._weight(written):
                return True
        return False

    def _weight(self, words: Iterable[str]) -> float:
        counts = self._word_counts
        return sum(log(counts.total() / counts.get(word, 1)) - 2 for word in words if len(word) > 2)

    @cached_property
    def _word_counts(self) -> Counter[str]:
        return Counter(word for e in self.catalogue.leaves(2020) for word in words_of(e.title))

    def _shares(self, title: str, meanings: list[Entry]) -> dict[Entry, float]:
        """How well the words describe each meaning, which search knows by its 2025 codes."""
        heirs = {
            entry: (entry,) if entry.edition == 2025 else self._heirs(entry) for entry in meanings
        }
        hits = self.search.rank(title, [heir for each in heirs.values() for heir in each])
        scores = {hit.entry: hit.score for hit in hits}
        return {e: max((scores.get(heir, 0) for heir in heirs[e]), default=0) for e in meanings}

    def _heirs(self, old: Entry) -> tuple[Entry, ...]:
        line = inheritance(old, self.catalogue)
        return line.options + line.fringe


def _stands_for(written: str, word: str) -> bool:
    """As "perd" and "prdgn" do for "perdagangan", and so does a misreading of it."""
    if word.startswith(written) or fuzz.ratio(written, word) >= _SAME_WORD:
        return True
    letters = iter(word)
    is_short = len(written) <= _LONGEST_ABBREVIATION and written[0] == word[0]
    return is_short and all(letter in letters for letter in written)
