"""What each of a company's codes is, or becomes, in KBLI 2025."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tools.kbli.catalogue import Entry
from tools.kbli.company import GivenCode
from tools.kbli.history import RECORDED
from tools.reference.facts import Sourced
from tools.reference.knowledge import Knowledge
from tools.rules.findings import Detail, Finding, Line, Severity
from tools.rules.heirs import WIDE, inheritance

TABLE_2017 = Sourced(
    basis="BPS's table from KBLI 2017 to 2020, parsed by program",
    basis_id="Tabel kesesuaian KBLI 2017 ke 2020 dari BPS, diurai dengan program",
    as_of=RECORDED,
    confidence="medium",
)
MOVES = Sourced(
    basis="the descriptions in KBLI 2020 and 2025, model-labelled",
    basis_id="uraian KBLI 2020 dan 2025, dilabeli model",
    as_of=RECORDED,
    confidence="medium",
)

# Scores are shares of the score of the description's best code.
_SPEAKS_OF = 0.6
_DESCRIBES = 0.9
_PLAUSIBLE = 0.5
"""Of the likeliest heir's score."""
_CLEARLY_BETTER = 1.25

# "Online booking" resembles brokerage too, so the description must name the role.
_MIDDLEMAN = re.compile(
    r"(?i)\b(agen\w*|broker\w*|realtor|intermedia\w*|marketplace|platform|aggregator|agregator"
    r"|makelar|perantara\w*|pialang|keagenan|lokapasar)\b"
)


@dataclass(frozen=True, slots=True)
class Meanings(Detail):
    """What a number meant, what it means in 2025, and where the old activity went."""

    old: Line
    new: Entry | None
    assumed: bool


@dataclass(frozen=True, slots=True)
class Split(Detail):
    line: Line


def convert_entry(entry: Entry, knowledge: Knowledge) -> Line:
    if entry.is_leaf and entry.edition != 2025:
        return inheritance(entry, knowledge.catalogue)
    return _convert(Line(GivenCode(entry.code), entry), knowledge)


def convert(lines: Sequence[Line], business: str | None, knowledge: Knowledge) -> list[Line]:
    """The heirs of each split are ranked by the business, or else by the company's other codes."""
    converted = [_convert(line, knowledge) for line in lines]
    choices = [heir for line in converted if len(line.successors) > 1 for heir in line.successors]
    if not choices:
        return converted
    scores = _scores(business, choices, knowledge) if business else {}
    is_middleman = bool(business and _MIDDLEMAN.search(business))
    held = {line.options[0].code for line in converted if 0 < len(line.options) <= WIDE}
    trades = {code[:digits] for code in held for digits in (2, 4)}
    return [
        _by_business(line, scores, is_middleman)
        or _by_2017_title(line, knowledge)
        or _by_other_codes(line, trades)
        for line in converted
    ]


def describes_old_meaning(code: str, business: str, knowledge: Knowledge) -> bool:
    """The business does what the number covered in 2020, and not what it covers now."""
    old, new = knowledge.catalogue.get(code, 2020), knowledge.catalogue.get(code)
    if not (old and new):
        return False
    heirs = inheritance(old, knowledge.catalogue).options
    scores = _scores(business, [new, *heirs], knowledge)
    best = max(scores.values(), default=0)
    return best >= _DESCRIBES and scores.get(new, 0) < _PLAUSIBLE * best


def _scores(words: str, entries: Sequence[Entry], knowledge: Knowledge) -> dict[Entry, float]:
    return {hit.entry: hit.score for hit in knowledge.search.rank(words, entries)}


def _convert(line: Line, knowledge: Knowledge) -> Line:
    entry = line.entry
    if entry is None or not entry.is_leaf:
        return line
    if entry.edition == 2025:
        return replace(line, options=(entry,))
    return replace(
        inheritance(entry, knowledge.catalogue), given=line.given, inferred=line.inferred
    )


def _by_business(line: Line, scores: Mapping[Entry, float], is_middleman: bool) -> Line | None:
    """An heir that is set apart joins the options if it fits better than any of them."""
    if not scores or len(line.successors) < 2:
        return None
    own_best = max((scores.get(heir, 0) for heir in line.options), default=0)
    # A business that does what the old code still covers does not need its side lines.
    bar = max(own_best * _CLEARLY_BETTER, _DESCRIBES)
    joining = [heir for heir in line.fringe if scores.get(heir, 0) > bar]
    joining += [heir for heir in line.brokerage if is_middleman and scores.get(heir, 0) > own_best]
    options = sorted([*line.options, *joining], key=lambda heir: -scores.get(heir, 0))
    best = scores.get(options[0], 0) if len(options) > 1 else 0
    if not best or (best < _SPEAKS_OF and not joining):
        return None
    # Where the description fits several alike, what was likeliest without it stays so.
    level = [heir for heir in options if scores.get(heir, 0) * _CLEARLY_BETTER >= best]
    if line.proposed in level:
        options.sort(key=lambda heir: heir != line.proposed)
    return replace(
        line,
        options=tuple(options),
        ranked=True,
        lead="business" if len(level) == 1 or line.proposed in level else None,
        unlikely=frozenset(heir for heir in options if scores.get(heir, 0) < _PLAUSIBLE * best),
        brokerage=tuple(heir for heir in line.brokerage if heir not in joining),
        fringe=tuple(heir for heir in line.fringe if heir not in joining),
    )


def _by_2017_title(line: Line, knowledge: Knowledge) -> Line | None:
    """It can say what 2020 merged and 2025 tells apart again, such as a hotel's stars."""
    if not (line.entry and line.entry.edition == 2017 and line.given.title and line.options[1:]):
        return None
    return _by_business(line, _scores(line.given.title, line.options, knowledge), False)


def _by_other_codes(line: Line, trades: set[str]) -> Line:
    """Of a wide split's heirs, those in a trade that the company is in already come first."""
    near = {
        heir
        for heir in line.unlikely
        if heir.code[: 4 if heir.code[:2] == line.code[:2] else 2] in trades
    }
    if not near:
        return line
    options = sorted(line.options, key=lambda heir: heir not in near)
    return replace(line, options=tuple(options), unlikely=line.unlikely - near)


def conversion_findings(
    line: Line, business: str | None, knowledge: Knowledge
) -> Iterator[Finding]:
    """Only what takes a decision is for review: a code with one heir is simply converted."""
    catalogue, code = knowledge.catalogue, line.code
    old = line.entry if line.change else catalogue.get(code, 2020) if line.assumed else None
    if old is None or not old.is_leaf:
        return
    as_old, new = line if line.change else inheritance(old, catalogue), catalogue.get(code)
    sources: tuple[Sourced, ...] = (knowledge.facts.rules["editions"],)
    sources += (TABLE_2017,) if old.edition == 2017 else ()
    with_moves = (*sources, MOVES) if as_old.moves else sources
    meanings, is_split = Meanings(as_old, new, line.assumed), len(line.successors) > 1
    # A code is for review once: a choice of heirs covers any doubt about its edition.
    doubt: Severity = "note" if is_split and not line.sole_heir else "review"
    severity: Severity
    if new is None:
        # A number that only KBLI 2017 has may as well be a typing error.
        in_doubt = old.edition == 2017 and not (line.given.edition or line.given.title)
        severity = "blocks" if line.given.edition == 2025 else doubt if in_doubt else "note"
        yield Finding("retired", severity, (code,), meanings, sources)
    elif catalogue.is_reused(code, old.edition):
        in_doubt = line.assumed or line.inferred or old.edition == 2017
        severity = doubt if in_doubt or not line.sole_heir else "note"
        yield Finding("reused_number", severity, (code,), meanings, with_moves)
    elif line.assumed and catalogue.is_narrowed(code):
        in_doubt = bool(business and describes_old_meaning(code, business, knowledge))
        yield Finding("narrowed", "review" if in_doubt else "note", (code,), meanings, with_moves)
    if is_split:
        severity = "note" if line.sole_heir else "review"
        yield Finding("split", severity, (code,), Split(line), with_moves)
