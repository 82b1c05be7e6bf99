"""The tool for a thread's files. Their rows reach it by reference, never through the model."""

from dataclasses import dataclass
from typing import Literal

from tools.kbli.catalogue import Edition
from tools.kbli.company import Profile
from tools.menu.tool import ProfileArguments, Result, Tool
from tools.menu.turn_input import TurnInput
from tools.reading.codes import stated_edition

FileAction = Literal["audit", "classify", "compare", "import_clients", "import_precedents"]


class FileArguments(ProfileArguments):
    action: FileAction | None = None
    client: str = ""


@dataclass(frozen=True)
class FileRequest(Result):
    """Carried out after the loop, so that a large file is not cut short by the model's deadline."""

    action: FileAction | None
    edition: Edition | None
    """Of the codes for which the file states none."""
    profile: Profile
    client: str = ""


async def _request(arguments: FileArguments, turn: TurnInput) -> FileRequest:
    edition, profile = stated_edition(turn.message), arguments.over(turn.profile)
    return FileRequest(arguments.action, edition, profile, arguments.client)


REVIEW_FILES = Tool(
    "review_files",
    "Final reply for the attached files: audit their codes, classify descriptions, compare two "
    "files or one with a saved client, or preview an import. Pass only what the user stated.",
    FileArguments,
    _request,
    ends_turn=True,
    kind="file",
)
