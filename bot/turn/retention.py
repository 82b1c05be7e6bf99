"""Erases our copy of what people wrote, once it is older than `KBLI_RETENTION_DAYS`."""

from datetime import timedelta

from bot.turn.app import App
from db import drafts, proposals, turns


async def erase_old(app: App) -> None:
    age = timedelta(days=app.settings.kbli_retention_days)
    await turns.erase_older_than(app.db, age)
    await proposals.erase_older_than(app.db, age)
    await drafts.erase_older_than(app.db, age)
