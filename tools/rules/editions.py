"""Decides which edition each given code is in, and says on what evidence."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tools.kbli.catalogue import Catalogue, Edition, Entry
from tools.kbli.company import GivenCode
from tools.reference.knowledge import Knowledge
from tools.rules.conversion import describes_old_meaning
from tools.rules.findings import Detail, Finding, Line, Severity
from tools.rules.printed_titles import TitleSays, title_says


@dataclass(frozen=True, slots=True)
class Contradiction(Detail):
    given: GivenCode
    entry: Entry
    title: TitleSays


@dataclass(frozen=True, slots=True)
class Inference(Detail):
    edition: Edition | None
    """None when the list mixes editions."""
    clues: tuple[tuple[str, Edition], ...]


def read_editions(
    codes: Sequence[GivenCode], knowledge: Knowledge, business: str | None = None
) -> tuple[list[Line], list[Finding]]:
    catalogue = knowledge.catalogue
    if not catalogue.official:
        # With no older catalogue, an older number must not be read under its 2025 meaning.
        known = [(g, catalogue.get(g.code, g.edition or 2025)) for g in codes]
        return [Line(given, entry) for given, entry in known], []
    titles = {given: title_says(given.code, given.title, knowledge) for given in codes}
    by_number = {given: _only_edition(given.code, catalogue) for given in codes}
    shown = {given: titles[given].edition(None) or by_number[given] for given in codes}
    clues = {given.code: e for given in codes if (e := shown[given]) and not given.edition}
    open_codes = [g.code for g in codes if not (g.edition or by_number[g]) and len(g.code) == 5]
    described: dict[str, Edition] = {
        code: 2020
        for code in open_codes
        if business and code not in clues and catalogue.is_reused(code)
        if describes_old_meaning(code, business, knowledge)
    }
    clues |= described
    inferred = _common_edition(clues, codes, catalogue)

    lines: list[Line] = []
    findings: list[Finding] = []
    for given in codes:
        title = titles[given]
        edition = _edition_of(given, title, by_number[given], inferred)
        guess = None if edition else described.get(given.code, inferred)
        entry = catalogue.find(given.code, edition or guess)
        lines.append(Line(given, entry, assumed=not (edition or guess), inferred=bool(guess)))
        if entry:
            findings += _contradictions(given, entry, title, knowledge)
    # A list whose every number exists in one edition only leaves nothing to infer.
    if clues and (found := tuple(code for code in open_codes if catalogue.find(code))):
        severity: Severity = "note" if inferred else "review"
        inference, sources = Inference(inferred, tuple(clues.items())), knowledge.facts.rules
        findings.append(
            Finding("edition_inferred", severity, found, inference, (sources["editions"],))
        )
    return lines, findings


def _only_edition(code: str, catalogue: Catalogue) -> Edition | None:
    """KBLI 2017 is so rare by now that it counts only for a number that no later edition has."""
    old, new = catalogue.get(code, 2020), catalogue.get(code, 2025)
    only = None if old and new else old or new or catalogue.get(code, 2017)
    return only.edition if only and only.is_leaf else None


def _common_edition(
    clues: Mapping[str, Edition], codes: Sequence[GivenCode], catalogue: Catalogue
) -> Edition | None:
    editions = set(clues.values())
    if 2017 in editions and 2025 not in editions:
        return 2017 if all(catalogue.get(given.code, 2017) for given in codes) else 2020
    return editions.pop() if len(editions) == 1 else None


def _edition_of(
    given: GivenCode, title: TitleSays, by_number: Edition | None, of_the_list: Edition | None
) -> Edition | None:
    by_title = title.edition(given.edition)
    if 2017 in (given.edition, by_title) and given.edition != 2025:
        return by_title or 2017
    if not given.edition and of_the_list == 2017 and by_number == 2020:
        return by_title or 2017
    return by_number or given.edition or by_title


def _contradictions(
    given: GivenCode, entry: Entry, title: TitleSays, knowledge: Knowledge
) -> Iterator[Finding]:
    code, stated = given.code, given.edition
    contradiction = Contradiction(given, entry, title)
    sources = (knowledge.facts.rules["editions"],)
    by_title = title.edition(entry.edition) or entry.edition
    older = min(by_title, entry.edition)
    if title.other_activity or (
        by_title != entry.edition and knowledge.catalogue.is_reused(code, older)
    ):
        yield Finding("title_mismatch", "review", (code,), contradiction, sources)
    # The 2017 table lacks a few codes, so a title that fits the 2020 one settles it.
    elif stated and entry.edition > stated and not (entry.edition == 2020 and given.title):
        yield Finding("wrong_edition", "review", (code,), contradiction, sources)
