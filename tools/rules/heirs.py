"""What an older code becomes when nothing is known of the company that holds it."""

import re
from functools import lru_cache

from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.company import GivenCode
from tools.kbli.history import Move
from tools.kbli.notes import parse_notes
from tools.reading.spans import words_of
from tools.rules.findings import Change, Lead, Line

WIDE = 8
"""With more heirs than this, none is likely until something about the company points to it."""
_CLEARLY_CLOSER = 1.25

# How KBLI 2020 words the work of a middleman. It had no codes named for brokerage.
_BROKERING = re.compile(
    r"(?i)\b(agen|makelar|perantara|broker|portal|reservasi|jual kembali|penjualan pulsa)\b"
)


@lru_cache(maxsize=4096)
def inheritance(old: Entry, catalogue: Catalogue) -> Line:
    moves = catalogue.moves(old.code, old.edition)
    linked = catalogue.heirs(old.code, old.edition)
    if any(move.share == "all" for move in moves):
        linked = [heir for heir in linked if heir.code != old.code]
    moved = {entry: move for move in moves if (entry := catalogue.get(move.new))}
    texts = [f"{each.title} {each.description}" for each in catalogue.in_2020(old)]
    is_broker = any(map(_BROKERING.search, texts)) or all(heir.is_brokerage for heir in linked)
    own = [heir for heir in linked if is_broker or not heir.is_brokerage]
    options, lead = _likeliest_first(
        old, own, {entry: m for entry, m in moved.items() if m.share != "fringe"}, catalogue
    )
    is_wide = len(options) > WIDE
    return Line(
        GivenCode(old.code),
        old,
        change=_change(old, {*linked, *options}, catalogue),
        options=tuple(options),
        lead=None if is_wide else lead,
        unlikely=frozenset(options if is_wide else ()),
        brokerage=tuple(heir for heir in linked if heir not in own),
        fringe=tuple(entry for entry in moved if entry not in options),
        moves=tuple(moved.values()),
    )


def _change(old: Entry, heirs: set[Entry], catalogue: Catalogue) -> Change:
    if catalogue.is_reused(old.code, old.edition):
        return "reused"
    if len(heirs) != 1:
        return "split"
    (heir,) = heirs
    if len(catalogue.predecessors(heir.code)) > 1:
        return "merged"
    return "unchanged" if heir.code == old.code else "renumbered"


def _likeliest_first(
    old: Entry, linked: list[Entry], moved: dict[Entry, Move], catalogue: Catalogue
) -> tuple[list[Entry], Lead | None]:
    if len(linked) < 2 and not moved:
        return linked, None
    later = catalogue.in_2020(old)
    # A 2017 code that became several has no text of its own to compare.
    has_text = len(later) == 1
    close = {heir: _closeness(later[0], heir) if has_text else 0 for heir in linked}
    common = {heir: _holders(heir, catalogue) for heir in linked}
    closest = max(close.values(), default=0)
    is_kept = not catalogue.is_reused(old.code, old.edition)
    brokerage = [heir for heir in linked if heir.is_brokerage]
    # The first of these that picks out one heir is the reason for it.
    signs: dict[Lead, list[Entry]] = {
        "moved": [heir for heir, move in moved.items() if move.share != "part" and has_text],
        "broker": brokerage if len(brokerage) == 1 else [],
        "same_number": [heir for heir in linked if is_kept and heir.code == old.code],
        "closest_text": [heir for heir in linked if close[heir] * _CLEARLY_CLOSER >= closest],
        "commonest": [heir for heir in linked if 2 * common[heir] > max(common.values())],
    }
    options = sorted(
        [*linked, *moved],
        key=lambda heir: (
            *(heir not in picked for picked in signs.values()),
            -common.get(heir, 0),
            -round(close.get(heir, 0), 1),
        ),
    )
    tied = options
    for lead, picked in signs.items():
        if (left := [heir for heir in tied if heir in picked]) == options[:1]:
            return options, lead
        tied = left or tied
    return options, None


def _closeness(old: Entry, heir: Entry) -> float:
    """How alike their titles are, and the words for what they cover; from 0 to 1."""
    titles = [entry.title for entry in (old, heir)]
    covers = [" ".join(parse_notes(entry.description).covers) for entry in (old, heir)]
    shares = []
    for texts in (titles, covers):
        first, second = (set(words_of(text)) for text in texts)
        shares.append(len(first & second) / (len(first) + len(second) or 1))
    return sum(shares)


def _holders(heir: Entry, catalogue: Catalogue) -> int:
    """How many businesses held a code that can only become this one."""
    return sum(
        catalogue.holders.get(old.code, 0)
        for old in catalogue.predecessors(heir.code)
        if all(other == heir or other.is_brokerage for other in catalogue.heirs(old.code))
    )
