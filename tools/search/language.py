"""Tells English from Indonesian."""

import re
from collections import Counter

from tools.base.language import Language
from tools.search.vocabulary import Vocabulary
from tools.search.words import load_lexicon, plain

FUNCTION_WORD = 3
LEAD = 1.5

_COMPANY_NAME = re.compile(r"\b(?:PT|CV|UD)\b\.?(?: +[A-Z][\w&'-]*){0,5}")
_INSIDE_A_NAME = re.compile(r"(\b[A-Z][a-z]+ [A-Z][a-z]+) (?:dan|di|and|of|the)(?= [A-Z][a-z])")
_LINK_OR_MENTION = re.compile(r"<[^<>\s]*>|https?://\S+")
_WORD = re.compile(r"[^\W\d_]{2,}|\bI\b")


def language_of(text: str, vocabulary: Vocabulary) -> Language | None:
    """Grammar outvotes vocabulary, since both languages borrow each other's nouns."""
    function_words = load_lexicon().languages
    text = _INSIDE_A_NAME.sub(r"\1", _LINK_OR_MENTION.sub(" ", text))
    text = _COMPANY_NAME.sub(" ", text)
    is_heading = text.istitle()
    grammar: Counter[Language | None] = Counter()
    nouns: Counter[Language | None] = Counter()
    for at, written in enumerate(_WORD.findall(text)):
        word = plain(written)
        if word in function_words:
            grammar[function_words[word]] += 1
        elif at == 0 or not written.istitle() or is_heading:  # the rest are names
            nouns[vocabulary.language(word)] += 1
    if bool(grammar[Language.EN]) != bool(grammar[Language.ID]):
        return Language.EN if grammar[Language.EN] else Language.ID
    english, indonesian = (FUNCTION_WORD * grammar[say] + nouns[say] for say in Language)
    if english > LEAD * indonesian:
        return Language.EN
    return Language.ID if indonesian > LEAD * english else None
