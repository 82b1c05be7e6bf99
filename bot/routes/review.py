"""Audits, classifies and compares what was read from files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from bot.base.process import counted
from bot.views.exports import line_cells, line_header
from bot.views.findings import worded
from bot.views.wording import word
from bot.views.workbook import Sheet
from tools.base.language import Language
from tools.base.remarks import Remark
from tools.documents.document import Document, Row
from tools.kbli.catalogue import Edition
from tools.kbli.company import Company, Profile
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


def audit_document(document: Document, stated: Stated, knowledge: Knowledge) -> list[Audit]:
    doubts: dict[int, list[Finding]] = {}
    for row in document.rows:
        if row.remark and row.company is not None:
            remark = Remark("general.about", subject=row.place, remark=row.remark)
            finding = unclear_input(remark, row.codes, document.name)
            doubts.setdefault(row.company, []).append(finding)
    return [
        audit(stated.apply(company), knowledge).with_findings(doubts.get(index, []))
        for index, company in enumerate(counted(document.companies))
    ]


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
    by_code = [_by_code(each) for each in audits]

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
                cells += _results(
                    row, by_code[row.company] if row.company is not None else {}, knowledge, say
                )
            if row.description and not (audits and row.codes):
                cells += _candidates(row.description, knowledge, say)
            yield cells

    return Sheet(name, header, rows())


def only_in(first: Audit, second: Audit) -> list[Line]:
    """Lines of the first list with no counterpart in the second, whatever their editions."""
    theirs = {meaning for line in second.lines for meaning in _meanings(line)}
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
