"""Whether the words beside a number are its official title, exactly or as a scan reads them."""

import re

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from tools.kbli.catalogue import Catalogue, Edition
from tools.kbli.history import load_history
from tools.reading.spans import words_of

_ANNOUNCING = re.compile(r"(?:dengan|kode|kbli|nomor|no|tahun)+$")


class Titles(dict[str, list[str]]):
    """Those of every known five-digit code, in any edition. KBLI 2017's own are not on file."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        for entry in (*catalogue.leaves(2020), *catalogue.leaves(2025)):
            self.setdefault(entry.code, []).append(entry.title)
        self._of_heirs: dict[str, list[str]] = {}
        for old, new in load_history().from_2017:
            if title := self.of(new, 2020):
                self.setdefault(old, [])
                self._of_heirs.setdefault(old, []).append(title)

    def of(self, code: str, edition: Edition) -> str | None:
        entry = self._catalogue.get(code, edition)
        return entry.title if entry else None

    def opening(self, code: str, text: str) -> str:
        """The code's title that the text begins with, however it is spaced or wrapped."""
        written = letters(text)
        own = (title for title in self.get(code, []) if written.startswith(letters(title)))
        return max(own, key=len, default="")

    def closing(self, code: str, text: str) -> str:
        """The code's title that the text ends with, but for words such as "dengan kode KBLI"."""
        written = _ANNOUNCING.sub("", letters(text))
        own = (title for title in self.get(code, []) if written.endswith(letters(title)))
        return max(own, key=len, default="")

    def resemble(self, text: str, code: str) -> bool:
        """Most of the words are those of a title of the code."""
        written = set(words_of(text))
        shared = (written.intersection(words_of(title)) for title in self.get(code, []))
        return any(3 * len(words) > 2 * len(written) for words in shared)

    def meant(self, number: str, after: str, before: str = "") -> tuple[str, str]:
        """The code and title that the words fit best, of all that the number could be misread from.

        The title opens the text after the number, or else is in the text before it.
        """
        near = process.extract(
            number, list(self), scorer=Levenshtein.distance, score_cutoff=2, limit=None
        )
        # Old-style numerals run together, and may leave little more than the first two.
        near += [(code, 3, 0) for code in self if len(number) < 5 and code[:2] == number[:2]]
        for text, opens in ((letters(after), True), (letters(before), False)):
            fits = (
                (_fit(letters(title), text, opens), -distance, code, title)
                for code, distance, _ in near
                for title in (*self[code], *self._of_heirs.get(code, ()))
            )
            if (best := max(fits, default=(0, 0, "", "")))[0] > 0:
                return best[2:]
        return "", ""


def _fit(title: str, text: str, opens: bool) -> float:
    """Longer titles count for more, as many begin alike. A quarter may be wrong."""
    if opens:
        cuts = (text[: len(title) + slack] for slack in range(-2, 3))
        return len(title) - 4 * min(Levenshtein.distance(title, cut) for cut in cuts)
    likeness = fuzz.partial_ratio(title, text.rjust(len(title))) / 100
    return len(title) * (1 - 7 * (1 - likeness))


def letters(text: str) -> str:
    return re.sub(r"[\W\d_]", "", text.lower())
