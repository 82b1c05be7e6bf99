"""Which edition a paper's date, or the other rows of a sheet, put its codes in."""

import re
from collections import Counter
from dataclasses import replace

from tools.base.remarks import Remark
from tools.base.text import listed
from tools.documents.document import Document
from tools.documents.titles import letters
from tools.kbli.catalogue import Catalogue, Edition
from tools.kbli.company import GivenCode

# Months, as (year, month).
RISK_BASED_OSS = (2021, 8)
KBLI_2025_ISSUED = (2025, 12)
KBLI_2025_IN_OSS = (2026, 6)

OPENING = re.compile(r"(?i)pada ?hari ?ini.{0,200}")
_MONTHS = re.split(" ", "jan [fp]eb mar apr mei|may jun jul au?g sep o[kc]t no[vp] de[sc]")
_DATE = re.compile(
    rf"""\b(?: (?P<iso>20\d\d)-(?P<in_iso>\d\d)-\d\d
      | \d\d?[-/.](?P<month>\d\d?)[-/.](?P<short>(?:20)?\d\d)\b
      | (?P<name>{"|".join(_MONTHS)})[a-z]*[ -]?(?:\d\d?,\ )?(?P<year>20\d\d))""",
    re.IGNORECASE | re.VERBOSE,
)


def month_in(text: str) -> tuple[int, int] | None:
    """Of the first date."""
    if not (found := _DATE.search(text)):
        return None
    named = (n for n, name in enumerate(_MONTHS, 1) if re.match(name, found["name"] or "", re.I))
    year = int(found["iso"] or found["short"] or found["year"]) % 100 + 2000
    return year, int(found["in_iso"] or found["month"] or next(named))


def edition_of_deed(text: str) -> Edition | None:
    """Around each change of edition, notaries used both."""
    opening = OPENING.search(text)
    if not (month := opening and month_in(opening[0])):
        return None
    return (
        2017 if month < (2020, 1) else 2020 if RISK_BASED_OSS <= month < KBLI_2025_ISSUED else None
    )


def by_neighbours(document: Document, catalogue: Catalogue, is_older: bool) -> Document:
    """Gives a sheet's unmarked codes the edition that its dates or nearly all its rows show."""
    unmarked = Counter(x for each in document.companies for x in each.codes if not x.edition)
    clues = {given: _only_edition(given, catalogue) for given in unmarked}
    old, new = (sum(unmarked[x] for x in clues if clues[x] == year) for year in (2020, 2025))
    edition: Edition
    if 50 * new <= old and (is_older or (old and len(document.companies) > 1)):
        edition = 2020
    elif 50 * old <= new and len({x.code for x in clues if clues[x] == 2025}) >= 5:
        edition = 2025  # It takes more, as it silences the warning that a number was reused.
    else:
        return document
    marked = {given: replace(given, edition=clues[given] or edition) for given in unmarked}
    companies = tuple(
        replace(company, codes=tuple(marked.get(given, given) for given in company.codes))
        for company in document.companies
    )
    changed = {x.code for x in clues if not clues[x] and catalogue.changed_meaning(x.code)}
    remark = Remark("files.edition_of_sheet", edition=edition, codes=listed(sorted(changed), 5))
    doubts = (remark, *document.doubts) if changed and not is_older else document.doubts
    return replace(document, companies=companies, doubts=doubts)


def _only_edition(given: GivenCode, catalogue: Catalogue) -> Edition | None:
    entries = [entry for year in (2020, 2025) if (entry := catalogue.get(given.code, year))]
    titled = [entry for entry in entries if letters(entry.title) == letters(given.title)]
    fitting = titled or entries
    return fitting[0].edition if len(fitting) == 1 and catalogue.official else None
