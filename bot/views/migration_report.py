"""The whole register with today's findings. Each client is audited, written and let go."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nsmallest
from typing import Any

from bot.base.reply import Block
from bot.views import exports
from bot.views.audits import workbook_line
from bot.views.blocks import bold, escape, section
from bot.views.conversions import deed_cell
from bot.views.drawn import Drawn, view
from bot.views.findings import coverage
from bot.views.licences import licence_cell
from bot.views.page import Page
from bot.views.phrases import Phrases
from bot.views.records import profile_fields, standing
from bot.views.verdict_words import MARKS, outcome_name
from bot.views.workbook import Book, Sheet
from tools.base.cores import on_two_cores
from tools.base.text import shorten
from tools.clients.records import Client
from tools.kbli.company import Scale
from tools.menu.tool import Result
from tools.rules.audit import audit
from tools.rules.findings import RISK_NOTES, Line
from tools.rules.licensing import line_licence
from tools.rules.verdict import Outcome, is_gap

_TROUBLES_SHOWN = 8
Row = Sequence[object]


@dataclass(frozen=True)
class Report(Result):
    confidential = True

    records: Sequence[str]
    """As stored. Each is read only for its own rows, so memory stays flat."""

    def recap(self) -> dict[str, Any]:
        return {"reported": len(self.records)}


@dataclass(frozen=True, slots=True)
class _Tally:
    name: str
    outcome: Outcome
    codes: int
    old: int
    undecided: int
    deed: str | None
    blocking: int
    to_review: int
    worst: str


@view.register
def _report(report: Report, page: Page) -> Drawn:
    say, text = page.say, Phrases("migration", page.say)
    worded = lru_cache(maxsize=4096)(page.worded)

    @lru_cache(maxsize=4096)
    def code_cells(line: Line, scale: Scale | None) -> Row:
        licence = line_licence(line, scale, page.knowledge.facts)
        return *exports.line_cells([line], say), licence_cell(licence, say)

    def rows(record: str) -> tuple[_Tally, Row, list[Row], list[Row]]:
        client = Client.model_validate_json(record)
        result = audit(client.as_company(), page.knowledge)
        # The sheet of codes gives each licence, or says that it is not known.
        findings = [
            finding
            for finding in result.findings
            if finding.severity != "note" or (is_gap(finding) and finding.kind not in RISK_NOTES)
        ]
        deed = advice.answer if (advice := result.deed) else None
        old = [line for line in result.lines if line.change]
        tally = _Tally(
            client.name,
            result.outcome,
            len(result.lines),
            len(old),
            sum(line.sole_heir is None for line in old),
            deed,
            result.count("blocks"),
            result.count("review"),
            worded(worst[0]).message if (worst := result.worst) else "",
        )
        name, *profile, _ = profile_fields(client, say).values()
        summary = (
            *(name, outcome_name(tally.outcome, say), tally.codes, tally.old, tally.undecided),
            deed and deed_cell(deed, say),
            *(tally.blocking, tally.to_review, result.investment_units),
            *(*profile, coverage(result, say)),
        )
        codes: list[Row] = [
            (name, *code_cells(line, result.profile.scale), standing(held, say))
            for held, line in zip(client.codes, result.lines, strict=True)
        ]
        return tally, summary, codes, exports.finding_rows(name, findings, worded)

    _, *about, _ = profile_fields(Client(name=""), say)
    summary_header = [*text("summary_header").split("|"), *about, text("checked")]
    client, *rest = text("codes_header").split("|")
    tallies = []
    with Book("kbli-migration-report") as book:
        summaries = book.add(Sheet(say("Summary", "Ringkasan"), summary_header, ()))
        codes = book.add(
            Sheet(say("Codes", "Kode"), [client, *exports.line_header(say), *rest], ())
        )
        findings = book.add(exports.findings_sheet([], page))
        for tally, summary, code_rows, finding_rows in on_two_cores(rows, report.records):
            tallies.append(tally)
            summaries.write([summary])
            codes.write(code_rows)
            findings.write(finding_rows)
    return Drawn(_summary(tallies, page), attachments=[book.attachment()])


def _summary(tallies: Sequence[_Tally], page: Page) -> list[Block]:
    verdicts, text = Phrases("verdicts", page.say), Phrases("migration", page.say)
    outcomes, deeds = Counter(t.outcome for t in tallies), Counter(t.deed for t in tallies)

    def figure(count: int) -> str:
        return page.say(f"{count:,}", str(count))

    codes = sum(each.codes for each in tallies)
    total = verdicts("portfolio", companies=figure(len(tallies)), codes=figure(codes))
    counts = (verdicts(f"portfolio_{o}", count=figure(outcomes[o])) for o in MARKS if outcomes[o])
    left = text(
        "left_to_migrate",
        clients=sum(each.old > 0 for each in tallies),
        codes=(old := sum(each.old for each in tallies)),
        undecided=sum(each.undecided for each in tallies),
    )
    troubled = [each for each in tallies if each.outcome != "clear"]
    troubles = [
        f"{MARKS[each.outcome]} {bold(shorten(each.name, 60))}: {escape(shorten(each.worst, 200))}"
        for each in nsmallest(_TROUBLES_SHOWN, troubled, lambda t: (-t.blocking, -t.to_review))
    ]
    amendments = text("deeds", yes=deeds["yes"], maybe=deeds["maybe"], no=deeds["no"])
    return [
        *section(f"*{total}* {', '.join(counts)}.", *([left, amendments] if old else [])),
        *section(*troubles, page.more(len(troubled) - len(troubles))),
        *section(workbook_line(page)),
    ]
