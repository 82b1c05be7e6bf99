"""Decides which edition each given code is in, and says on what evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, utils

from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import GivenCode
from tools.reference.knowledge import Knowledge
from tools.rules.findings import Detail, Finding, Line, Severity

_SAME_TITLE = 85
_TITLE_MARGIN = 12


@dataclass(frozen=True, slots=True)
class Contradiction(Detail):
    given: GivenCode
    entry: Entry
    by_title: Edition | None


@dataclass(frozen=True, slots=True)
class Inference(Detail):
    edition: Edition | None
    """None when the list mixes editions."""
    clues: tuple[tuple[str, Edition], ...]


def read_editions(
    codes: Sequence[GivenCode], knowledge: Knowledge
) -> tuple[list[Line], list[Finding]]:
    catalogue = knowledge.catalogue
    if not catalogue.official:
        # With no 2020 catalogue, a 2020 number must not be read under its 2025 meaning.
        known = [(g, None if g.edition in (2017, 2020) else catalogue.get(g.code)) for g in codes]
        return [Line(given, entry) for given, entry in known], []
    by_number = {given: _only_edition(given.code, knowledge) for given in codes}
    by_title = {given: _title_edition(given, knowledge) for given in codes if not by_number[given]}
    clues = {g.code: e for g in codes if (e := by_number[g] or by_title[g]) and not g.edition}
    editions = set(clues.values())
    inferred = next(iter(editions)) if len(editions) == 1 else None

    readings: list[Line] = []
    findings: list[Finding] = []
    for given in codes:
        edition = by_number[given] or given.edition or by_title[given] or inferred
        edition = 2017 if given.edition == 2017 else edition
        entry = catalogue.find(given.code, edition)
        readings.append(Line(given, entry, assumed=edition is None))
        if entry and given.edition:
            findings += _contradictions(given, entry, by_title.get(given), knowledge)
    # A list whose every number exists in one edition only leaves nothing to infer.
    open_codes = [r for r in readings if r.entry and not r.given.edition and not by_number[r.given]]
    if open_codes and clues:
        findings.append(_inference(open_codes, clues, inferred, knowledge))
    return readings, findings


def _only_edition(code: str, knowledge: Knowledge) -> Edition | None:
    old, new = knowledge.catalogue.get(code, 2020), knowledge.catalogue.get(code, 2025)
    only = None if old and new else old or new
    return only.edition if only and only.is_leaf else None


def _title_edition(given: GivenCode, knowledge: Knowledge) -> Edition | None:
    catalogue = knowledge.catalogue
    old, new = catalogue.get(given.code, 2020), catalogue.get(given.code, 2025)
    if not (given.title and old and new):
        return None
    like_old, like_new = (
        fuzz.ratio(given.title, entry.title, processor=utils.default_process)
        for entry in (old, new)
    )
    if max(like_old, like_new) >= _SAME_TITLE and abs(like_old - like_new) >= _TITLE_MARGIN:
        return 2020 if like_old > like_new else 2025
    moved_to = [heir for heir in catalogue.heirs(given.code) if heir != new]
    if catalogue.is_reused(given.code) and moved_to:
        # The two meanings are different activities, so even loose wording tells them apart.
        best = knowledge.search.find(given.title, limit=1)
        if best and best[0].entry in (new, *moved_to):
            return 2025 if best[0].entry == new else 2020
    return None


def _contradictions(
    given: GivenCode, entry: Entry, by_title: Edition | None, knowledge: Knowledge
) -> Iterator[Finding]:
    code, stated = given.code, given.edition
    contradiction = Contradiction(given, entry, by_title)
    sources = (knowledge.facts.rules["editions"],)
    if stated == 2020 and entry.edition == 2025:
        yield Finding("wrong_edition", "review", (code,), contradiction, sources)
    elif by_title and by_title != stated and knowledge.catalogue.is_reused(code):
        yield Finding("title_mismatch", "review", (code,), contradiction, sources)


def _inference(
    open_codes: list[Line],
    clues: dict[str, Edition],
    inferred: Edition | None,
    knowledge: Knowledge,
) -> Finding:
    codes = tuple(reading.given.code for reading in open_codes)
    severity: Severity = "note" if inferred else "review"
    inference = Inference(inferred, tuple(clues.items()))
    return Finding(
        "edition_inferred", severity, codes, inference, (knowledge.facts.rules["editions"],)
    )
