"""Who may use the bot, and where. When Slack cannot tell us, the answer is no."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from bot.base.request import Request
from bot.base.settings import Settings
from bot.slack.api import Slack, SlackRefusedError, call
from db.turns import Turn
from tools.base.language import UserError

_REMEMBER_SECONDS = 300


class Directory:
    """Users and channels, remembered briefly because Slack rations these calls."""

    def __init__(self, slack: Slack, settings: Settings) -> None:
        self._slack = slack
        self._settings = settings
        self._known: dict[str, asyncio.Task[Any]] = {}
        self._forget_at = 0.0

    async def require_access(self, turn: Turn, request: Request) -> None:
        try:
            user = await self._user(turn.user_id)
            shared = request.shared_channel or await self._is_shared(turn.channel)
        except SlackRefusedError as error:
            raise UserError(
                f"I cannot check who may use me here (Slack said {error}), so I cannot answer.",
                "Saya tidak dapat memeriksa hak akses di sini "
                f"({error}), jadi tidak dapat menjawab.",
            ) from error
        us = self._slack.identity
        organisation = (user.get("enterprise_user") or {}).get("enterprise_id")
        ours = user.get("team_id") == us.team_id or (
            organisation and organisation == us.enterprise_id
        )
        if (not ours or user.get("is_stranger")) and not self._settings.kbli_allow_external:
            raise UserError(
                "Sorry, I only answer people in this organisation.",
                "Maaf, saya hanya melayani anggota organisasi ini.",
            )
        guest = user.get("is_restricted") or user.get("is_ultra_restricted")
        if guest and not self._settings.kbli_allow_guests:
            raise UserError(
                "Sorry, I do not answer guests.", "Maaf, saya tidak melayani akun tamu."
            )
        if shared and not self._settings.kbli_allow_external:
            raise UserError(
                "I do not answer in channels shared with other "
                "organisations. Send me a direct message.",
                "Saya tidak menjawab di kanal yang dibagi dengan "
                "organisasi lain. Kirim pesan langsung.",
            )

    async def name_of(self, user_id: str) -> str:
        try:
            user = await self._user(user_id)
        except SlackRefusedError:
            return user_id
        return str(user.get("real_name") or user.get("name") or user_id)

    async def _user(self, user_id: str) -> Any:
        found = await self._look_up(user_id, lambda: call(self._slack.web.users_info, user=user_id))
        return found["user"]

    async def _is_shared(self, channel: str) -> bool:
        # In a direct message or the Home tab, only the user reads the answer.
        if not channel.startswith(("C", "G")):
            return False
        found = await self._look_up(
            channel, lambda: call(self._slack.web.conversations_info, channel=channel)
        )
        return bool(
            found["channel"].get("is_ext_shared") or found["channel"].get("is_pending_ext_shared")
        )

    async def _look_up(self, key: str, fetch: Callable[[], Awaitable[Any]]) -> Any:
        """Turns that ask at the same moment share one call."""
        if time.monotonic() > self._forget_at:
            self._known, self._forget_at = {}, time.monotonic() + _REMEMBER_SECONDS
        if key not in self._known:
            self._known[key] = asyncio.ensure_future(fetch())
        try:
            return await asyncio.shield(self._known[key])
        except Exception:
            self._known.pop(key, None)
            raise
