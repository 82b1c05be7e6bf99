"""One user's share of the day's model spend, kept in Postgres so that all replicas agree."""

import asyncio
import time
from datetime import datetime

from bot.request import JAKARTA
from bot.settings import Settings
from db import turns, usage
from db.engine import Database
from db.turns import Turn

_PATIENCE_SECONDS = 15


class DailyWallet:
    def __init__(self, db: Database, turn: Turn, settings: Settings) -> None:
        self._db = db
        self._turn = turn
        self._settings = settings
        self._day = datetime.now(JAKARTA).date()

    async def reserve(self, dollars: float) -> bool:
        """Running turns reserve far more than they use, so near a cap this waits for them."""
        give_up_at = time.monotonic() + min(
            _PATIENCE_SECONDS, self._settings.kbli_turn_deadline / 4
        )
        while not await self._take(dollars):
            waiting = await turns.any_running_before(self._db, self._turn)
            await asyncio.sleep(0.1)
            if not waiting or time.monotonic() > give_up_at:
                return await self._take(dollars)
        return True

    async def adjust(self, dollars: float) -> None:
        await usage.add_spend(self._db, self._day, self._turn.user_id, dollars)

    async def _take(self, dollars: float) -> bool:
        # Adding before looking means that two turns cannot both take the last dollar.
        mine, everyones = await usage.add_spend(self._db, self._day, self._turn.user_id, dollars)
        allowed = (
            mine <= self._settings.kbli_user_daily_dollars
            and everyones <= self._settings.kbli_workspace_daily_dollars
        )
        if not allowed:
            await self.adjust(-dollars)
        return allowed
