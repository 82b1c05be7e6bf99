"""What can be done with files. Each job reads its uploads afresh, in a process of its own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.base.reply import Block, Rendered
from bot.routes.review import Stated, annotated_rows, audit_document, only_in, review_documents
from bot.views import exports
from bot.views.audits import audit_view, portfolio_view, workbook_line
from bot.views.blocks import bold, context, escape, section
from bot.views.page import Page
from bot.views.wording import word
from bot.views.workbook import workbook
from tools.base.language import Language
from tools.base.remarks import Problem, Remark
from tools.base.text import shorten
from tools.clients.records import Client
from tools.documents.document import MAX_BYTES, Document, Upload, about, joined
from tools.documents.reader import read_upload
from tools.menu.audit_codes import Audited
from tools.menu.tool import Result
from tools.reading.names import name_key
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit

_DOUBTS_SHOWN = 6
_LINES_SHOWN = 25


@dataclass(frozen=True)
class Job:
    files: Sequence[tuple[str, Path]]
    """Each one's name, and where it lies."""
    stated: Stated
    knowledge: Knowledge
    say: Language

    @property
    def page(self) -> Page:
        return Page(self.knowledge, self.say)

    def uploads(self) -> Iterator[Upload]:
        for name, path in self.files:
            with path.open("rb") as file:
                # One byte past the limit is enough for the reader to refuse it.
                yield Upload(name, file.read(MAX_BYTES + 1))

    def documents(self) -> list[Document]:
        catalogue, edition = self.knowledge.catalogue, self.stated.edition
        return [read_upload(upload, catalogue, edition) for upload in self.uploads()]

    def audit(self, document: Document) -> list[Audit]:
        return audit_document(document, self.stated, self.knowledge)


def review(job: Job) -> list[Result]:
    """Audits codes or classifies descriptions. Two papers of one company are also compared."""
    documents = job.documents()
    reviewed = review_documents(documents, job.stated, job.knowledge)
    audits, by_document = reviewed.audits, reviewed.by_document
    if not audits:
        return [_classified(documents, job)]
    account = _account(documents, job, has_findings=len(audits) == 1)
    if reviewed.pair:
        compared = _differences([document.name for document in documents], reviewed.pair, job)
    else:
        compared = section(*(escape(word(gap, job.say)) for gap in reviewed.gaps))
    unread = any(row.use == "description" for d in documents for row in d.rows)
    if len(audits) == 1 and not unread and audit_view(audits[0], job.page)[1]:
        before, after = ([Rendered(blocks)] if blocks else [] for blocks in (compared, account))
        return [*before, Audited(audits[0]), *after]

    sheets = [
        annotated_rows(_sheet_name(number, job), document, results, job.knowledge, job.say)
        for number, (document, results) in enumerate(zip(documents, by_document, strict=True))
    ]
    blocks = (
        audit_view(audits[0], job.page)[0] if len(audits) == 1 else portfolio_view(audits, job.page)
    )
    summary = {"audited_companies": len(audits), "names": [each.name for each in audits[:10]]}
    book = exports.audits(audits, sheets, job.page)
    return [Rendered([*compared, *blocks, *account], [book], summary)]


def classify(job: Job) -> list[Result]:
    return [_classified(job.documents(), job)]


def compare(job: Job, saved: Client | None) -> list[Result]:
    documents = job.documents()
    names, audits = [], []
    for document in documents:
        results = job.audit(document)
        if saved and len(results) > 1:
            results = [
                each for each in results if name_key(each.name or "") == name_key(saved.name)
            ]
        if len(results) != 1:
            raise Problem("files.not_one_company", name=shorten(document.name, 80))
        names.append(document.name)
        audits += results
    if saved:
        names.append(saved.name)
        audits.append(audit(saved.as_company(), job.knowledge))
    if len(audits) != 2:
        raise Problem("files.not_two")
    blocks = [*_differences(names, audits, job), *_account(documents, job)]
    return [Rendered(blocks, summary={"compared": names}, confidential=bool(saved))]


def nothing_found(kind: str, documents: Sequence[Document]) -> Problem:
    names = shorten(", ".join(document.name for document in documents), 120)
    doubts = joined(doubt for document in documents for doubt in document.doubts[:3])
    remark = Remark(kind, names=names)
    return (
        Problem("files.both", first=remark, second=doubts) if doubts else Problem(kind, names=names)
    )


def _classified(documents: Sequence[Document], job: Job) -> Rendered:
    say, page = job.say, job.page
    described = [row.description for d in documents for row in d.rows if row.description]
    if not described:
        raise nothing_found("files.nothing", documents)
    sheets = [
        annotated_rows(_sheet_name(number, job), document, [], job.knowledge, say)
        for number, document in enumerate(documents)
    ]
    examples = [
        f"{page.quoted(description, 80)} → {page.titled(hits[0].entry, 60)}"
        for description in described[:5]
        if (hits := job.knowledge.search.find(description, 1))
    ]
    headline = say(
        f"*Candidates for {len(described):,} descriptions.* These come from search: review them.",
        f"*Kandidat untuk {len(described)} uraian.* Ini hasil pencarian: mohon ditinjau.",
    )
    blocks = [*section(headline, *examples, workbook_line(page)), *_account(documents, job)]
    return Rendered(blocks, [workbook("kbli-candidates", sheets)], {"classified": len(described)})


def _differences(names: Sequence[str], audits: Sequence[Audit], job: Job) -> list[Block]:
    say, page = job.say, job.page
    blocks = []
    for mine, theirs in ((0, 1), (1, 0)):
        lines = only_in(audits[mine], audits[theirs])
        here, there = shorten(names[mine], 60), shorten(names[theirs], 60)
        heading = say(f"In {here} but not in {there}", f"Ada di {here} tetapi tidak di {there}")
        shown = [
            page.titled(x.entry, 90) if x.entry else bold(x.code) for x in lines[:_LINES_SHOWN]
        ]
        rest = ", ".join(line.code for line in lines[_LINES_SHOWN:])
        blocks += section(bold(heading), *shown or [say("Nothing.", "Tidak ada.")], rest)
    apart = set(map(id, only_in(audits[0], audits[1])))
    shared = [line for line in audits[0].lines if id(line) not in apart]
    both = ", ".join(page.code(x.entry) if x.entry else escape(x.code) for x in shared)
    blocks += section(
        both and f"{say('In both, as KBLI 2025', 'Di keduanya, menurut KBLI 2025')}: {both}"
    )
    about_editions = ("edition_inferred", "reused_number", "split")
    return blocks + page.findings(
        [f for each in audits for f in each.findings if f.kind in about_editions][:_DOUBTS_SHOWN]
    )


def _account(documents: Sequence[Document], job: Job, has_findings: bool = False) -> list[Block]:
    """What became of a sheet's rows, and the doubts that no finding on screen has said."""
    lines = []
    for document in documents:
        name, uses = shorten(document.name, 80), Counter(row.use for row in document.rows)
        if not any(row.sheet.startswith("p. ") for row in document.rows[:1]):
            counts = (Remark(f"files.rows_{use}", count=count) for use, count in uses.items())
            counted = ", ".join(word(count, job.say) for count in counts)
            lines.append(escape(word(Remark("files.rows", name=name, counts=counted), job.say)))
        found = (row for row in document.rows if has_findings and row.company is not None)
        said = {about(row.place, row.remark) for row in found if row.remark}
        doubts = [about(name * (len(documents) > 1), x) for x in document.doubts if x not in said]
        lines += [f"⚠️ {escape(word(doubt, job.say))}" for doubt in doubts[:_DOUBTS_SHOWN]]
        lines.append(job.page.more(len(doubts) - _DOUBTS_SHOWN))
    return context(*lines)


def _sheet_name(number: int, job: Job) -> str:
    return job.say("Rows", "Baris") + (f" {number + 1}" if number else "")
