"""Reads what a person wrote as weighted words and the kinds of activity that they point to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tools.search.vocabulary import Vocabulary
from tools.search.words import NEGATED, NEGATION_REACH, Token, load_lexicon

WordRole = Literal["telling", "cue", "vague"]
"""A telling word could name a trade or a product."""

WEIGHTS = {"telling": 1.0, "cue": 0.5, "vague": 0.6}
ASIDE = 0.7
MENDED = 0.7
IMPLIED = 0.35
# What a cue counts, beside 1 for a plain one.
ASIDE_CUE = 0.3
NEGATED_CUE = -0.5
HINT = 0.6
FADE = 0.08
"""People name the business first, so each later word counts a little less."""


class Word(NamedTuple):
    text: str
    root: str
    weight: float
    role: WordRole
    follows: bool
    """No punctuation parts it from the word before."""


@dataclass(frozen=True, slots=True)
class Query:
    words: Sequence[Word]
    cues: Mapping[str, float]
    """How strongly each kind of activity is named; below zero when it is denied."""

    def __hash__(self) -> int:
        return hash(tuple(self.words))

    @property
    def telling_roots(self) -> list[str]:
        return [word.root for word in self.words if word.role == "telling"]


def read_query(tokens: Sequence[Token], vocabulary: Vocabulary) -> Query:
    lexicon = load_lexicon()
    phrase_cues = _phrase_cues(tokens)
    in_phrase = {token for _, phrase in phrase_cues for token in phrase}
    cues: dict[str, float] = {}
    words: list[Word] = []
    told = 0
    for token, negated, aside, follows in in_context(tokens):
        spelled, weight = [token.text], 1.0
        is_plain = token.role == "word" and token.text not in lexicon.cues
        if (
            is_plain
            and not vocabulary.knows(token.text)
            and (mended := vocabulary.mend(token.text))
        ):
            spelled, weight = mended, MENDED
        weight *= (ASIDE if aside else 1) / (1 + FADE * min(told, 10))
        for text in spelled:
            role: WordRole = "telling" if token.role == "word" else "vague"
            role = "cue" if text in lexicon.cues else role
            if token not in in_phrase and (kind := lexicon.cues.get(text, lexicon.hints.get(text))):
                strength = NEGATED_CUE if negated else ASIDE_CUE if aside else 1
                strength *= 1 if role == "cue" else HINT
                cues[kind] = max(cues.get(kind, strength), strength)
            text = NEGATED * negated + text
            words.append(Word(text, vocabulary.root(text), weight * WEIGHTS[role], role, follows))
            told += role == "telling"
            follows = True
    # Customers tell wholesale from retail, but say little beside "rent" or "make".
    strength = 1 if "sells" in cues or not cues else ASIDE_CUE
    for kind, phrase in phrase_cues:
        cues[kind] = max(cues.get(kind, 0), strength if phrase[0].role == "aside" else 1)
    implied = {
        broad: Word(broad, vocabulary.root(broad), IMPLIED * word.weight, "telling", False)
        for word in reversed(words)
        for broad in lexicon.implied.get(word.text, ())
    }
    return Query([*words, *implied.values()], cues)


def in_context(tokens: Sequence[Token]) -> Iterator[tuple[Token, bool, bool, bool]]:
    """Each word, and whether it is negated, is in an aside, and follows another word."""
    cue_words = load_lexicon().cues
    negated, aside, follows, told = 0, False, False, False
    for token in tokens:
        role = token.role
        if token.is_content:
            # In "minuman tidak beralkohol grosir" the cue is outside the denial.
            if token.text in cue_words and negated < NEGATION_REACH:
                negated = 0
            yield token, negated > 0, aside, follows
            negated, follows = negated - 1, True
            told = told or (role == "word" and token.text not in cue_words)
        elif role == "negation":
            negated = 1 if token.text == "non" else NEGATION_REACH
        elif role == "aside":
            # In "factory for cartons" the subject is still to come.
            aside = told
        elif role in ("pause", "resumption"):
            negated, aside, follows = 0, False, False
        elif role == "join":
            negated = 0


def _phrase_cues(tokens: Sequence[Token]) -> list[tuple[str, Sequence[Token]]]:
    """Cues of several words, such as "to shops", whose last word alone would mislead."""
    cues = load_lexicon().cues
    texts = [token.text for token in tokens]
    return [
        (kind, tokens[at : at + size])
        for size in (2, 3)
        for at in range(len(tokens) - size + 1)
        if (kind := cues.get(" ".join(texts[at : at + size])))
    ]
