"""A provider that hangs, limits, refuses, or is not OpenAI."""

import json
import socket
import time

import pytest

from bot.agent import loop
from bot.agent.chat import ChatModel
from bot.agent.openai_api import connect
from db import turns
from tests.fakes.openai import calls, error, hang, trickle

ANSWER = calls(("answer", {"summary": "This one fits."}))
SEARCH = calls(("search_codes", {"query": "kurir"}))


async def test_a_hung_call_is_given_up_and_tried_again(start, model, ask, monkeypatch):
    monkeypatch.setattr(loop, "_FIRST_TRY_SHARE", 0)
    monkeypatch.setattr(loop, "_SHORTEST_TRY_SECONDS", 0.3)
    await start()
    model.script(hang(), trickle(), ANSWER)
    assert "This one fits." in (await ask("laptop shop")).content
    await model.until(lambda: model.cancelled == 2)


async def test_retry_after_ms_is_obeyed_before_retry_after(bot, model, ask):
    model.script(error(429, "slow_down", retry_after=500, retry_after_ms=700), ANSWER)
    started = time.monotonic()
    assert "This one fits." in (await ask("laptop shop")).content
    assert time.monotonic() - started > 0.7


async def test_a_refusal_is_logged_and_traced_by_its_identifiers_alone(bot, model, ask, capsys):
    model.script(error(400, "unsupported_value", param="reasoning.effort"))
    await ask("laptop shop")
    log, trace = capsys.readouterr().err, (await turns.get(bot.app.db, 1)).trace
    (line,) = (json.loads(line) for line in log.splitlines() if "model_call_failed" in line)
    wanted = {"code": "unsupported_value", "param": "reasoning.effort", "request_id": "req_failed"}
    assert line.items() >= (wanted | {"turn": 1}).items()
    assert trace["calls"][0].items() >= wanted.items()
    assert "Free text" not in log + json.dumps(trace)


@pytest.mark.parametrize(
    ("dialect", "limit"), [("gemini", "max_completion_tokens"), ("mistral", "max_tokens")]
)
async def test_a_compatible_server_is_asked_once_what_it_takes(start, model, ask, dialect, limit):
    model.dialect = dialect
    await start(kbli_model_api="chat", kbli_model=dialect)
    model.script(SEARCH, ANSWER)
    assert "This one fits." in (await ask("laptop shop")).content
    assert ["store" in request.body for request in model.requests] == [True, False, False]
    assert model.requests[-1].body[limit] == 4_000


@pytest.mark.parametrize("url", [None, "https://firm.openai.azure.com/openai/v1/"])
async def test_openai_is_always_told_not_to_store(url):
    async with connect("key", url) as client:
        assert ChatModel(client, "any", None, 1)._stand_ins('Unknown name "store"') == {}


async def test_a_reasoning_model_under_a_deployments_name_can_take_two_rounds(start, model, ask):
    await start(kbli_model="our-deployment")
    model.script(SEARCH, ANSWER)
    assert "This one fits." in (await ask("laptop shop")).content


async def test_a_call_that_never_connected_costs_nothing(start, ask):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        bot = await start(openai_base_url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        assert "could not be reached" in (await ask("laptop shop")).content
    assert (await turns.get(bot.app.db, 1)).cost == 0
