"""One user's share of the day's model spend, kept in Postgres so that all replicas agree."""

import asyncio
import random
import time
from datetime import datetime, timedelta

from bot.base.request import JAKARTA
from bot.base.settings import Settings
from db import spend
from db.engine import Database
from db.turns import Turn

_PATIENCE_SECONDS = 15


class DailyWallet:
    def __init__(self, db: Database, turn: Turn, settings: Settings) -> None:
        self._db = db
        self._patience = min(_PATIENCE_SECONDS, settings.kbli_turn_deadline / 4)
        self._account = spend.Account(
            turn.id,
            turn.attempt,
            datetime.now(JAKARTA).date(),
            turn.user_id,
            settings.kbli_user_daily_dollars,
            settings.kbli_workspace_daily_dollars,
            timedelta(seconds=settings.kbli_turn_deadline),
        )
        self._charge: int | None = None

    async def reserve(self, most: float, if_abandoned: float) -> bool:
        """Running turns reserve far more than they use, so near a cap this waits for them."""
        if self._account.attempt > 1:
            await spend.settle_abandoned(self._db)
        give_up_at, may_fall = time.monotonic() + self._patience, True
        while True:
            self._charge = await spend.reserve(self._db, self._account, most, if_abandoned)
            if self._charge or not may_fall or time.monotonic() > give_up_at:
                return self._charge is not None
            await asyncio.sleep(random.uniform(0.05, 0.15))
            await spend.settle_abandoned(self._db)
            may_fall = await spend.any_is_open(self._db)

    async def settle(self, dollars: float) -> None:
        assert self._charge is not None
        await spend.settle(self._db, self._charge, dollars)
