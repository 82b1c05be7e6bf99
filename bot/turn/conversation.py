"""The model's route: find first, ask the model, and show what was found whatever happens."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from bot.agent.budget import Budget, Limits
from bot.agent.grounding import ungrounded
from bot.agent.history import Exchange, opening
from bot.agent.loop import Stop, run_loop
from bot.agent.prices import price_of
from bot.agent.toolbox import Toolbox
from bot.routes.asked import Asked, Handled
from bot.turn.app import App
from bot.turn.fallback import NOT_IN_SOURCES, fall_back, files_or_words
from bot.turn.first_look import Found, find, for_the_model, likeliest, permits_asked_for
from bot.turn.notices import notices
from bot.turn.wallet import DailyWallet
from bot.views.for_model import in_words
from db import proposals
from db.turns import Turn
from tools.kbli.company import Profile
from tools.menu.answer import Answer, AnswerArguments, answer
from tools.menu.compare_codes import Comparison
from tools.menu.registry import TOOLS
from tools.menu.review_files import REVIEW_FILES, FileRequest
from tools.menu.rules import Rules
from tools.menu.search_codes import Searched
from tools.menu.tool import Result, assumed_by
from tools.reading.lists import by_company
from tools.reference.rulebook import answers

# Several threads would fight over the interpreter lock, and take twice as long in a crowd.
_SEARCHER = ThreadPoolExecutor(1, "search")
_ABOUT_CLIENTS = ("find_clients", "propose_change")


async def converse(turn: Asked, app: App, row: Turn) -> Handled:
    turn.surface.show_working()
    overheard = await turn.overhear()
    loop = asyncio.get_running_loop()
    turn, found = await loop.run_in_executor(_SEARCHER, find, turn, overheard or ())
    files = await turn.requests_with_files()
    tools = (*TOOLS, REVIEW_FILES) if files else TOOLS
    toolbox = Toolbox(
        tools, replace(turn, message=found.subject), partial(in_words, knowledge=turn.knowledge)
    )
    stop, figures = Stop("no_model"), dict[str, Any]()
    if app.model:
        payload = await loop.run_in_executor(_SEARCHER, for_the_model, found, files, turn)
        for permits in await permits_asked_for(likeliest(found, turn), turn, turn.profile, True):
            payload["permits"] = in_words(permits.for_model(), turn.knowledge)
        stop, figures = await _ask_model(turn, app, row, found, payload, toolbox)
    results = await _results(stop, toolbox, found, turn)
    if not results:
        searched = [a for _, r in toolbox.results if isinstance(r, Searched) for a in r.activities]
        results = await fall_back(turn, found, searched)
    saw_clients = any(run.tool in _ABOUT_CLIENTS for run in toolbox.runs)
    return Handled(
        results,
        toolbox.kind or _kind(results),
        "model" if app.model else "search",
        stop.ending,
        notices(turn, found, results, None if toolbox.finished else stop, overheard is None),
        company=_company(results, found, turn),
        supposed=turn.profile if turn.profile != found.company else None,
        overheard=overheard,
        confidential=saw_clients,
        figures=figures,
    )


async def _results(stop: Stop, toolbox: Toolbox, found: Found, turn: Asked) -> list[Result]:
    results: list[Result] = []
    if stop.ending == "plain_text" and stop.text and not ungrounded(stop.text, toolbox.turn):
        results.append(await answer(AnswerArguments(summary=stop.text), toolbox.turn))
    final = [result for tool, result in toolbox.results if tool.ends_turn]
    for result in [*final, *(result for tool, result in toolbox.results if tool.shown)]:
        results += (
            await files_or_words(result, turn, found)
            if isinstance(result, FileRequest)
            else [result]
        )
    match results:
        case [Answer() as said]:
            profile = said.assumed() or turn.profile
            results += await permits_asked_for(
                said.entries(), turn, profile, True, said.show_permits
            )
    return _with_one_verdict(results)


def _with_one_verdict(results: list[Result]) -> list[Result]:
    """An answer and the comparison behind it share a table, at the top."""
    match results:
        case [Answer() as said, Comparison() as compared] if said.assumed() in (
            None,
            compared.assumed(),
        ):
            if set(said.entries()) <= set(compared.entries()):
                return [replace(said, verdicts=compared.checked), replace(compared, checked=None)]
    return results


def _kind(results: Sequence[Result]) -> str:
    """`stats` lists the unanswered questions, so that the firm knows which notes to write."""
    first = results[0]
    if not isinstance(first, Answer | Rules) or first.entries():
        return "unanswered" if first is NOT_IN_SOURCES else "lookup"
    return "rules" if answers(first.rules) else "lookup" if first.asks_back() else "unanswered"


def _company(results: Sequence[Result], found: Found, turn: Asked) -> Profile:
    """A message that only supposes a company, as a question does, leaves the thread's alone."""
    if by_company(found.subject):
        return turn.state.company.profile  # Several companies, of which it is none.
    if turn.profile != found.company:
        return found.company
    explained = [r for r in results if not isinstance(r, Answer) or r.assumption]
    return assumed_by(explained) or found.company


async def _ask_model(
    turn: Asked, app: App, row: Turn, found: Found, payload: dict[str, Any], toolbox: Toolbox
) -> tuple[Stop, dict[str, Any]]:
    settings = app.settings
    simple = len(found.activities) == 1 and not (
        found.rules or found.codes or turn.past or "files" in payload
    )
    model = app.lookup_model if simple and app.lookup_model else app.model
    assert model is not None
    limits = Limits(
        settings.kbli_max_model_calls,
        settings.kbli_turn_deadline,
        settings.kbli_lookup_tokens,
        settings.kbli_task_tokens,
        settings.kbli_max_output_tokens,
    )
    own_prices = settings.kbli_input_price, settings.kbli_output_price
    price = price_of(model.name, *(own_prices if model is app.model else (None, None)))
    budget = Budget(limits, price, DailyWallet(app.db, row, settings), "files" in payload)
    transcript = opening(await _exchanges(turn), turn.message, payload)
    turn.given.texts.extend(said.text for said in transcript)
    stop = await run_loop(model, transcript, toolbox, budget)
    usage, runs = budget.usage, [asdict(run) for run in toolbox.runs]
    return stop, {
        "rounds": budget.rounds,
        "input_tokens": usage and usage.input,
        "output_tokens": usage and usage.output,
        "cost": budget.dollars,
        # These outlive the message, so they hold none of its words.
        "tool_calls": [{k: v for k, v in run.items() if k != "arguments"} for run in runs],
        "trace": {"model": model.name, "found": payload, "calls": budget.calls, "tools": runs},
    }


async def _exchanges(turn: Asked) -> list[Exchange]:
    memories = [past.memory for past in turn.past if past.memory.shown]
    ids = [proposal for memory in memories for proposal in memory.proposals]
    states = await proposals.states(turn.db, ids) if ids else {}
    exchanges = []
    for memory in memories:
        now = [states[proposal] for proposal in memory.proposals if proposal in states]
        shown = {"shown": memory.shown} | ({"proposal_is_now": now} if now else {})
        exchanges.append(Exchange(memory.words or "(sent a file)", shown))
    return exchanges
