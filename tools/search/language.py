"""Tells English from Indonesian."""

import re
from collections import Counter

from tools.base.language import Language
from tools.search.formalities import Formalities
from tools.search.vocabulary import Vocabulary
from tools.search.words import load_lexicon, plain, tokenize

FUNCTION_WORD = 3
LEAD = 1.5

_COMPANY_NAME = re.compile(
    r"\b(?:(?:PT|CV|UD)\b\.?(?: +[A-Z][\w&'-]*){0,5}|(?:pt|cv|ud)\.? +\w+(?=\W*\d))"
)
_INSIDE_A_NAME = re.compile(r"(\b[A-Z][a-z]+ [A-Z][a-z]+) (?:dan|di|and|of|the)(?= [A-Z][a-z])")
_LINK_OR_MENTION = re.compile(r"<[^<>\s]*>|https?://\S+")
_WORD = re.compile(r"[^\W_]{2,}|\bI\b")
# Chat writes "kos2an" for "kos-kosan", "50an" and "10jt"; and no English word ends in "-nya".
_CHAT = re.compile(r"(?i)[a-z]{3,}2(?:an|nya)?|\d+(?:an|rb|jt|thn|bln)|[a-z]{4,}nya")
_AFFIXED = re.compile(r"(?:ng[aeiou]|ny[aeiu]|meng|meny|peng).{3,}|.{4,}(?:kan|kah)")


def language_of(text: str, vocabulary: Vocabulary, formalities: Formalities) -> Language | None:
    """Grammar outvotes vocabulary, since both languages borrow each other's nouns."""
    lexicon = load_lexicon()
    text = _INSIDE_A_NAME.sub(r"\1", _LINK_OR_MENTION.sub(" ", text))
    text = _COMPANY_NAME.sub(" ", text)
    is_heading = text.istitle()
    silent = lexicon.phrases["neither"] | formalities.places_in(tokenize(text))
    grammar: Counter[Language | None] = Counter()
    nouns: Counter[Language | None] = Counter()
    for at, written in enumerate(_WORD.findall(text)):
        word = plain(written)
        if _CHAT.fullmatch(written) or word in lexicon.phrases["chat"]:
            grammar[Language.ID] += 1
        elif word in silent or not word.isalpha():
            continue
        elif word in lexicon.languages:
            is_borrowed = word in lexicon.phrases["borrowed"]  # "top up game", "baju all size"
            (nouns if is_borrowed else grammar)[lexicon.languages[word]] += 1
        elif at == 0 or not written.istitle() or is_heading:  # the rest are names
            affixed = Language.ID if _AFFIXED.fullmatch(word) else None
            nouns[vocabulary.language(word) or affixed] += 1
    if bool(grammar[Language.EN]) != bool(grammar[Language.ID]):
        return Language.EN if grammar[Language.EN] else Language.ID
    english, indonesian = (FUNCTION_WORD * grammar[say] + nouns[say] for say in Language)
    if english > LEAD * indonesian:
        return Language.EN
    return Language.ID if indonesian > LEAD * english else None
