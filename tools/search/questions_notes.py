"""Matches a question to texts that come and go, each worded only once."""

from collections.abc import Sequence

import numpy as np

from tools.search.postings import Postings, best_first, rarities
from tools.search.questions import no_postings
from tools.search.questions_concepts import Gist, load_concepts

FRAMING, COMMON, WORD, OTHER = 0.4, 0.6, 0.25, 0.6
IN_ANSWER = 0.4
SURE = 0.5
POSSIBLE = 0.25
# With a handful of texts, a word that two of them share is not yet a common one.
FEWEST_TEXTS = 200

Text = tuple[str, str]
"""A question and its answer."""


class Texts:
    def __init__(self, texts: Sequence[Text] = (), earlier: "Texts | None" = None) -> None:
        """Reads only the texts that `earlier` has not read."""
        self._texts: Sequence[Text] = texts
        self._columns: dict[str, int] = dict(earlier._columns) if earlier else {}
        positions = {text: at for at, text in enumerate(earlier._texts)} if earlier else {}
        moved = np.full(len(earlier._texts) if earlier else 0, -1, np.int32)
        asked, mentioned = {}, {}
        for at, text in enumerate(texts):
            if (was := positions.pop(text, None)) is not None:
                moved[was] = at
                continue
            question, answer = (self._numbered(load_concepts().read(part)) for part in text)
            asked[at] = question
            mentioned[at] = dict.fromkeys(answer, IN_ANSWER) | dict.fromkeys(question, 1.0)
        shape = len(texts), len(self._columns)
        before = (earlier._asked, earlier._mentioned) if earlier else (no_postings(),) * 2
        self._asked: Postings = before[0].changed(moved, asked, shape)
        self._mentioned: Postings = before[1].changed(moved, mentioned, shape)
        spread = np.diff(self._asked.starts)
        self._rarity = rarities(spread, max(len(texts), FEWEST_TEXTS)) ** 2
        weights = self._asked.values * np.repeat(self._rarity, spread)
        self._sizes = np.bincount(self._asked.documents, weights, len(texts)) + 1e-9

    def rank(self, gist: Gist, limit: int, lenient: bool) -> list[tuple[int, float]]:
        """Texts by their position, with a score that is 1 for the text's own question."""
        rarity, weights, unseen = {}, {}, 0.0
        for name, weight in _features(gist).items():
            if (at := self._columns.get(name)) is None:
                unseen += weight
            else:
                rarity[at], weights[at] = self._rarity[at], self._rarity[at] * weight
        if not weights:
            return []
        repeated = self._asked.total(rarity) / self._sizes
        answered = self._mentioned.total(weights) / (sum(weights.values()) + unseen)
        scores = np.sqrt(repeated * answered)
        least = POSSIBLE if lenient else SURE
        return [(at, scores[at]) for at in best_first(scores, limit) if scores[at] >= least]

    def _numbered(self, gist: Gist) -> dict[int, float]:
        columns = self._columns
        return {columns.setdefault(name, len(columns)): w for name, w in _features(gist).items()}


def _features(gist: Gist) -> dict[str, float]:
    roles = load_concepts().roles
    is_assorted = bool(gist.concepts & roles.assorted)
    weights = {
        name: FRAMING if name in roles.framing else COMMON if name in roles.common else 1.0
        for name in gist.concepts - roles.assorted
    }
    weights |= {f"={word}": OTHER if is_assorted else WORD for word in gist.words}
    weights |= {f"={word}": OTHER for word in gist.others}
    return {name: weight**2 for name, weight in weights.items()}
