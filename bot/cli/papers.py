"""`kbli-bot audit --file`. The files are read in a job process, under its memory cap."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from bot.base.process import Processes
from bot.cli.session import session
from bot.routes.jobs import Job, nothing_found
from bot.routes.review import Stated, review_documents
from bot.views.audits import unabridged_view
from bot.views.blocks import escape, section
from bot.views.findings import audit_json
from bot.views.terminal import draw
from bot.views.wording import word
from tools.base.language import Language
from tools.base.remarks import Remark
from tools.documents.document import about

_DRAWN_IN_FULL = 50


async def audit_files(files: Sequence[Path], stated: Stated, say: Language, as_json: bool) -> None:
    async def show(done: int, total: int) -> None:
        print(word(Remark("turn.progress", done=done, total=total), say), file=sys.stderr)

    Processes.prepare()
    async with session() as app:
        knowledge = await app.library.current()
    job = Job([(file.name, file.resolve()) for file in files], stated, knowledge, say)
    progress = show if sys.stderr.isatty() else None
    doubts, output = await app.processes.run(_report, job, as_json, on_progress=progress)
    print(*doubts, sep="\n", end="\n" * bool(doubts), file=sys.stderr)
    for each in output:
        (print if isinstance(each, str) else draw)(each)


def _report(job: Job, as_json: bool) -> tuple[list[str], list[Any]]:
    """The doubts, and for each company its blocks, a few lines, or a line of JSON."""
    documents = job.documents()
    if empty := [document for document in documents if not document.companies]:
        raise nothing_found("files.no_codes", empty)
    review = review_documents(documents, job.stated, job.knowledge)
    doubts: list[str] = []
    of_audit: dict[int, list[str]] = {}
    for document, audits in zip(documents, review.by_document, strict=True):
        own = [word(about(document.name, doubt), job.say) for doubt in document.doubts]
        for audit in audits:
            of_audit[id(audit)] = of_audit.get(id(audit), []) + own
        doubts += own
    gaps = [word(gap, job.say) for gap in review.gaps]
    if not as_json and len(review.audits) <= _DRAWN_IN_FULL:
        views = (unabridged_view(audit, job.page) for audit in review.audits)
        return doubts, [section(*map(escape, gaps)), *views]
    # Most companies of an export have the same codes and profile as another, and share its lines.
    shared, lines = {}, []
    for audit in review.audits:
        if (key := (id(audit.lines), id(audit.findings))) not in shared:
            shared[key] = audit_json(audit, job.knowledge, job.say)
        own_fields = {"client": audit.name, "nib": audit.nib, "doubts": of_audit[id(audit)] + gaps}
        record = shared[key] | own_fields
        lines.append(to_json(record).decode() if as_json else _in_brief(record))
    return doubts, lines


def _in_brief(record: dict[str, Any]) -> str:
    lines = [
        " ".join(filter(None, ("==", record["client"], record["nib"], f"[{record['verdict']}]")))
    ]
    for entry in record["entries"]:
        heirs = f" -> {', '.join(entry['successors'])}" if entry["successors"] else ""
        lines.append(f"{entry['code']} ({entry['edition'] or '?'}) {entry['title'] or ''}{heirs}")
    serious = (finding for finding in record["findings"] if finding["severity"] != "note")
    return "\n".join(
        [*lines, *(f"[{x['severity']}] {x['message']} {x['action']}" for x in serious), ""]
    )
