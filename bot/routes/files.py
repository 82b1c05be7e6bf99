"""The tool for a thread's files. Their rows reach it by reference, never through the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bot.routes import jobs
from bot.routes.review import Stated
from bot.routes.scene import Scene
from tools.base.language import UserError
from tools.clients import lookup
from tools.clients.plans import plan_changes
from tools.documents.document import Upload
from tools.kbli.catalogue import Edition, Entry
from tools.menu.propose_change import propose
from tools.menu.tool import Context, ProfileArguments, Result, Tool
from tools.reading.codes import stated_edition

MAX_FILES = 5

FileAction = Literal["audit", "classify", "compare", "import_clients", "import_precedents"]


class FileArguments(ProfileArguments):
    action: FileAction | None = None
    edition: Edition | None = None
    client: str = ""


@dataclass(frozen=True)
class FileRequest(Result):
    """Carried out after the loop, so that a large file is not cut short by the model's deadline."""

    arguments: FileArguments

    def entries(self) -> Sequence[Entry]:
        return []


async def _request(arguments: FileArguments, context: Context) -> FileRequest:
    return FileRequest(arguments)


REVIEW_FILES = Tool(
    "review_files",
    "Final reply for the attached files: audit their codes, classify descriptions, compare two "
    "files or one with a saved client, or preview an import. Pass only what the user stated.",
    FileArguments,
    _request,
    ends_turn=True,
    kind="file",
)


async def review_files(
    arguments: FileArguments, scene: Scene, otherwise: Edition | None = None
) -> list[Result]:
    """`otherwise` is the codes' edition when neither the message nor the file states one."""
    context, run = scene.context, scene.run_in_process
    scene.surface.show_working()
    named = arguments.edition if str(arguments.edition) in context.message else None
    stated = Stated(
        named or stated_edition(context.message) or otherwise,
        arguments.profile.over(context.profile),
    )
    uploads = await _download(
        scene, want_two=arguments.action == "compare" and not arguments.client
    )
    job = jobs.Job(uploads, stated, context.knowledge, context.say)
    match arguments.action:
        case "classify":
            return await run(jobs.classify, job)
        case "compare":
            saved = await lookup.require(context.db, arguments.client) if arguments.client else None
            return await run(jobs.compare, job, saved and saved.client)
        case "import_precedents":
            return [await propose(await run(jobs.precedents_plan, job), context)]
        case "import_clients":
            changes, remarks = await run(jobs.client_changes, job, arguments.client)
            plan = await plan_changes(changes, context)
            plan = plan.model_copy(update={"remarks": [*remarks, *plan.remarks]})
            return [await propose(plan, context)]
    return await run(jobs.review, job, arguments.action is None)


async def _download(scene: Scene, want_two: bool) -> list[Upload]:
    """This message's files; else, or to make up a pair, the latest earlier ones in the thread."""
    uploads: list[Upload] = []
    for request in reversed(await scene.requests_with_files()):
        if len(request.files) > MAX_FILES:
            raise UserError(
                f"Send at most {MAX_FILES} files at a time.",
                f"Kirim paling banyak {MAX_FILES} berkas sekaligus.",
            )
        pasted = [Upload("pasted.tsv", request.pasted.encode())] if request.pasted else []
        uploads[:0] = [*pasted, *[await scene.surface.download(file) for file in request.files]]
        if len(uploads) >= 2 or not want_two:
            break
    if not uploads:
        raise UserError("Attach a file to the message.", "Lampirkan berkas pada pesan.")
    return uploads
