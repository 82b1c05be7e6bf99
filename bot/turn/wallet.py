"""One user's share of the day's model spend, kept in Postgres so that all replicas agree."""

import asyncio
import random
import time
from datetime import datetime

from bot.base.request import JAKARTA
from bot.base.settings import Settings
from db import turns, usage
from db.engine import Database
from db.turns import Turn

_PATIENCE_SECONDS = 15
_TRIES_ALONE = 3


class DailyWallet:
    def __init__(self, db: Database, turn: Turn, settings: Settings) -> None:
        self._db = db
        self._turn = turn
        self._settings = settings
        self._day = datetime.now(JAKARTA).date()

    async def reserve(self, dollars: float) -> bool:
        """Running turns reserve far more than they use, so near a cap this waits for them."""
        patience = min(_PATIENCE_SECONDS, self._settings.kbli_turn_deadline / 4)
        give_up_at, tries_alone = time.monotonic() + patience, 0
        while tries_alone < _TRIES_ALONE and time.monotonic() < give_up_at:
            if await self._take(dollars):
                await turns.store(self._db, self._turn, cost=dollars)
                return True
            await asyncio.sleep(random.uniform(0.05, 0.15))
            waiting = await turns.others_are_spending(self._db, self._turn)
            tries_alone = 0 if waiting else tries_alone + 1
        return False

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
