"""Who may use the bot, and who can read a channel. When Slack cannot tell us, the answer is no."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bot.base.settings import Settings
from bot.slack.api import Slack, SlackRefusedError
from tools.base.remarks import Problem

REMEMBER_SECONDS = 300
# With more unknown members than this, one list of the workspace is cheaper than asking for each.
_ASKED_ONE_BY_ONE = 20


class NotAPersonError(Exception):
    """Another bot gets no answer at all, or the two could talk for ever."""


@dataclass(frozen=True)
class Person:
    name: str
    is_bot: bool
    is_guest: bool
    is_outsider: bool
    is_deactivated: bool


@dataclass(frozen=True)
class Audience:
    staff_only: bool
    staff: tuple[str, ...] = ()


class Directory:
    """Users and channels, remembered briefly because Slack rations these calls."""

    def __init__(self, slack: Slack) -> None:
        self._slack = slack
        self._known: dict[str, tuple[float, Any]] = {}
        self._asking: dict[str, asyncio.Task[Any]] = {}

    async def require_access(
        self, user_id: str, channel: str, settings: Settings, max_age: float = REMEMBER_SECONDS
    ) -> None:
        try:
            person = await self.person(user_id, max_age)
            if person.is_bot:
                raise NotAPersonError
            if person.is_outsider and not settings.kbli_allow_external:
                raise Problem("slack.outsider")
            if person.is_guest and not settings.kbli_allow_guests:
                raise Problem("slack.guest")
            if not settings.kbli_allow_external and await self._is_shared(channel, max_age):
                raise Problem("slack.shared_channel")
        except SlackRefusedError as error:
            raise Problem("slack.cannot_check", method=error.method, code=error.code) from error

    async def audience(self, channel: str) -> Audience:
        """Who can read the channel at this moment."""
        if _is_for_one(channel):
            return Audience(staff_only=True)
        web = self._slack.web
        try:
            shared = await self._is_shared(channel, max_age=0)
            members = await self._look_up(
                f"members of {channel}",
                lambda: self._slack.pages(web.conversations_members, "members", channel=channel),
                max_age=0,
            )
            if sum(not self._knows(each, REMEMBER_SECONDS) for each in members) > _ASKED_ONE_BY_ONE:
                await self._look_up("everyone", self._learn_everyone, REMEMBER_SECONDS)
            people = {each: await self.person(each) for each in members}
        except SlackRefusedError:
            return Audience(staff_only=False)
        readers = {each: p for each, p in people.items() if not (p.is_bot or p.is_deactivated)}
        staff = tuple(each for each, p in readers.items() if not (p.is_guest or p.is_outsider))
        return Audience(not shared and len(staff) == len(readers), staff)

    async def name_of(self, user_id: str) -> str:
        with suppress(SlackRefusedError):
            return (await self.person(user_id)).name or user_id
        return user_id

    async def person(self, user_id: str, max_age: float = REMEMBER_SECONDS) -> Person:
        async def fetch() -> Person:
            found = await self._slack.call(self._slack.web.users_info, user=user_id)
            return self._read(found["user"])

        person: Person = await self._look_up(user_id, fetch, max_age)
        return person

    async def _learn_everyone(self) -> None:
        users = await self._slack.pages(self._slack.web.users_list, "members")
        self._known |= {user["id"]: (time.monotonic(), self._read(user)) for user in users}

    def _read(self, user: Any) -> Person:
        us = self._slack.identity
        organisation = (user.get("enterprise_user") or {}).get("enterprise_id")
        ours = user.get("team_id") == us.team_id or (
            organisation and organisation == us.enterprise_id
        )
        return Person(
            name=user.get("real_name") or user.get("name") or "",
            is_bot=bool(user.get("is_bot")) or user.get("id") == "USLACKBOT",
            is_guest=bool(user.get("is_restricted") or user.get("is_ultra_restricted")),
            is_outsider=not ours or bool(user.get("is_stranger")),
            is_deactivated=bool(user.get("deleted")),
        )

    async def _is_shared(self, channel: str, max_age: float) -> bool:
        async def fetch() -> bool:
            try:
                found = await self._slack.call(self._slack.web.conversations_info, channel=channel)
            except SlackRefusedError as error:
                # The shortcut works where the bot is no member. It cannot post there either.
                if error.code == "channel_not_found":
                    return False
                raise
            return any(map(found["channel"].get, ("is_ext_shared", "is_pending_ext_shared")))

        return not _is_for_one(channel) and await self._look_up(channel, fetch, max_age)

    def _knows(self, key: str, max_age: float) -> bool:
        return key in self._known and time.monotonic() - self._known[key][0] < max_age

    async def _look_up(self, key: str, fetch: Callable[[], Awaitable[Any]], max_age: float) -> Any:
        """Turns that ask at the same moment share one call."""

        async def learn() -> Any:
            try:
                self._known[key] = (time.monotonic(), found := await fetch())
                return found
            finally:
                del self._asking[key]

        if self._knows(key, max_age):
            return self._known[key][1]
        if key not in self._asking:
            self._asking[key] = asyncio.create_task(learn())
        return await asyncio.shield(self._asking[key])


def _is_for_one(channel: str) -> bool:
    """In a direct message or the Home tab, only the user reads the answer."""
    return channel.startswith(("D", "U", "W"))
