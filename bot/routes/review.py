"""Audits, classifies and compares what was read from files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

from bot.views.exports import line_cells, line_header
from bot.views.findings import worded
from bot.views.wording import word
from bot.views.workbook import Sheet
from tools.base.language import Language
from tools.base.progress import counted
from tools.base.remarks import Remark
from tools.base.text import listed
from tools.documents.document import Document, Row, about
from tools.kbli.catalogue import Edition
from tools.kbli.company import Company, Profile
from tools.reading.names import has_legal_form, name_key
from tools.reading.places import distinct
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit
from tools.rules.findings import Finding, Line, titled, unclear_input

_CANDIDATES = 3


@dataclass(frozen=True)
class Stated:
    """What the sender said about a file. It fills in what the file itself does not say."""

    edition: Edition | None = None
    profile: Profile = field(default_factory=Profile)

    def apply(self, company: Company) -> Company:
        codes = tuple(replace(c, edition=c.edition or self.edition) for c in company.codes)
        return replace(company, codes=codes, profile=company.profile.over(self.profile))


@dataclass(frozen=True)
class Review:
    audits: list[Audit]
    """One for each company, however many papers it has."""
    by_document: list[list[Audit]]
    pair: tuple[Audit, Audit] | None = None
    """Two papers that may be of one company, each audited alone."""
    gaps: Sequence[Remark] = ()
    """What one paper of a company has and another lacks."""


def review_documents(documents: Sequence[Document], stated: Stated, knowledge: Knowledge) -> Review:
    by_document = [audit_document(document, stated, knowledge) for document in documents]
    audits = [each for results in by_document for each in results]
    if len(audits) < 2 or any(len(results) != 1 for results in by_document):
        return Review(audits, by_document)
    companies = [stated.apply(document.companies[0]) for document in documents]
    is_one = _are_one(companies)
    may_be_one = is_one or sum(bool(company.name or company.nib) for company in companies) < 2
    pair = (audits[0], audits[1]) if may_be_one and len(audits) == 2 else None
    if not is_one:
        return Review(audits, by_document, pair)
    gaps = [
        Remark("files.only_in", codes=listed(codes, 40), here=here.name, there=there.name)
        for (here, mine), (there, theirs) in permutations(zip(documents, audits, strict=True), 2)
        if (codes := [line.code for line in only_in(mine, theirs)])
    ]
    unclear = [f for each in audits for f in each.findings if f.kind == "unclear_input"]
    whole = audit(_joined(companies, audits), knowledge).with_findings(unclear)
    return Review([whole], [[whole] for _ in documents], pair, gaps)


def _are_one(companies: Sequence[Company]) -> bool:
    """The NIB decides. Without it the name does, which a ministry's profile gives without "PT"."""
    numbers = [company.nib for company in companies if company.nib]
    names = [company.name or "" for company in companies]
    keys = {name_key(name if has_legal_form(name) else f"PT {name}") for name in names}
    is_named_alike = all(names) and len(keys) == 1
    return len(set(numbers)) < 2 and (len(numbers) == len(companies) or is_named_alike)


def _joined(companies: Sequence[Company], audits: Sequence[Audit]) -> Company:
    """The NIB's codes, and those of the other papers that have no counterpart there."""
    papers = sorted(zip(companies, audits, strict=True), key=lambda paper: not paper[0].nib)
    codes, profile = [], Profile()
    for number, (company, result) in enumerate(papers):
        earlier = [other for _, other in papers[:number]]
        for line in only_in(result, *earlier):
            known = line.entry.edition if line.entry and not line.assumed else None
            codes.append(replace(line.given, edition=line.given.edition or known))
        profile = profile.over(company.profile)
    places = distinct(place for company in companies for place in company.profile.locations)
    return replace(papers[0][0], codes=tuple(codes), profile=replace(profile, locations=places))


def audit_document(document: Document, stated: Stated, knowledge: Knowledge) -> list[Audit]:
    doubts: dict[int, list[Finding]] = {}
    for row in document.rows:
        if row.remark and row.company is not None:
            finding = unclear_input(about(row.place, row.remark), row.codes, document.name)
            doubts.setdefault(row.company, []).append(finding)
    audits = []
    alike: dict[object, Audit] = {}  # Most companies of an export are like another.
    for index, company in enumerate(counted(document.companies)):
        key = (company.codes, company.profile, company.nib is None)
        if (result := alike.get(key)) is None:
            result = alike[key] = audit(stated.apply(company), knowledge)
        result = replace(result, name=company.name, nib=company.nib)
        audits.append(result.with_findings(doubts[index]) if index in doubts else result)
    return audits


def annotated_rows(
    name: str,
    document: Document,
    audits: Sequence[Audit],
    knowledge: Knowledge,
    say: Language,
) -> Sheet:
    """Every input row, with its findings, or with candidates if it is a description.

    With no audits, every row that has a description is classified.
    """
    width = max((len(row.cells) for row in document.rows), default=0)
    titles = next((r.cells for r in reversed(document.rows[:10]) if r.use == "heading"), ())
    header = [
        say("Sheet", "Lembar"),
        say("Row", "Baris"),
        *(title or "–" for title in (*titles, *[""] * (width - len(titles)))),
        say("Read as", "Dibaca sebagai"),
        *([*line_header(say), say("Findings", "Temuan")] if audits else []),
    ]
    to_classify = [row for row in document.rows if row.description and not (audits and row.codes)]
    if to_classify:
        names = say("Candidate", "Kandidat"), say("Title", "Judul")
        header += [f"{each} {rank}" for rank in range(1, _CANDIDATES + 1) for each in names]
    by_code: dict[object, dict[str, tuple[list[Line], list[Finding]]]] = {}
    results: dict[object, list[str]] = {}

    def result_cells(row: Row) -> list[str]:
        own = None if row.company is None else audits[row.company]
        key = own and (id(own.findings), id(own.lines))
        if (key, row.codes) not in results:
            if own and key not in by_code:
                by_code[key] = _by_code(own)
            results[key, row.codes] = _results(row, by_code.get(key, {}), knowledge, say)
        return results[key, row.codes]

    def rows() -> Iterator[list[object]]:
        for row in counted(document.rows):
            cells: list[object] = [
                row.sheet,
                row.number,
                *row.cells,
                *[""] * (width - len(row.cells)),
            ]
            cells.append(_use(row, say))
            if audits:
                cells += result_cells(row)
            if row.description and not (audits and row.codes):
                cells += _candidates(row.description, knowledge, say)
            yield cells

    return Sheet(name, header, rows())


def only_in(first: Audit, *others: Audit) -> list[Line]:
    """Lines of the first list with no counterpart in the others, whatever their editions."""
    theirs = {meaning for other in others for line in other.lines for meaning in _meanings(line)}
    return [line for line in first.lines if theirs.isdisjoint(_meanings(line))]


def _meanings(line: Line) -> Sequence[str]:
    return [titled(option) for option in line.options] or [line.code]


def _by_code(result: Audit) -> dict[str, tuple[list[Line], list[Finding]]]:
    found: dict[str, tuple[list[Line], list[Finding]]] = {}
    for line in result.lines:
        found.setdefault(line.code, ([], []))[0].append(line)
    for finding in result.findings:
        for code in finding.codes if finding.severity != "note" else ():
            if code in found:
                found[code][1].append(finding)
    return found


def _results(
    row: Row,
    by_code: dict[str, tuple[list[Line], list[Finding]]],
    knowledge: Knowledge,
    say: Language,
) -> list[str]:
    found = [by_code[code] for code in dict.fromkeys(row.codes) if code in by_code]
    messages = (
        f"[{f.severity}] {worded(f, knowledge, say).message}"
        for _, findings in found
        for f in findings
    )
    lines = [line for lines, _ in found for line in lines]
    return [*line_cells(lines, say), "\n".join(dict.fromkeys(messages))]


def _candidates(description: str, knowledge: Knowledge, say: Language) -> list[str]:
    hits = knowledge.search.find(description, _CANDIDATES)
    cells = [cell for hit in hits for cell in (hit.entry.code, hit.entry.title)]
    return cells or ["", say("nothing found", "tidak ditemukan")]


def _use(row: Row, say: Language) -> str:
    indonesian = {
        "heading": "judul",
        "codes": "kode",
        "description": "uraian",
        "skipped": "dilewati",
    }
    use = say(row.use, indonesian[row.use])
    return f"{use}: {word(row.remark, say)}" if row.remark else use
