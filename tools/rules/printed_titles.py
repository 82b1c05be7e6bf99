"""What the words beside a number say of it: which edition it is in, or that it is the wrong one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log

from rapidfuzz import fuzz, process

from tools.kbli.catalogue import Catalogue, Edition, Entry
from tools.reading.spans import words_of
from tools.reference.knowledge import Knowledge
from tools.rules.heirs import inheritance
from tools.search.engine import Search
from tools.search.fit import SUPPORTS

_SAME_TITLE = 85
_ITS_TITLE = 88
_TITLE_MARGIN = 12
_PART_OF_IT = 90
_SAME_WORD = 75
_MOSTLY = 0.7
_LONGEST_ABBREVIATION = 6
_LONGEST_TITLE = 300


@dataclass(frozen=True, slots=True)
class TitleSays:
    editions: tuple[Edition, ...] = ()
    """Those whose meaning of the number it has, newest first. Empty if it tells none apart."""
    other_activity: Entry | None = None
    """What it describes, if that is not the number's meaning in any edition."""

    def edition(self, stated: Edition | None) -> Edition | None:
        if stated in self.editions:
            return stated
        # Later papers list old licences by their 2017 numbers, but none looks ahead to 2025.
        if stated == 2020 and 2017 in self.editions:
            return 2017
        is_open = not stated and {2020, 2025} <= set(self.editions)
        return None if is_open else next(iter(self.editions), None)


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
        meanings, written = self._meanings(code), _letters(title)
        fitting = self._by_its_letters(written, meanings)
        if meanings and not fitting:
            if other := self._owner(written, meanings):
                return TitleSays(other_activity=other)
            fitting = self._by_its_sense(title, meanings)
            if not fitting and self.search.describes_business(title):
                found = self.search.find(title, 1)
                return TitleSays(other_activity=found[0].entry if found else None)
        oldest = self.catalogue.get(code, 2017)
        if oldest and fitting != meanings and set(self.catalogue.in_2020(oldest)) & set(fitting):
            fitting = list(dict.fromkeys([*fitting, oldest]))
        return TitleSays(tuple(e.edition for e in fitting) if fitting != meanings else ())

    def _by_its_letters(self, written: str, meanings: list[Entry]) -> list[Entry]:
        """Those whose title it is, whole or cut."""
        titles = {entry: [_letters(title) for title in self._titles(entry)] for entry in meanings}
        alike = {e: max(fuzz.ratio(written, title) for title in titles[e]) for e in meanings}
        if (best := max(alike.values(), default=0)) == 100:
            # Many of 2017's numbers went to a neighbour whose title differs by one word.
            if [entry.edition for entry in meanings if alike[entry] == 100] == [2017]:
                return meanings[-1:]
        elif cut_from := [e for e in meanings if any(written in t for t in titles[e])]:
            return [e for e in meanings if e in cut_from or alike[e] >= _SAME_TITLE]
        return [e for e in meanings if best >= _SAME_TITLE and best - alike[e] < _TITLE_MARGIN]

    def _owner(self, written: str, meanings: list[Entry]) -> Entry | None:
        """The code whose official title it is, unless the two lead to the same 2025 code."""
        known = self._by_title
        found = process.extractOne(
            written, known.keys(), scorer=fuzz.ratio, score_cutoff=_ITS_TITLE
        )
        owners = known[found[0]] if found else []
        own = {heir for entry in meanings for heir in self._heirs(entry)}
        is_kin = any(heir in own for owner in owners for heir in self._heirs(owner))
        return owners[0] if owners and not is_kin else None

    @cached_property
    def _by_title(self) -> dict[str, list[Entry]]:
        found = defaultdict(list)
        for entry in self.catalogue.leaves(2025) + self.catalogue.leaves(2020):
            found[_letters(entry.title)].append(entry)
        return found

    def _by_its_sense(self, title: str, meanings: list[Entry]) -> list[Entry]:
        worded = [entry for entry in meanings if self._has_its_words(title, entry)]
        if worded == meanings:
            return meanings
        shares = self._shares(title, meanings)
        fitting = worded or [entry for entry in meanings if shares[entry] >= SUPPORTS]
        # Loose wording tells two meanings apart only if they are different activities.
        oldest = meanings[-1]
        if not (fitting and (oldest.edition == 2017 or self.catalogue.is_reused(oldest.code))):
            return meanings if fitting else []
        best = max(shares[entry] for entry in fitting)
        return [entry for entry in meanings if entry in worded or 2 * shares[entry] >= best]

    def _meanings(self, code: str) -> list[Entry]:
        """Newest first. That of 2017 counts only if 2020 did not keep it under the number."""
        new, old, oldest = (self.catalogue.get(code, year) for year in (2025, 2020, 2017))
        if oldest and old in self.catalogue.in_2020(oldest):
            oldest = None
        return [entry for entry in (new, old, oldest) if entry]

    def _titles(self, entry: Entry) -> list[str]:
        return [each.title for each in self.catalogue.in_2020(entry) or [entry]]

    def _has_its_words(self, title: str, entry: Entry) -> bool:
        """However it is cut short, abbreviated or misread. Rare words count for more."""
        written = words_of(title)
        for own in map(words_of, self._titles(entry)):
            if fuzz.partial_ratio("".join(written), "".join(own)) >= _PART_OF_IT:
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
        heirs = {entry: self._heirs(entry) for entry in meanings}
        hits = self.search.rank(title, [heir for each in heirs.values() for heir in each])
        scores = {hit.entry: hit.score for hit in hits}
        return {e: max((scores.get(heir, 0) for heir in heirs[e]), default=0) for e in meanings}

    def _heirs(self, entry: Entry) -> tuple[Entry, ...]:
        if entry.edition == 2025:
            return (entry,)
        line = inheritance(entry, self.catalogue)
        return line.options + line.fringe


def _letters(text: str) -> str:
    return "".join(words_of(text))


def _stands_for(written: str, word: str) -> bool:
    """As "perd" and "prdgn" do for "perdagangan", and so does a misreading of it."""
    if word.startswith(written) or fuzz.ratio(written, word) >= _SAME_WORD:
        return True
    letters = iter(word)
    is_short = len(written) <= _LONGEST_ABBREVIATION and written[0] == word[0]
    return is_short and all(letter in letters for letter in written)
