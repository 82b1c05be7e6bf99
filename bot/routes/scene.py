"""One turn's situation: the request, what the thread remembers, and the tools' context."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property
from typing import Any, TypeVar

from pydantic import BaseModel

from bot.base.request import Request, Surface
from bot.turn.app import App
from bot.views.page import Page
from db import turns
from db.turns import Turn
from tools.base.language import Language
from tools.clients.changes import Change
from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode
from tools.menu.tool import Context, Result
from tools.reading.codes import find_codes, stated_edition
from tools.reading.profile_words import read_profile

T = TypeVar("T")

COMPLETE_ENDINGS = ("answered", "forced_answer", "no_model", "bad_input")

_TURNS_REMEMBERED = 20
# People do not thread their direct messages, so recent ones count as one conversation.
_DIRECT_CONVERSATION = timedelta(minutes=30)
_PROGRESS_EVERY_SECONDS = 8


class Memory(BaseModel):
    """What later turns need of this one. Stored as JSON, so new fields need defaults."""

    asked: str = ""
    language: Language = Language.EN
    shown: list[dict[str, Any]] = []
    returned: list[tuple[str, Edition]] = []
    offered: list[tuple[str, Edition]] = []
    """The codes on the screen, in order."""
    asked_back: bool = False
    overheard: bool = False
    """This turn read what people had said in the thread."""
    proposals: list[str] = []
    saveable: Change | None = None
    """The composed or audited list, as a change that lacks only a client."""


@dataclass(frozen=True)
class Past:
    request: Request
    memory: Memory
    same_thread: bool
    """False for a recent direct message, which may well be about another company."""


@dataclass
class Handled:
    """How a request was dealt with, whichever route it took."""

    results: list[Result]
    kind: str
    route: str = "command"
    ending: str = "answered"
    notices: list[str] = field(default_factory=list)


@dataclass
class Scene:
    app: App
    turn: Turn
    request: Request
    surface: Surface
    context: Context
    past: Sequence[Past]
    overheard: list[Request] | None = None
    """What people said in the thread since we last read it, once it has been fetched."""
    thread_unread: bool = False
    figures: dict[str, Any] = field(default_factory=dict)
    """Columns of the turn's row: rounds, tokens, cost, tool calls and trace."""
    _progress_shown: float = -_PROGRESS_EVERY_SECONDS

    @staticmethod
    async def load(app: App, turn: Turn, surface: Surface) -> "Scene":
        request = Request.model_validate(turn.request)
        knowledge = await app.library.current()
        past = await _past(app, turn, request)
        say = knowledge.search.language(request.text) or (
            past[-1].memory.language if past else app.settings.kbli_language
        )
        context = Context(
            app.db,
            knowledge,
            say,
            turn.user_id,
            turn.channel,
            turn.thread,
            timedelta(hours=app.settings.kbli_proposal_hours),
            request.text,
            read_profile(request.text),
        )
        for earlier in past:
            context.typed |= typed_codes(earlier.memory.asked)
            context.returned.update(earlier.memory.returned)
        context.typed |= typed_codes(request.text)
        scene = Scene(app, turn, request, surface, context, past)
        for earlier in reversed(past):
            if earlier.same_thread or earlier is scene.question_answered:
                context.profile = context.profile.over(read_profile(earlier.memory.asked))
        return scene

    @cached_property
    def question_answered(self) -> Past | None:
        """The last turn, if it asked something back and this message seems to be the answer."""
        last = self.past[-1] if self.past else None
        if last is None or not last.memory.asked_back or self.request.action:
            return None
        search, text = self.context.knowledge.search, self.request.text
        return (
            last
            if last.same_thread or not (search.names_a_trade(text) or find_codes(text))
            else None
        )

    @property
    def page(self) -> Page:
        return Page(self.context.knowledge, self.context.say, self.turn.id)

    async def overhear(self) -> list[Request]:
        if self.overheard is None:
            last = max((p.request.ts for p in self.past if p.memory.overheard), default="")
            said = await self.surface.earlier_messages(last) if self.request.mid_thread else []
            to_us = {earlier.request.ts for earlier in self.past}
            self.overheard = [request for request in said or [] if request.ts not in to_us]
            self.thread_unread = said is None
        return self.overheard

    async def requests_with_files(self) -> list[Request]:
        requests = [
            *(earlier.request for earlier in self.past),
            *await self.overhear(),
            self.request,
        ]
        return [request for request in requests if request.has_files]

    async def run_in_process(self, job: Callable[..., T], *arguments: Any) -> T:
        return await self.app.processes.run(job, *arguments, on_progress=self._show_progress)

    async def _show_progress(self, done: int, total: int) -> None:
        if time.monotonic() - self._progress_shown >= _PROGRESS_EVERY_SECONDS:
            self._progress_shown = time.monotonic()
            await self.surface.show_progress(
                self.context.say(
                    f"Working: {done:,} of {total:,}…", f"Memproses: {done} dari {total}…"
                )
            )


def typed_codes(text: str) -> dict[str, GivenCode]:
    """Higher levels count too, so that the model can ask about "4651"."""
    edition = stated_edition(text)
    numbers = [GivenCode(number) for number in re.findall(r"\b\d{2,5}\b", text)]
    return {
        given.code: replace(given, edition=given.edition or edition)
        for given in (*numbers, *find_codes(text))
    }


async def _past(app: App, turn: Turn, request: Request) -> list[Past]:
    threads = [turn.thread]
    if request.direct and request.ts == turn.thread:
        threads = await turns.latest_threads(app.db, turn.channel, _DIRECT_CONVERSATION, limit=4)
    rows = await turns.history(app.db, turn.channel, threads, _TURNS_REMEMBERED)
    return [
        Past(
            Request.model_validate(r.request),
            Memory.model_validate(r.memory),
            r.thread == turn.thread,
        )
        for r in rows
    ]
