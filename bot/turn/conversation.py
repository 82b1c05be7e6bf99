"""The model's route: find first, ask the model, and show what was found whatever happens."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

from bot.agent.budget import Budget, Limits
from bot.agent.grounding import quantities, ungrounded_codes
from bot.agent.history import Exchange, opening
from bot.agent.loop import Stop, run_loop
from bot.agent.prices import price_of
from bot.agent.toolbox import Toolbox
from bot.agent.truncation import fit
from bot.routes.files import REVIEW_FILES, FileRequest, review_files
from bot.routes.scene import Handled, Scene, typed_codes
from bot.turn.fallback import Found, fall_back
from bot.turn.notices import notices
from bot.turn.wallet import DailyWallet
from db import proposals
from tools.base.text import shorten
from tools.menu.answer import Answer
from tools.menu.get_code import detail
from tools.menu.registry import TOOLS
from tools.menu.search_codes import Candidates, search_message
from tools.menu.tool import Context, label
from tools.reading.codes import find_codes
from tools.reading.profile_words import read_profile

CANDIDATE_CHARACTERS = 4_500
_DETAILED_CODES = 4
_DETAIL_CHARACTERS = 1_200
_OVERHEARD_CHARACTERS = 3_000
# A message of at most this many words leans on what was said before it.
_FOLLOW_UP_WORDS = 12
# Several threads would fight over the interpreter lock, and take twice as long in a crowd.
_SEARCHER = ThreadPoolExecutor(1, "search")


async def converse(scene: Scene) -> Handled:
    scene.surface.show_working()
    context = scene.context
    overheard = "\n".join(r.text for r in await scene.overhear())[-_OVERHEARD_CHARACTERS:]
    context.typed = typed_codes(overheard) | context.typed
    context.profile = context.profile.over(read_profile(overheard))
    found = await asyncio.get_running_loop().run_in_executor(_SEARCHER, _find, scene, overheard)
    files = await scene.requests_with_files()
    toolbox = Toolbox((*TOOLS, REVIEW_FILES) if files else TOOLS, context)

    stop = Stop("no_model")
    if scene.app.model:
        payload = _first_look(found, context) | {
            "earlier_in_thread": overheard,
            "files": [f.name for r in files for f in r.files]
            + ["pasted cells" for r in files if r.pasted],
        }
        stop = await _ask_model(scene, found, {k: v for k, v in payload.items() if v}, toolbox)

    handled = Handled(
        [], toolbox.kind or "lookup", "model" if scene.app.model else "search", stop.ending
    )
    final = [result for tool, result in toolbox.results if tool.ends_turn]
    for result in [*final, *(result for tool, result in toolbox.results if tool.shown)]:
        if isinstance(result, FileRequest):
            handled.results += await review_files(result.arguments, scene)
        else:
            handled.results.append(result)
    if stop.ending == "plain_text" and stop.text and not ungrounded_codes(stop.text, context):
        handled.results.insert(0, Answer(shorten(stop.text, 900)))
    if all(isinstance(result, Answer) and not result.picks for result in handled.results):
        searched = [result for _, result in toolbox.results if isinstance(result, Candidates)]
        handled.results += await fall_back(scene, found, searched, handled.results)
    handled.notices = notices(scene, found, handled.results, None if final else stop)
    return handled


def _find(scene: Scene, overheard: str) -> Found:
    context, text = scene.context, scene.request.text
    subject = text
    if len(text.split()) <= _FOLLOW_UP_WORDS:
        last = scene.question_answered
        subject = "\n".join(filter(None, [last.memory.asked if last else "", overheard, text]))
    counts = quantities(subject, context.knowledge.catalogue)
    codes = [context.typed.get(g.code, g) for g in find_codes(subject) if g.code not in counts]
    words = re.sub(r"\b\d{5}\b", "", subject)
    context.message = subject
    return Found(codes, words, search_message(words, context.knowledge, context.say))


def _first_look(found: Found, context: Context) -> dict[str, Any]:
    """What a textbook loop would spend its first calls on."""
    knowledge = context.knowledge
    payload = fit(found.candidates.tapered().for_model(), CANDIDATE_CHARACTERS)
    context.note_returned(found.candidates)
    codes = list(dict.fromkeys(found.codes))
    looked_up: list[Any] = []
    for given in codes[:40]:
        entry = knowledge.catalogue.find(given.code, given.edition)
        if entry is None:
            looked_up.append(f"{given.code} is not a code")
        elif len(codes) > _DETAILED_CODES:
            context.returned.add((entry.code, entry.edition))
            looked_up.append(label(entry))
        else:
            edition = given.edition if given.edition == entry.edition else None
            result = detail(given.code, edition, knowledge, context.say)
            context.note_returned(result)
            looked_up.append(fit(result.for_model(), _DETAIL_CHARACTERS))
    return payload | {
        "codes_in_request": looked_up,
        "reply_in": context.say("English", "Indonesian"),
    }


async def _ask_model(scene: Scene, found: Found, payload: dict[str, Any], toolbox: Toolbox) -> Stop:
    app, settings = scene.app, scene.app.settings
    simple = len(found.candidates.groups) == 1 and not (
        found.codes or scene.past or "files" in payload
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
    budget = Budget(limits, price, DailyWallet(app.db, scene.turn, settings), "files" in payload)
    stop = await run_loop(
        model, opening(await _exchanges(scene), scene.request.text, payload), toolbox, budget
    )

    usage, runs = budget.usage, [asdict(run) for run in toolbox.runs]
    scene.figures = {
        "rounds": budget.rounds,
        "input_tokens": usage and usage.input,
        "output_tokens": usage and usage.output,
        "cost": budget.dollars,
        # These outlive the message, so they hold none of its words.
        "tool_calls": [{k: v for k, v in run.items() if k != "arguments"} for run in runs],
        "trace": {"model": model.name, "found": payload, "calls": budget.calls, "tools": runs},
    }
    return stop


async def _exchanges(scene: Scene) -> list[Exchange]:
    memories = [past.memory for past in scene.past if past.memory.shown]
    ids = [proposal for memory in memories for proposal in memory.proposals]
    states = await proposals.states(scene.app.db, ids) if ids else {}
    return [
        Exchange(
            memory.asked or "(sent a file)",
            {"shown": memory.shown}
            | (
                {"proposal_is_now": [states[p] for p in memory.proposals]}
                if memory.proposals
                else {}
            ),
        )
        for memory in memories
    ]
