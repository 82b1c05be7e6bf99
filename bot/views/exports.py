"""The workbooks that we send: audits, clients' lists, and plans too long to show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.base.reply import Attachment
from bot.views.findings import Worded, change_name, coverage
from bot.views.page import Page
from bot.views.records import difference_detail, profile_differences, profile_fields, standing
from bot.views.wording import word
from bot.views.workbook import Sheet, workbook
from tools.base.language import Language
from tools.clients.differences import code_differences
from tools.clients.plans import Plan
from tools.clients.records import Client
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit
from tools.rules.findings import RISK_NOTES, Finding, Line, titled

_RISKS_IN_A_CELL = 10


def audits(results: Sequence[Audit], rows: Sequence[Sheet], page: Page) -> Attachment:
    """`rows` are the sender's own, annotated; without them the codes get a sheet."""
    say = page.say
    codes = Sheet(
        say("Codes", "Kode"),
        [say("Client", "Klien"), *line_header(say)],
        ((each.name, *line_cells([line], say)) for each in results for line in each.lines),
    )
    return workbook(
        "kbli-audit", [_summary(results, say), *(rows or [codes]), findings_sheet(results, page)]
    )


def clients(records: Sequence[Client], results: Sequence[Audit], page: Page) -> Attachment:
    """One client's list, or for many the portfolio's migration report."""
    say = page.say
    codes = Sheet(
        say("Codes", "Kode"),
        [
            *profile_fields(Client(name=""), say),
            *line_header(say),
            say("Role, state", "Peran, status"),
        ],
        (
            (*profile_fields(client, say).values(), *line_cells([line], say), standing(held, say))
            for client, result in zip(records, results, strict=True)
            for held, line in zip(client.codes, result.lines, strict=True)
        ),
    )
    name = records[0].name if len(records) == 1 else "migration-report"
    return workbook(f"kbli-{name}", [codes, _summary(results, say), findings_sheet(results, page)])


def plan_sheets(planned: Plan, audits: Sequence[Audit], page: Page) -> list[Sheet]:
    say, sheets = page.say, []
    header = say(
        "Client or description|Change|Code|Edition|Title|Detail",
        "Klien atau uraian|Perubahan|Kode|Edisi|Judul|Rincian",
    )
    if not planned.only_converts:
        changes = _changes(planned, page.knowledge, say)
        sheets.append(Sheet(say("Changes", "Perubahan"), header.split("|"), changes))
    if planned.remarks:
        name = say("Left out or doubtful", "Dilewati atau meragukan")
        sheets.append(Sheet(name, [name], ([word(remark, say)] for remark in planned.remarks)))
    return [*sheets, findings_sheet(audits, page)] if audits else sheets


def line_header(say: Language) -> list[str]:
    return say(
        "Code|Edition|Title|Change|Proposed 2025 codes|Their titles",
        "Kode|Edisi|Judul|Perubahan|Usulan kode 2025|Judulnya",
    ).split("|")


def line_cells(lines: Sequence[Line], say: Language) -> list[str]:
    """The codes of one row, one to a line within each cell."""
    columns = [
        (
            line.code,
            str(line.entry.edition) if line.entry else "?",
            line.entry.title if line.entry else say("not found", "tidak ditemukan"),
            change_name(line.change, say) if line.change else "",
            ", ".join(option.code for option in line.options),
            "; ".join(map(titled, line.options[:5])) if line.change else "",
        )
        for line in lines
    ]
    return ["\n".join(cells).strip() for cells in zip(*columns, strict=True)] or [""] * 6


def _summary(results: Sequence[Audit], say: Language) -> Sheet:
    header = say(
        "Client|Codes|Of them KBLI 2020|Blocking|To review|Investment units|Scope",
        "Klien|Kode|Di antaranya KBLI 2020|Menghalangi|Perlu ditinjau|Unit investasi|Cakupan",
    )
    rows = (
        (
            each.name,
            len(each.lines),
            sum(line.change is not None for line in each.lines),
            each.count("blocks"),
            each.count("review"),
            each.investment_units,
            coverage(each, say),
        )
        for each in results
    )
    return Sheet(say("Summary", "Ringkasan"), header.split("|"), rows)


def findings_sheet(results: Sequence[Audit], page: Page) -> Sheet:
    say = page.say
    header = say(
        "Client|Severity|Kind|Codes|Finding|What to do|Basis",
        "Klien|Tingkat|Jenis|Kode|Temuan|Tindakan|Dasar",
    )
    rows = (
        finding_row(each.name, finding, words)
        for each in results
        for finding, words in _risks_together(each.findings, page)
    )
    return Sheet(say("Findings", "Temuan"), header.split("|"), rows)


def finding_row(client: str | None, finding: Finding, words: Worded) -> Sequence[object]:
    about = finding.severity, finding.kind, ", ".join(finding.codes)
    return client, *about, words.message, words.action, words.basis


def _risks_together(findings: Sequence[Finding], page: Page) -> Iterator[tuple[Finding, Worded]]:
    """Every code has a risk note; a row for each would bury the findings that need action."""
    risks = [finding for finding in findings if finding.kind in RISK_NOTES]
    yield from ((f, page.worded(f)) for f in findings if f.kind not in RISK_NOTES)
    for start in range(0, len(risks), _RISKS_IN_A_CELL):
        batch = risks[start : start + _RISKS_IN_A_CELL]
        codes = tuple(dict.fromkeys(code for finding in batch for code in finding.codes))
        message = "\n".join(page.worded(finding).message for finding in batch)
        yield (
            replace(batch[0], kind="risk", codes=codes),
            replace(page.worded(batch[0]), message=message),
        )


def _changes(planned: Plan, knowledge: Knowledge, say: Language) -> Iterator[Sequence[object]]:
    indonesian = {"added": "ditambah", "removed": "dihapus", "changed": "diubah", "kept": "tetap"}
    marks = {mark: say(mark, word) for mark, word in indonesian.items()}
    for step in planned.clients:
        name = step.after.name
        for difference in profile_differences(step.before, step.after, say):
            yield name, marks["changed"], "", "", "", difference
        for each in code_differences(step.before, step.after):
            code, edition = each.held.code, each.held.edition
            entry = knowledge.catalogue.get(code, edition)
            yield (
                name,
                marks[each.mark],
                code,
                edition,
                entry and entry.title,
                difference_detail(each, say),
            )
    for mark, steps in (
        ("added", planned.add_precedents),
        ("removed", planned.withdraw_precedents),
    ):
        for precedent in steps:
            entry = knowledge.catalogue.get(precedent.code)
            yield precedent.description, marks[mark], precedent.code, 2025, entry and entry.title

    for mark, notes in (("removed", planned.withdraw_notes), ("added", planned.add_notes)):
        for note in notes:
            yield note.question, marks[mark], "", "", "", note.answer
