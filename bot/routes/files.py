"""Fetches a thread's files and hands them to a job."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.base.reply import Remarked
from bot.base.request import FileRef, Request
from bot.base.stored import stored
from bot.routes import imports, jobs
from bot.routes.asked import Asked
from bot.routes.review import Stated
from tools.base.remarks import Problem
from tools.clients import lookup
from tools.documents.document import MAX_BYTES
from tools.menu.review_files import FileRequest
from tools.menu.tool import Result

MAX_FILES = 5
_PAPERS = (".xlsx", ".xls", ".ods", ".csv", ".tsv", ".txt", ".pdf", ".docx")


async def review_files(wanted: FileRequest, turn: Asked) -> list[Result]:
    want_two = wanted.action == "compare" and not wanted.client
    async with fetched(turn, Stated(wanted.edition, wanted.profile), want_two) as job:
        match wanted.action:
            case "classify":
                return await turn.run_in_process(jobs.classify, job)
            case "compare":
                saved = await lookup.require(turn.db, wanted.client) if wanted.client else None
                return await turn.run_in_process(jobs.compare, job, saved and saved.client)
            case "import_precedents":
                return [await imports.import_precedents(job, turn)]
            case "import_clients":
                return [await imports.import_clients(job, wanted.client, turn)]
            case None if decided := await imports.if_decisions(job, turn):
                return [decided]
        return await turn.run_in_process(jobs.review, job)


async def review_or_answer(
    wanted: FileRequest, turn: Asked, answer: Callable[[], Awaitable[list[Result]]] | None
) -> list[Result]:
    """`answer` is for a message that asks something itself, which a screenshot must not stop."""
    if answer is None:
        return await review_files(wanted, turn)
    try:
        reviewed = await review_files(wanted, turn)
    except Problem as problem:
        return [*await answer(), Remarked(problem.remark)]
    return [*await answer(), *reviewed] if merely_illustrate(turn.request) else reviewed


def merely_illustrate(request: Request) -> bool:
    """Its files are pictures or links, which often only show what the question is about."""
    names = (file.name.lower() for file in request.files)
    return request.has_files and not request.pasted and not any(x.endswith(_PAPERS) for x in names)


@asynccontextmanager
async def fetched(turn: Asked, stated: Stated, want_two: bool = False) -> AsyncIterator[jobs.Job]:
    """Holds a job slot, and only then downloads, to disk: waiting turns take no memory."""
    turn.surface.show_working()
    sources = await _sources(turn, want_two)
    size = sum(len(x) if isinstance(x, str) else x.size or MAX_BYTES for x in sources)
    async with turn.processes.slot(turn.user_id, size):
        with TemporaryDirectory(prefix="kbli-") as folder:
            files = [
                await _store(source, Path(folder, str(number)), turn)
                for number, source in enumerate(sources)
            ]
            # The search index is half of a job's memory, and most audits never ask it.
            search = await asyncio.to_thread(stored, turn.knowledge.search, Path(folder, "search"))
            yield jobs.Job(files, stated, replace(turn.knowledge, search=search), turn.language)


async def _sources(turn: Asked, want_two: bool) -> list[FileRef | str]:
    """This message's files; else, or to make up a pair, the latest earlier ones in the thread."""
    sources: list[FileRef | str] = []
    for request in reversed(await turn.requests_with_files()):
        if len(request.files) > MAX_FILES:
            raise Problem("turn.too_many_files", most=MAX_FILES)
        sources[:0] = [*filter(None, [request.pasted]), *request.files]
        if len(sources) >= 2 or not want_two:
            break
    if not sources:
        raise Problem("turn.attach")
    return sources


async def _store(source: FileRef | str, path: Path, turn: Asked) -> tuple[str, Path]:
    if isinstance(source, str):
        name, data = "pasted.tsv", source.encode()
    else:
        upload = await turn.surface.download(source)
        name, data = upload.name, upload.data
    await asyncio.to_thread(path.write_bytes, data)
    return name, path
