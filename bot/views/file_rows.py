"""The workbook sheet that gives a file back, row by row."""

from collections.abc import Iterator, Sequence

from bot.views.exports import line_cells, line_header
from bot.views.findings import worded
from bot.views.page import Page
from bot.views.wording import word
from bot.views.workbook import Sheet
from tools.base.language import Language
from tools.base.progress import counted
from tools.documents.document import Document, Row
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit
from tools.rules.findings import Finding, Line

_CANDIDATES = 3


def annotated_rows(number: int, document: Document, audits: Sequence[Audit], page: Page) -> Sheet:
    """Every input row, with its findings, or with candidates if it is a description.

    With no audits, every row that has a description is classified.
    """
    knowledge, say = page.knowledge, page.say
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

    return Sheet(say("Rows", "Baris") + (f" {number + 1}" if number else ""), header, rows())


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
