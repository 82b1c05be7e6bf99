"""What can be done with files. Each job reads its uploads afresh, in a process of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bot.base.reply import Block, Rendered
from bot.routes.review import Stated, audit_document, only_in, review_documents
from bot.views import exports
from bot.views.audits import audit_view, portfolio_view
from bot.views.blocks import escape, section
from bot.views.file_rows import annotated_rows
from bot.views.files import account_view, candidates_view, differences_view
from bot.views.page import Page
from bot.views.wording import word
from tools.base.language import Language
from tools.base.remarks import Problem, Remark
from tools.base.text import shorten
from tools.clients.records import Client
from tools.documents.document import MAX_BYTES, Document, Upload, joined
from tools.documents.reader import read_upload
from tools.menu.audit_codes import Audited
from tools.menu.tool import Result
from tools.reading.names import name_key
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit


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
            is_too_large = path.stat().st_size > MAX_BYTES
            with path.open("rb") as file:
                # One byte past the limit is enough for the reader to refuse it.
                yield Upload(name, file.read(MAX_BYTES + 1 if is_too_large else -1))

    def documents(self) -> list[Document]:
        read = partial(read_upload, catalogue=self.knowledge.catalogue, stated=self.stated.edition)
        return list(map(read, self.uploads()))  # Unlike a loop, it lets go of each file's bytes.

    def audit(self, document: Document) -> list[Audit]:
        return audit_document(document, self.stated, self.knowledge)


def review(job: Job) -> list[Result]:
    """Audits codes or classifies descriptions. Two papers of one company are also compared."""
    documents = job.documents()
    reviewed = review_documents(documents, job.stated, job.knowledge)
    audits, by_document = reviewed.audits, reviewed.by_document
    if not audits:
        return [_classified(documents, job)]
    account = account_view(documents, job.page, has_findings=len(audits) == 1)
    if reviewed.pair:
        compared = _differences([document.name for document in documents], reviewed.pair, job)
    else:
        compared = section(*(escape(word(gap, job.say)) for gap in reviewed.gaps))
    unread = any(row.use == "description" for d in documents for row in d.rows)
    if len(audits) == 1 and not unread and audit_view(audits[0], job.page)[1]:
        before, after = ([Rendered(blocks)] if blocks else [] for blocks in (compared, account))
        return [*before, Audited(audits[0]), *after]

    sheets = [
        annotated_rows(number, document, results, job.page)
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
    blocks = [*_differences(names, audits, job), *account_view(documents, job.page)]
    return [Rendered(blocks, summary={"compared": names}, confidential=bool(saved))]


def nothing_found(kind: str, documents: Sequence[Document]) -> Problem:
    names = shorten(", ".join(document.name for document in documents), 120)
    doubts = joined(doubt for document in documents for doubt in document.doubts[:3])
    remark = Remark(kind, names=names)
    return (
        Problem("files.both", first=remark, second=doubts) if doubts else Problem(kind, names=names)
    )


def _classified(documents: Sequence[Document], job: Job) -> Rendered:
    if not any(row.description for document in documents for row in document.rows):
        raise nothing_found("files.nothing", documents)
    return candidates_view(documents, job.page)


def _differences(names: Sequence[str], audits: Sequence[Audit], job: Job) -> list[Block]:
    return differences_view(names, audits, [only_in(*audits), only_in(*audits[::-1])], job.page)
