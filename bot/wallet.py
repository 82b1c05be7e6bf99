"""One user's share of the day's model spend, kept in Postgres so that all replicas agree."""

from datetime import datetime

from bot.request import JAKARTA
from bot.settings import Settings
from db import usage
from db.engine import Database


class DailyWallet:
    def __init__(self, db: Database, user_id: str, settings: Settings) -> None:
        self._db = db
        self._user_id = user_id
        self._settings = settings
        self._day = datetime.now(JAKARTA).date()

    async def reserve(self, dollars: float) -> bool:
        # Adding before looking means that two turns cannot both take the last dollar.
        mine, everyones = await usage.add_spend(self._db, self._day, self._user_id, dollars)
        allowed = (
            mine <= self._settings.kbli_user_daily_dollars
            and everyones <= self._settings.kbli_workspace_daily_dollars
        )
        if not allowed:
            await self.adjust(-dollars)
        return allowed

    async def adjust(self, dollars: float) -> None:
        await usage.add_spend(self._db, self._day, self._user_id, dollars)
