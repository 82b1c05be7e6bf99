"""The same turns as in Slack, taken in a terminal."""

import getpass
import html
import itertools
import secrets
import signal
import sys
import time
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from bot.base.actions.clients import Cancel, Confirm
from bot.base.reply import Attachment
from bot.base.request import TERMINAL, Click, FileRef, Request, storable
from bot.cli.permits import try_permits
from bot.cli.session import read_file, session
from bot.turn.app import App
from bot.turn.take import Outcome, take_turn
from bot.views.blocks import texts
from bot.views.terminal import draw
from db import turns
from db.turns import NewTurn, Turn
from tools.base.language import UserError
from tools.documents.document import Upload
from tools.menu.permits import asks_for_permits


class Terminal:
    """One conversation. It is also the `Surface` of its turns."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._thread = secrets.token_hex(6)

    async def start(self, request: Request) -> Turn:
        stored = request.model_dump(exclude_defaults=True)
        key, now = secrets.token_hex(8), Decimal(time.time())
        new = NewTurn(TERMINAL, self._thread, getpass.getuser(), key, now, True, stored)
        return await turns.start_local(self._app.db, new)

    async def take(self, request: Request) -> Outcome:
        if asks_for_permits(request.text):
            await try_permits(self._app)
        turn = await self.start(request)
        outcome = await take_turn(self._app, turn, self)
        await turns.finish(self._app.db, turn, **outcome.columns)
        return outcome

    async def decide(self, proposal_id: str, confirmed: bool) -> None:
        kind = Confirm if confirmed else Cancel
        outcome = await self.take(Request(click=Click(name=kind.action_id, value=proposal_id)))
        draw(outcome.reply.messages[0].blocks[:1])

    def show_working(self) -> None:
        """The cursor already shows that."""

    async def show_progress(self, line: str) -> None:
        print(line, file=sys.stderr)

    async def earlier_messages(self, after_ts: str) -> list[Request]:
        return []

    async def download(self, file: FileRef) -> Upload:
        return read_file(Path(file.id))

    async def name_of(self, user_id: str) -> str:
        return user_id


async def ask(text: str, files: Sequence[Path], out: Path) -> None:
    async with session(with_model=True) as app:
        outcome = await Terminal(app).take(_request(text, files))
    _show_or_fail(outcome, out)
    if outcome.columns["memory"].proposals:
        print("\nTo confirm a change, ask for it in kbli-bot chat.", file=sys.stderr)


async def chat(out: Path) -> None:
    async with session(with_model=True) as app:
        terminal = Terminal(app)
        print(
            "Ask away. “help” gives examples, “/file PATH” attaches, Ctrl-D leaves.",
            file=sys.stderr,
        )
        files: list[Path] = []
        while (line := _read_line("\nkbli> ")) not in (None, "exit", "quit"):
            if line and line.startswith("/file "):
                path = Path(line.removeprefix("/file ")).expanduser()
                files += [path] if path.is_file() else []
                print(
                    "Attached. What shall I do with it?"
                    if path.is_file()
                    else f"No such file: {path}"
                )
            elif line or files:
                outcome = await terminal.take(_request(line or "", files))
                files = []
                _show(outcome, out)
                for proposal_id in outcome.columns["memory"].proposals:
                    await terminal.decide(proposal_id, _agrees())


async def write(command: str, files: Sequence[Path], out: Path, yes: bool) -> None:
    """Previews one command, and asks unless told not to."""
    async with session() as app:
        terminal = Terminal(app)
        outcome = await terminal.take(_request(command, files))
        _show_or_fail(outcome, out)
        for proposal_id in outcome.columns["memory"].proposals:
            await terminal.decide(proposal_id, yes or _agrees())
        await app.library.current()


def _show_or_fail(outcome: Outcome, out: Path) -> None:
    if outcome.columns["ending"] == "bad_input":
        line = texts(outcome.reply.messages[0].blocks[0])[0]
        raise UserError(html.unescape(line).replace("\u200b", ""))
    _show(outcome, out)


def _request(text: str, files: Sequence[Path]) -> Request:
    references = [FileRef(id=str(path.resolve()), name=storable(path.name)) for path in files]
    return Request.typed(text, files=references)


def _show(outcome: Outcome, out: Path) -> None:
    for message in outcome.reply.messages:
        draw(message.blocks)
    for attachment in outcome.reply.attachments:
        print(f"Saved {_save(attachment, out)}")


def _save(attachment: Attachment, folder: Path) -> Path:
    """Never over an existing file."""
    folder.mkdir(parents=True, exist_ok=True)
    first = folder / attachment.name
    numbered = (first.with_stem(f"{first.stem}-{number}") for number in itertools.count(2))
    path = next(path for path in itertools.chain([first], numbered) if not path.exists())
    path.write_bytes(attachment.data)
    return path


def _agrees() -> bool:
    return (_read_line("Confirm? [y/N] ") or "").lower() in ("y", "yes", "ya")


def _read_line(prompt: str) -> str | None:
    # asyncio turns Ctrl-C into a cancellation, which cannot interrupt a blocking read.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return input(prompt).strip()
    except (EOFError, KeyboardInterrupt):
        print()
        return None
    finally:
        signal.signal(signal.SIGINT, handler)
