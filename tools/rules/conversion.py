"""What each code is, or becomes, in KBLI 2025."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.company import GivenCode
from tools.reference.knowledge import Knowledge
from tools.rules.findings import Change, Detail, Finding, Line, Severity

# "Online booking" resembles brokerage too, so the description must name the role.
_MIDDLEMAN = re.compile(
    r"(?i)\b(agen\w*|broker\w*|realtor|intermedia\w*|marketplace|platform|aggregator|agregator"
    r"|makelar|perantara\w*|pialang|keagenan|lokapasar)\b"
)


@dataclass(frozen=True, slots=True)
class Meanings(Detail):
    """What a number meant in 2020, what it means in 2025, and where the old activity went."""

    old: Entry
    new: Entry | None
    heirs: tuple[Entry, ...]
    assumed: bool


@dataclass(frozen=True, slots=True)
class Split(Detail):
    options: tuple[Entry, ...]
    brokerage: tuple[Entry, ...]
    ranked: bool


def convert_entry(entry: Entry, knowledge: Knowledge) -> Line:
    return _convert(Line(GivenCode(entry.code), entry), knowledge)


def convert(lines: Sequence[Line], business: str | None, knowledge: Knowledge) -> list[Line]:
    """With a business, the heirs of each split are ranked by it."""
    converted = [_convert(line, knowledge) for line in lines]
    choices = [heir for line in converted if len(line.successors) > 1 for heir in line.successors]
    if not (business and choices):
        return converted
    scores = {hit.entry: hit.score for hit in knowledge.search.rank(business, choices)}
    is_middleman = bool(_MIDDLEMAN.search(business))
    return [_ranked(line, scores, is_middleman) for line in converted]


def _ranked(line: Line, scores: Mapping[Entry, float], is_middleman: bool) -> Line:
    """A brokerage heir that fits a middleman best is not set apart."""
    own_best = max((scores.get(heir, 0) for heir in line.options), default=0)
    middleman = [heir for heir in line.brokerage if is_middleman and scores.get(heir, 0) > own_best]
    options = sorted([*line.options, *middleman], key=lambda heir: -scores.get(heir, 0))
    return replace(
        line,
        options=tuple(options),
        brokerage=tuple(heir for heir in line.brokerage if heir not in middleman),
        ranked=any(heir in scores for heir in options),
    )


def _convert(line: Line, knowledge: Knowledge) -> Line:
    entry = line.entry
    if entry is None or not entry.is_leaf:
        return line
    if entry.edition == 2025:
        return replace(line, options=(entry,))
    heirs = knowledge.catalogue.heirs(entry.code, entry.edition)
    own = [heir for heir in heirs if not heir.is_brokerage]
    # A number that gave way mostly to brokerage was a brokerage too (a platform, an agent).
    if len(own) * 2 < len(heirs) and all(heir.code != entry.code for heir in own):
        own = heirs
    brokerage = tuple(heir for heir in heirs if heir not in own)
    options = tuple(sorted(own, key=lambda heir: heir.code != entry.code))
    change = _change(entry, knowledge.catalogue)
    return replace(line, change=change, options=options, brokerage=brokerage)


def _change(old: Entry, catalogue: Catalogue) -> Change:
    heirs = catalogue.heirs(old.code, old.edition)
    if catalogue.is_reused(old.code, old.edition):
        return "reused"
    if len(heirs) > 1:
        return "split"
    if heirs and len(catalogue.predecessors(heirs[0].code)) > 1:
        return "merged"
    return "unchanged" if heirs and heirs[0].code == old.code else "renumbered"


def conversion_findings(line: Line, knowledge: Knowledge) -> Iterator[Finding]:
    catalogue, code = knowledge.catalogue, line.code
    old, new = line.entry if line.change else catalogue.get(code, 2020), catalogue.get(code, 2025)
    if old is None or not old.is_leaf or not (line.change or line.assumed):
        return
    sources = (knowledge.facts.rules["editions"],)
    as_2020 = line if line.change else convert_entry(old, knowledge)
    meanings = Meanings(old, new, as_2020.options, line.assumed)
    if new is None:
        severity: Severity = "blocks" if line.given.edition == 2025 else "review"
        yield Finding("retired", severity, (code,), meanings, sources)
    elif catalogue.is_reused(code, old.edition):
        yield Finding("reused_number", "review", (code,), meanings, sources)
    elif line.assumed and catalogue.is_narrowed(code):
        yield Finding("narrowed", "note", (code,), meanings, sources)
    if len(line.successors) > 1:
        split = Split(line.options, line.brokerage, line.ranked)
        severity = "review" if len(line.options) > 1 else "note"
        yield Finding("split", severity, (code,), split, sources)
