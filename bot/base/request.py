"""What a turn is asked to do, as it is stored in the queue."""

from datetime import timedelta, timezone
from typing import Any, Protocol

from pydantic import BaseModel

from tools.documents.document import Upload

MAX_MESSAGE = 8_000
TERMINAL = "terminal"
"""The channel of turns taken on the command line."""
NUL_SYMBOL = "␀"
JAKARTA = timezone(timedelta(hours=7), "WIB")


class FileRef(BaseModel):
    """Only a pointer is kept: a Slack file is fetched again if a later turn needs it."""

    id: str
    name: str
    url: str = ""
    size: int = 0


class Click(BaseModel):
    """As Slack sent it. `read_action` validates it."""

    name: str
    value: str = ""
    message_ts: str = ""
    typed: str = ""
    """What was entered in the dialog that the button opened."""
    chosen: list[str] = []
    """The options selected in a menu."""


class Request(BaseModel):
    text: str = ""
    files: list[FileRef] = []
    pasted: str = ""
    """Cells pasted from a spreadsheet, as tab-separated text."""
    click: Click | None = None
    ts: str = ""
    mid_thread: bool = False
    direct: bool = False
    shared_channel: bool = False
    shortcut: bool = False
    """Someone chose to audit this message, which was not written for us."""

    @staticmethod
    def typed(text: str, **fields: Any) -> "Request":
        """Lines with tabs in them were pasted from a spreadsheet, and are read as one."""
        lines = storable(text).splitlines()
        cells = [number for number, line in enumerate(lines) if "\t" in line.strip()]
        if len(cells) > 1:
            first, last = cells[0], cells[-1]
            while last + 1 < len(lines) and "\t" in lines[last + 1]:
                last += 1
            fields["pasted"] = fields.get("pasted") or "\n".join(lines[first : last + 1])
            del lines[first : last + 1]
        return Request(text="\n".join(lines).strip(), **fields)

    @property
    def has_files(self) -> bool:
        return bool(self.files or self.pasted)


class Surface(Protocol):
    """What a turn needs from the place where it was asked: Slack or a terminal."""

    def show_working(self) -> None: ...

    async def show_progress(self, line: str) -> None: ...

    async def earlier_messages(self, after_ts: str) -> list[Request] | None:
        """None when they cannot be read."""

    async def download(self, file: FileRef) -> Upload: ...

    async def name_of(self, user_id: str) -> str: ...


def storable(text: str) -> str:
    """Postgres stores neither NUL nor half of a surrogate pair."""
    return text.replace("\0", NUL_SYMBOL).encode(errors="replace").decode()
