"""Fetches a thread's files and hands them to a job."""

from bot.routes import imports, jobs
from bot.routes.asked import Asked
from bot.routes.review import Stated
from tools.base.remarks import Problem
from tools.clients import lookup
from tools.documents.document import Upload
from tools.menu.review_files import FileRequest
from tools.menu.tool import Result

MAX_FILES = 5


async def review_files(wanted: FileRequest, turn: Asked) -> list[Result]:
    turn.surface.show_working()
    uploads = await download(turn, want_two=wanted.action == "compare" and not wanted.client)
    job = jobs.Job(uploads, Stated(wanted.edition, wanted.profile), turn.knowledge, turn.language)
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
    return await turn.run_in_process(jobs.review, job, wanted.action is None)


async def download(turn: Asked, want_two: bool = False) -> list[Upload]:
    """This message's files; else, or to make up a pair, the latest earlier ones in the thread."""
    uploads: list[Upload] = []
    for request in reversed(await turn.requests_with_files()):
        if len(request.files) > MAX_FILES:
            raise Problem("turn.too_many_files", most=MAX_FILES)
        pasted = [Upload("pasted.tsv", request.pasted.encode())] if request.pasted else []
        uploads[:0] = [*pasted, *[await turn.surface.download(file) for file in request.files]]
        if len(uploads) >= 2 or not want_two:
            break
    if not uploads:
        raise Problem("turn.attach")
    return uploads
