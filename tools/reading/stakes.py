"""The foreign share that several stakes come to."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tools.reading.recognisers.numerals import value_of
from tools.reading.recognisers.qualifiers import AT_HOME
from tools.reading.scanner import scan
from tools.reading.spans import Span, masked, plain, verbose_pattern, word_set, words_of
from tools.reading.vocabulary import FILLER, GRAMMAR

_JOINED = verbose_pattern(r"[\s,;+&)]*((and|plus|dan|serta)\ )?((an?|another|the\ other)\ )?")
_NOBODY_IN_PARTICULAR = verbose_pattern(r"\b(foreign|asing|pma)\b")
_HELD_BY = verbose_pattern(r"\ (is\ )?(by|held|owned|oleh|milik|dimiliki|dipegang)\b")
_AROUND_A_NEW_SHARE = GRAMMAR | FILLER | word_set(
    """make change set raise lower increase reduce try say actually sorry mean meant s share shares
    stake up down ubah ganti naik naikkan turun turunkan coba maaf ralat ternyata sahamnya saham
    audit check periksa cek"""
)  # fmt: skip


def foreign_total(text: str, stakes: Sequence[Span]) -> float | None:
    """None when they contradict each other, or some holder may or may not be foreign."""
    if any(span.kind == "percentage" and _HELD_BY.match(text, span.end) for span in scan(text)):
        return None
    local = [
        each for each in stakes if re.search(rf"(?i)\b{AT_HOME}\b", text[each.start : each.end])
    ]
    foreign = [each for each in stakes if each not in local]
    totals: set[float] = set()
    if foreign:
        totals |= _sums(text, foreign, [each.value for each in foreign])
    if local:
        totals |= {
            100 - total for total in _sums(text, local, [100 - each.value for each in local])
        }
    total, *others = {round(total, 2) for total in totals}
    return total if not others and 0 < total <= 100 else None


def bare_share(text: str) -> float | None:
    """Of a message that is only a new figure: "make it 60%", "audit 53200 60%"."""
    spans, text = scan(text), plain(text)
    others = [span for span in spans if span.kind != "code"]
    if [span.kind for span in others] != ["percentage"]:
        return None
    figures = re.findall(r"\d[\d.,]*", text[others[0].start : others[0].end])
    is_bare = len(figures) == 1 and _AROUND_A_NEW_SHARE.issuperset(words_of(masked(text, spans)))
    return share if is_bare and 0 < (share := float(value_of(figures[0]))) <= 100 else None


def _sums(text: str, stakes: Sequence[Span], sizes: Sequence[float]) -> set[float]:
    """Stakes add up if they are listed or name their holders. Any other is said over again."""
    sums = [sizes[0]]
    for (before, stake), size in zip(pairwise(stakes), sizes[1:], strict=True):
        written = [text[each.start : each.end] for each in (before, stake)]
        are_named = written[0] != written[1] and not any(map(_NOBODY_IN_PARTICULAR.search, written))
        if are_named or _JOINED.fullmatch(text, before.end, stake.start):
            sums[-1] += size
        else:
            sums.append(size)
    return set(sums)
