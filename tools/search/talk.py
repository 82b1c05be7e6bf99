"""Tells a description of a business, or a request for its code, from all other talk."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from tools.search.formalities import Formalities, asks
from tools.search.index import Index
from tools.search.query import read_query
from tools.search.questions_concepts import load_concepts
from tools.search.vocabulary import Vocabulary
from tools.search.weights import Signs
from tools.search.words import Token, covered, load_lexicon, tokenize

MOST_TOKENS = 120


def signs(text: str, formalities: Formalities, index: Index, vocabulary: Vocabulary) -> Signs:
    """What speaks for and against a business being described. None of them, if none can be."""
    tokens = formalities.marked(tokenize(text)[:MOST_TOKENS], text)
    phrases = load_lexicon().phrases
    whole = read_query(tokens, vocabulary)
    best = float(index.scores(whole).max())
    if not best:
        return {}
    office = formalities.unbound(tokens, covered(tokens, phrases["office"]))
    rest = [t._replace(role="formality") if at in office else t for at, t in enumerate(tokens)]
    query = read_query(rest, vocabulary)
    scores = index.scores(query)
    roots = query.telling_roots
    explained = [index.mentions([root])[scores.argmax()] > 0 for root in roots]
    # "We bake bread. Which code?" describes the business outside its question.
    ends = [at + 1 for at, token in enumerate(rest) if token.text in ".?!\n"]
    sentences = [rest[start:end] for start, end in pairwise([0, *ends, len(rest)])]
    telling = [own for own in sentences if any(token.role == "word" for token in own)]
    question = all(map(asks, telling)) if telling else asks(tokens)
    formal = [token for token in rest if token.role == "formality"]
    wants_a_code = bool(covered(tokens, phrases["for_a_code"]) and roots)
    is_topic = bool(covered(tokens[:2], phrases["outside"]))
    if covered(formal, phrases["outside"]) and (question or is_topic) and not wants_a_code:
        return {}
    framed = read_query(_framed(rest), vocabulary)
    named = min(float(index.whole_names(framed).max()), 1)
    framed_score = (
        min(float(index.scores(framed).max()), 2) if framed.telling_roots or framed.cues else 0
    )
    first = read_query(list(takewhile(lambda token: token.is_content, rest)), vocabulary)
    concepts, roles = load_concepts().read(text).concepts, load_concepts().roles
    return {
        "score": min(best, 3),
        "score_beyond_office_talk": min(float(scores.max()), 3),
        "named_in_a_question": question * named,
        "score_as_a_business": framed_score,
        "asks_what_it_needs": bool(framed_score and covered(tokens, phrases["permits"])),
        "opens_with_a_trade": min(float(index.whole_names(first, headwords=True).max()), 0.6),
        "explained": sum(explained) / max(len(roots), 1),
        "cued": bool(query.cues and roots),
        "wants_a_code": wants_a_code,
        "length": min(len(roots), 6) / 6,
        "question": question,
        "formal": len(formal) / (len(formal) + len(roots) + 1),
        "statement": (not question and concepts.isdisjoint(roles.asking))
        * min(float(scores.max()), 1.5),
        "outside_our_field": not concepts.isdisjoint(roles.foreign),
        "on_our_rules": min(len(concepts & roles.terms), 2),
        "remark": not question and any(t.text in phrases["remarking"] for t in tokens[:8]),
        "bare": all(token.is_content for token in tokens),
    }


def _framed(tokens: Sequence[Token]) -> list[Token]:
    """The runs of words that stand where a business would: "run a gym", "does a gym need"."""
    phrases = load_lexicon().phrases
    framed: list[Token] = []
    run: list[Token] = []
    opened = False
    for token in [*tokens, Token(".", "pause", 0, 0)]:
        opens = token.text in phrases["before_a_business"]
        closes = token.text in phrases["after_a_business"]
        if token.role == "formality" and not (run or opens):
            continue
        if token.is_content and not (opens or closes):
            run.append(token)
        elif run or opens or token.text not in ("a", "an", "the", "own", "their", "his", "her"):
            framed += run if opened or closes else []
            run, opened = [], opens
    return framed
