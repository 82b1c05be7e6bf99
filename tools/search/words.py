"""Turns text into words, and knows the part that each common word plays."""

import re
import tomllib
import unicodedata
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from tools.base.language import Language

LEXICON_FILE = Path(__file__).parent / "data" / "lexicon.toml"
NEGATED = "!"
"""Marks a negated word, so that "no driver" matches "without driver" and not "with driver"."""
NEGATION_REACH = 3
PAIRED = "|"
# "3kg" is two words, while "&" inside a name ("F&B") and "," inside a number part nothing.
_TOKEN = r"\d{1,4}(?=[a-z]{2})|[^\W_]+|[;:!?()+\n]|,(?!\d\d\d)|[.&](?!\w)|(?<= )[-–—/](?= )"
_DOUBLED = re.compile(r"([a-z]{3,})2(?:an|nya)?")

Role = Literal[
    "word", "vague", "formality", "filler", "aside", "resumption", "negation", "join", "pause"
]
_GRAMMAR: tuple[Role, ...] = ("filler", "aside", "resumption", "negation", "join", "pause")


class Token(NamedTuple):
    text: str
    role: Role
    start: int
    end: int

    @property
    def is_content(self) -> bool:
        return self.role in ("word", "vague")


@dataclass(frozen=True, slots=True)
class Lexicon:
    roles: Mapping[str, Role]
    openers: frozenset[str]
    """First words of the entries in `roles` that are several words long."""
    cues: Mapping[str, str]
    hints: Mapping[str, str]
    implied: Mapping[str, Sequence[str]]
    senses: Mapping[str, Mapping[str, frozenset[str]]]
    spellings: Mapping[str, str]
    languages: Mapping[str, Language]
    pronouns: frozenset[str]
    passing_on: frozenset[str]
    phrases: Mapping[str, frozenset[str]]
    """The plain lists of the other sections, by name."""
    token: re.Pattern[str]


@cache
def load_lexicon() -> Lexicon:
    lists = tomllib.loads(LEXICON_FILE.read_text(encoding="utf-8"))
    dashes = dict.fromkeys("-–—", ":")
    spellings = dashes | {
        v: usual for usual, others in lists["spellings"].items() for v in others.split()
    }

    def entries(joined: str) -> list[str]:
        phrases = (phrase.split() for phrase in joined.split(";"))
        return [" ".join(spellings.get(w, w) for w in phrase) for phrase in phrases if phrase]

    roles: dict[str, Role] = dict.fromkeys(",;:!?().\n/", "pause")
    roles |= dict.fromkeys("&+", "join")
    languages: dict[str, Language] = {}
    for role in _GRAMMAR:
        for language in Language:
            phrases = entries(lists[role][language])
            roles |= dict.fromkeys(phrases, role)
            languages |= dict.fromkeys(phrases, language)
    roles |= dict.fromkeys(entries(lists["vague"]["words"]), "vague")
    implied: dict[str, list[str]] = {}
    for broad, narrower in lists["implied"].items():
        for word in narrower.split():
            implied.setdefault(spellings.get(word, word), []).append(broad)
    named = (
        lists["formalities"] | lists["talk"] | lists["beside"] | lists["language"] | lists["lists"]
    )
    two_words = [spelling.replace("-", "[- ]") for spelling in spellings if "-" in spelling[1:]]
    return Lexicon(
        roles,
        frozenset(phrase.split()[0] for phrase in roles if " " in phrase),
        {phrase: kind for kind, joined in lists["cues"].items() for phrase in entries(joined)},
        {word: kind for kind, joined in lists["hints"].items() for word in entries(joined)},
        implied,
        {
            word: {sense: frozenset(entries(signs)) for sense, signs in senses.items()}
            for word, senses in lists["senses"].items()
        },
        spellings,
        languages,
        frozenset(entries(lists["looking_back"]["pronouns"])),
        frozenset(entries(lists["looking_back"]["verbs"])),
        {k: frozenset(entries(v)) for k, v in named.items()},
        re.compile(rf"(?i:{'|'.join(two_words)})\b|{_TOKEN}"),
    )


def plain(word: str) -> str:
    """Lower case, without accents, in its usual spelling."""
    word = "ict" if word == "IT" else word.lower().replace(" ", "-")
    spellings = load_lexicon().spellings
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word)
        word = "".join(letter for letter in letters if not unicodedata.combining(letter)).lower()
    if "2" in word and word not in spellings and (doubled := _DOUBLED.fullmatch(word)):
        word = doubled[1]  # "toko2" is "toko-toko"
    return spellings.get(word, word)


def tokenize(text: str) -> list[Token]:
    lexicon = load_lexicon()
    matches = list(lexicon.token.finditer(text))
    words = [plain(match[0]) for match in matches]
    tokens, at = [], 0
    while at < len(words):
        phrase, length = words[at], 1
        if phrase in lexicon.openers:
            for size in range(2, min(5, len(words) - at) + 1):
                if (longer := " ".join(words[at : at + size])) in lexicon.roles:
                    phrase, length = longer, size
        if phrase == "it" and not lexicon.phrases["it"].isdisjoint(words[max(at - 1, 0) : at + 2]):
            phrase = "ict"
        if phrase == "service" and (at == 0 or words[at - 1] in lexicon.phrases["service"]):
            phrase = "servis" if words[at + 1 :] else phrase
        role = lexicon.roles.get(phrase, "vague" if phrase.isdigit() else "word")
        tokens.append(Token(phrase, role, matches[at].start(), matches[at + length - 1].end()))
        at += length
    return tokens


def with_senses(tokens: Sequence[Token]) -> list[Token]:
    """Says which "hardware" is meant, where the rest of the message shows it."""
    senses, said = load_lexicon().senses, {token.text for token in tokens}
    spelled_out = []
    for token in tokens:
        for sense, signs in senses.get(token.text, {}).items():
            if not signs.isdisjoint(said):
                spelled_out.append(token._replace(text=sense, end=token.start))
                break
        spelled_out.append(token)
    return spelled_out


def covered(tokens: Sequence[Token], phrases: Container[str]) -> set[int]:
    """The positions of the tokens that are part of one of these phrases."""
    found: set[int] = set()
    for start in range(len(tokens)):
        phrase = ""
        for end, token in enumerate(tokens[start : start + 3], start + 1):
            phrase = f"{phrase} {token.text}" if phrase else token.text
            if phrase in phrases:
                found.update(range(start, end))
    return found


class PhraseReader:
    """Reads the catalogue's text, which has no chat in it, several times faster than `tokenize`."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[str, Role]] = {}

    def __call__(self, phrase: str) -> list[str]:
        words, negated = [], 0
        for raw in load_lexicon().token.findall(phrase):
            if not (known := self._seen.get(raw)):
                word = plain(raw)
                known = self._seen[raw] = word, load_lexicon().roles.get(word, "word")
            word, role = known
            if role in ("word", "vague"):
                words.append(NEGATED + word if negated > 0 else word)
                negated -= 1
            elif role == "negation":
                negated = 1 if word == "non" else NEGATION_REACH
            elif role == "pause":
                negated = 0
        return words


def exact(word: str) -> str:
    """The feature for a word as written, which is kept apart from its root."""
    return "=" + word


def pair(first: str, second: str) -> str:
    """The feature for two neighbours in either order: "coffee shop", "shop for coffee"."""
    return first + PAIRED + second if first < second else second + PAIRED + first
