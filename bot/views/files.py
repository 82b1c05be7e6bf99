"""What was made of uploaded files: candidates, differences, and an account of their rows."""

from collections import Counter
from collections.abc import Sequence

from bot.base.reply import Block, Rendered
from bot.views.audits import workbook_line
from bot.views.blocks import bold, context, escape, section
from bot.views.file_rows import annotated_rows
from bot.views.page import Page
from bot.views.wording import word
from bot.views.workbook import workbook
from tools.base.remarks import Remark
from tools.base.text import shorten
from tools.documents.document import Document, about
from tools.rules.audit import Audit
from tools.rules.findings import Line

_DOUBTS_SHOWN = 6
_LINES_SHOWN = 25


def candidates_view(documents: Sequence[Document], page: Page) -> Rendered:
    say = page.say
    described = [row.description for d in documents for row in d.rows if row.description]
    sheets = [
        annotated_rows(number, document, [], page) for number, document in enumerate(documents)
    ]
    examples = [
        f"{page.quoted(description, 80)} → {page.titled(hits[0].entry, 60)}"
        for description in described[:5]
        if (hits := page.knowledge.search.find(description, 1))
    ]
    headline = say(
        f"*Candidates for {len(described):,} descriptions.* These come from search: review them.",
        f"*Kandidat untuk {len(described)} uraian.* Ini hasil pencarian: mohon ditinjau.",
    )
    blocks = [*section(headline, *examples, workbook_line(page)), *account_view(documents, page)]
    return Rendered(blocks, [workbook("kbli-candidates", sheets)], {"classified": len(described)})


def differences_view(
    names: Sequence[str], audits: Sequence[Audit], apart: Sequence[Sequence[Line]], page: Page
) -> list[Block]:
    """`apart` holds, for each of the two lists, the lines that the other lacks."""
    say = page.say
    blocks = []
    for mine, theirs in ((0, 1), (1, 0)):
        lines = apart[mine]
        here, there = shorten(names[mine], 60), shorten(names[theirs], 60)
        heading = say(f"In {here} but not in {there}", f"Ada di {here} tetapi tidak di {there}")
        shown = [
            page.titled(x.entry, 90) if x.entry else bold(x.code) for x in lines[:_LINES_SHOWN]
        ]
        rest = ", ".join(line.code for line in lines[_LINES_SHOWN:])
        blocks += section(bold(heading), *shown or [say("Nothing.", "Tidak ada.")], rest)
    alone = set(map(id, apart[0]))
    shared = [line for line in audits[0].lines if id(line) not in alone]
    both = ", ".join(page.code(x.entry) if x.entry else escape(x.code) for x in shared)
    blocks += section(
        both and f"{say('In both, as KBLI 2025', 'Di keduanya, menurut KBLI 2025')}: {both}"
    )
    about_editions = ("edition_inferred", "reused_number", "split")
    return blocks + page.findings(
        [f for each in audits for f in each.findings if f.kind in about_editions][:_DOUBTS_SHOWN]
    )


def account_view(
    documents: Sequence[Document], page: Page, has_findings: bool = False
) -> list[Block]:
    """What became of a sheet's rows, and the doubts that no finding on screen has said."""
    lines = []
    for document in documents:
        name, uses = shorten(document.name, 80), Counter(row.use for row in document.rows)
        if not any(row.sheet.startswith("p. ") for row in document.rows[:1]):
            counts = (Remark(f"files.rows_{use}", count=count) for use, count in uses.items())
            counted = ", ".join(word(count, page.say) for count in counts)
            lines.append(escape(word(Remark("files.rows", name=name, counts=counted), page.say)))
        found = (row for row in document.rows if has_findings and row.company is not None)
        said = {about(row.place, row.remark) for row in found if row.remark}
        doubts = [about(name * (len(documents) > 1), x) for x in document.doubts if x not in said]
        lines += [f"⚠️ {escape(word(doubt, page.say))}" for doubt in doubts[:_DOUBTS_SHOWN]]
        lines.append(page.more(len(doubts) - _DOUBTS_SHOWN))
    return context(*lines)
