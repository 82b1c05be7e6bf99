"""Builds a turn's frozen input from its request and its thread."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import cache, partial

from pydantic import ValidationError

from bot.base.memory import KnownCompany, Memory, ThreadState
from bot.base.request import MAX_MESSAGE, Request, Surface
from bot.routes.asked import Asked, Past
from bot.routes.commands.names import clients_named
from bot.turn.app import App
from db import threads
from db.turns import Turn
from tools.base.language import Language
from tools.clients.records import Client
from tools.kbli.company import GivenCode, Profile
from tools.menu.turn_input import Given
from tools.reading.changes import turns_to_another_company
from tools.reading.codes import find_codes, typed_codes
from tools.reading.markup import without_markup
from tools.reading.profile_words import ADDS_A_CODE
from tools.search.engine import Search

_TURNS_REMEMBERED = 20
_READ_AT_ONCE = 1_000
"""A longer message is read in a thread, so that other turns do not wait."""
# People do not thread their direct messages, so recent ones count as one conversation.
_DIRECT_CONVERSATION = timedelta(minutes=30)


async def load(app: App, turn: Turn, surface: Surface) -> Asked:
    request = Request.model_validate(turn.request)
    knowledge = await app.library.current()
    read = partial(_read, request.text[: MAX_MESSAGE + 1], knowledge.search)
    is_long = len(request.text) > _READ_AT_ONCE
    message, language, typed = await asyncio.to_thread(read) if is_long else read()
    past, same_thread = await _past(app, turn, request)
    state = past[-1].memory.state if past else ThreadState()
    if turns_to_another_company(message):
        state = _without_company(state).model_copy(update={"on_screen": ()})
    elif not same_thread and not _answers_our_question(state, message, knowledge.search):
        # A new direct message may well be about another company.
        state = _without_company(state)
    clients = await clients_named(message, app.db)
    state = state.model_copy(update={"names_a_client": bool(clients)})

    async def read_thread() -> Sequence[Request] | None:
        # Messages of turns too old to be remembered must not come back as overheard.
        forgotten = past[0].request.ts if len(past) == _TURNS_REMEMBERED else ""
        since = max(state.heard_up_to, forgotten)
        said = await surface.earlier_messages(since) if request.mid_thread else []
        to_us = {earlier.request.ts for earlier in past}
        return said and [each for each in said if each.ts not in to_us]

    return Asked(
        db=app.db,
        knowledge=knowledge,
        id=turn.id,
        user_id=turn.user_id,
        channel=turn.channel,
        thread=turn.thread,
        language=language or state.language or app.settings.kbli_language,
        proposal_lifetime=timedelta(hours=app.settings.kbli_proposal_hours),
        message=message,
        profile=_company(state, clients, message, knowledge.search),
        typed={given.code: given for p in past for given in p.memory.typed} | typed,
        given=Given({code for earlier in past for code in earlier.memory.returned}),
        request=request,
        state=state,
        past=past,
        settings=app.settings,
        surface=surface,
        processes=app.processes,
        overhear=cache(lambda: asyncio.ensure_future(read_thread())),
    )


def _without_company(state: ThreadState) -> ThreadState:
    return state.model_copy(
        update={"company": KnownCompany(), "supposed": None, "asked_back": False}
    )


def _company(
    state: ThreadState, clients: Sequence[Client], message: str, search: Search
) -> Profile:
    """The saved client that the message names, or else the thread's company."""
    company, held = state.company.profile, {code for code, _ in state.on_screen}
    if len(clients) == 1:
        saved, held = replace(clients[0].profile, business=None), {c.code for c in clients[0].codes}
        company = saved.over(company) if saved.foreign_owned is None else saved
    if not company.existing:
        return company
    # An earlier licence covers the codes that it was said of, and no others.
    named = {given.code for given in find_codes(message)}
    is_new = not named <= held if named else search.describes_business(message)
    adds = (held and is_new) or ADDS_A_CODE.search(message)
    return replace(company, existing=None) if adds else company


def _read(text: str, search: Search) -> tuple[str, Language | None, dict[str, GivenCode]]:
    message = without_markup(text).strip()
    return message, search.language(message), typed_codes(message)


async def _past(app: App, turn: Turn, request: Request) -> tuple[list[Past], bool]:
    """The earlier turns, and whether the last of them is of this very thread."""
    if request.ts == turn.thread and not request.direct:
        return [], True
    wanted = [turn.thread]
    if request.direct and request.ts == turn.thread:
        wanted = await threads.latest(app.db, turn.channel, _DIRECT_CONVERSATION, limit=4)
    rows = await threads.history(app.db, turn.channel, wanted, _TURNS_REMEMBERED)
    past = []
    for row in rows:
        # One turn that another version stored must not stop the thread.
        with suppress(ValidationError):
            past.append(
                Past(Request.model_validate(row.request), Memory.model_validate(row.memory))
            )
    return past, not rows or rows[-1].thread == turn.thread


def _answers_our_question(state: ThreadState, message: str, search: Search) -> bool:
    return state.asked_back and not (search.names_a_trade(message) or find_codes(message))
