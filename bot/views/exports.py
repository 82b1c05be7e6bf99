"""The workbooks that we send: audits, clients' lists, and plans too long to show."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from bot.base.reply import Attachment
from bot.views.findings import Worded, change_name, coverage
from bot.views.page import Page
from bot.views.records import difference_detail, profile_differences, profile_fields, standing
from bot.views.verdict_words import outcome_name
from bot.views.wording import word
from bot.views.workbook import Sheet, workbook
from tools.base.language import Language
from tools.clients.differences import code_differences
from tools.clients.plans import Plan
from tools.clients.records import Client
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit
from tools.rules.findings import Finding, Line, titled

_FINDINGS_IN_A_CELL = 10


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
            change_name(change, say) if (change := line.change_for_it) else "",
            ", ".join(option.code for option in line.options),
            "; ".join(map(titled, line.options[:5])) if _is_retitled(line) else "",
        )
        for line in lines
    ]
    return ["\n".join(cells).strip() for cells in zip(*columns, strict=True)] or [""] * 6


def _is_retitled(line: Line) -> bool:
    heir, old = line.sole_heir, line.entry
    return not (heir and old and heir.title.casefold() == old.title.casefold())


def _summary(results: Sequence[Audit], say: Language) -> Sheet:
    header = say(
        "Client|Verdict|Codes|Of them KBLI 2020|Blocking|To review|Investment units|Scope",
        "Klien|Hasil|Kode|Di antaranya KBLI 2020|Menghalangi|Perlu ditinjau|Unit investasi|Cakupan",
    )
    rows = (
        (
            each.name,
            outcome_name(each.outcome, say),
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
    worded = lru_cache(maxsize=4096)(page.worded)
    rows = (row for each in results for row in finding_rows(each.name, each.findings, worded))
    return Sheet(say("Findings", "Temuan"), header.split("|"), rows)


def finding_rows(
    client: str | None, findings: Iterable[Finding], worded: Callable[[Finding], Worded]
) -> list[Sequence[object]]:
    """Findings that call for the same action on the same basis share a row, ten at most."""
    alike: dict[tuple[str, str, str, str], list[tuple[Finding, str]]] = {}
    for finding in findings:
        words = worded(finding)
        key = finding.severity, finding.kind, words.action, words.basis
        alike.setdefault(key, []).append((finding, words.message))
    rows: list[Sequence[object]] = []
    for (severity, kind, action, basis), every in alike.items():
        for start in range(0, len(every), _FINDINGS_IN_A_CELL):
            some = every[start : start + _FINDINGS_IN_A_CELL]
            codes = ", ".join(dict.fromkeys(code for each, _ in some for code in each.codes))
            messages = "\n".join(message for _, message in some)
            rows.append((client, severity, kind, codes, messages, action, basis))
    return rows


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
