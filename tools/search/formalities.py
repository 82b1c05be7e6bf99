"""Keeps what is said about a business (its owners, permits and place) from pulling in codes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from tools.search.vocabulary import Vocabulary
from tools.search.words import Token, covered, load_lexicon, tokenize

HANDLER_REACH = 9
_AT = frozenset({"in", "di", "near", "daerah", "kota", "kabupaten", "desa", "kecamatan"})


class Formalities:
    def __init__(
        self, names: Iterable[Sequence[str]], places: Iterable[str], vocabulary: Vocabulary
    ) -> None:
        """`names` are the glossary's names and terms, as words."""
        phrases = load_lexicon().phrases
        self._vocabulary = vocabulary
        places = (" ".join(token.text for token in tokenize(name)) for name in places)
        self._places = phrases["places"] | set(places)
        self._phrases = phrases["rules"] | phrases["papers"] | self._places
        listed = {word for phrase in self._phrases | phrases["office"] for word in phrase.split()}
        self._neighbours = frozenset(
            self._pair(first, second)
            for name in names
            for first, second in pairwise(name)
            if first in listed or second in listed
        )

    def marked(self, tokens: Sequence[Token], text: str) -> list[Token]:
        """The same tokens, with the formalities among them in that role."""
        found = covered(tokens, self._phrases) | self._unlisted_places(tokens, text)
        found = self.unbound(tokens, found) - _handled(tokens)
        return [
            token._replace(role="formality") if at in found and token.is_content else token
            for at, token in enumerate(tokens)
        ]

    def places_in(self, tokens: Sequence[Token]) -> set[str]:
        return {tokens[at].text for at in covered(tokens, self._places)}

    def unbound(self, tokens: Sequence[Token], found: set[int]) -> set[int]:
        """Without those that are part of a trade's name, as in "venture capital"."""
        handlers = load_lexicon().phrases["handlers"]

        def binds(at: int, other: int) -> bool:
            if other in found or not 0 <= other < len(tokens):
                return False
            first, second = tokens[min(at, other)].text, tokens[max(at, other)].text
            names = tokens[other].role == "word" or tokens[other].text in handlers
            return names and self._pair(first, second) in self._neighbours

        return {at for at in found if not (binds(at, at - 1) or binds(at, at + 1))}

    def _unlisted_places(self, tokens: Sequence[Token], text: str) -> set[int]:
        """A village is in no list, but is written "in Tegallalang", and must not be mended."""
        return {
            at
            for at, (before, token) in enumerate(pairwise(tokens), 1)
            if before.text in _AT
            and text[token.start : token.end].istitle()
            and not (text[before.start].isupper() and self._vocabulary.knows(token.text))
        }

    def _pair(self, first: str, second: str) -> str:
        return f"{self._vocabulary.root(first)} {self._vocabulary.root(second)}"


def asks(tokens: Sequence[Token]) -> bool:
    phrases = load_lexicon().phrases
    words = [word for token in tokens for word in token.text.split()]
    return bool(words) and (
        "?" in words
        or words[0] in phrases["asking_first"]
        or not phrases["asking_anywhere"].isdisjoint(words)
    )


def _handled(tokens: Sequence[Token]) -> set[int]:
    """Papers that are the business itself: "visa agency", "we help expats get their permits"."""
    phrases = load_lexicon().phrases
    handlers = covered(tokens, phrases["handlers"])
    ends = [at for at, token in enumerate(tokens) if token.text in ".?!\n"]
    handled = set()
    for at in covered(tokens, phrases["papers"]) if handlers else ():
        start = max([at - HANDLER_REACH, -1, *(end for end in ends if end < at)]) + 1
        end = next((end for end in ends if end > at), len(tokens))
        reach = 1 if asks(tokens[start : end + 1]) else at - start
        if not handlers.isdisjoint(range(at - reach, at + 2)):
            handled.add(at)
    return handled
