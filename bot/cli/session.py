"""What the subcommands share: an open app with its catalogue, and reading local files."""

import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from bot.base.logs import configure_logs
from bot.base.settings import load_settings
from bot.turn.app import App, open_app
from bot.turn.retention import erase_old
from db.engine import UNAVAILABLE
from tools.base.language import UserError
from tools.documents.document import MAX_BYTES, Upload


@asynccontextmanager
async def session(*, with_model: bool = False, with_catalogue: bool = True) -> AsyncIterator[App]:
    configure_logs(logging.WARNING)
    async with open_app(load_settings(), with_model=with_model) as app:
        try:
            with suppress(*UNAVAILABLE):  # A read-only database can still be read.
                await erase_old(app)
            if with_catalogue:
                await _try_catalogue(app)
            yield app
        except UNAVAILABLE as error:
            raise UserError("The connection to Postgres was lost. Try again.") from error


def read_file(path: Path) -> Upload:
    with path.open("rb") as file:
        # One byte past the limit is enough for the reader to refuse it.
        return Upload(path.name, file.read(MAX_BYTES + 1))


async def _try_catalogue(app: App) -> None:
    try:
        await app.library.ensure_catalogue(app.settings.kbli_source)
    except UserError as error:
        print(f"{error} Until then, only the glossary is used.", file=sys.stderr)
