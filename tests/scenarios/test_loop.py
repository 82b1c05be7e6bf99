"""The loop's limits, and what happens when the model misbehaves."""

import asyncio
import json
import re

import pytest

from bot.agent.loop import instructions
from db import turns
from tests.fakes.openai import calls, cut_off, error, garbage, hang, refusal, text, trickle
from tests.scenarios.test_answers import answer
from tools.menu.registry import TOOLS
from tools.menu.review_files import REVIEW_FILES
from tools.search.engine import Search

APIS = [{}, {"kbli_model_api": "chat", "kbli_model": "local"}]


def search(query):
    return calls(("search_codes", {"query": query}))


def test_the_prompt_names_only_what_exists():
    tools = (*TOOLS, REVIEW_FILES)
    known = {tool.name for tool in tools} | {"<found>", "reply_in", "help"}
    known |= {"text", "excludes", "verdict", "company", "permits"}
    known |= {field for tool in tools for field in tool.arguments.model_fields}
    assert set(re.findall(r"`([^`]+)`", instructions())) <= known


@pytest.mark.parametrize("api", APIS)
async def test_parallel_calls_and_errors_all_go_back_paired(start, model, ask, api):
    await start(**api)
    model.script(
        calls(
            ("search_codes", {"query": "kurir", "edition": None}),
            ("search_codes", {"query": 7}),
            ("get_code", "{not json"),
            ("get_code", {"code": "99999"}),
            ("drop_tables", {}),
        ),
        answer("53200"),
    )
    assert "53200" in (await ask("laptop shop")).content
    found, *failures = model.requests[1].tool_results
    assert found["candidates"][0]["code"] == "53200"
    assert [failure["error"] for failure in failures] == [
        "invalid_arguments",
        "invalid_arguments",
        "bad_request",
        "unknown_tool",
    ]


@pytest.mark.parametrize("api", APIS)
async def test_the_last_round_is_forced_to_answer(start, model, ask, api):
    await start(**api, kbli_lookup_tokens=100_000)
    model.brain = lambda request: answer("47401") if request.forced else search(f"x{request.round}")
    assert "This one fits." in (await ask("laptop shop")).content
    assert [request.forced for request in model.requests] == [None] * 4 + ["answer"]


async def test_a_cycle_is_cut_short(start, model, ask):
    await start(kbli_max_model_calls=20, kbli_lookup_tokens=10**6)
    model.brain = lambda request: search("kopi" if request.round % 2 else "baju")
    assert "47401" in (await ask("laptop shop")).content
    assert [request.forced for request in model.requests] == [None] * 4 + ["answer"]


async def test_an_identical_call_is_computed_once_and_refused_after_the_third(bot, model, ask):
    model.script(calls(*[("search_codes", {"query": "kopi"})] * 4), answer("47401"))
    await ask("laptop shop")
    assert [result.get("error") for result in model.requests[1].tool_results] == [
        *[None] * 3,
        "repeated_call",
    ]
    runs = (await turns.get(bot.app.db, 1)).tool_calls
    assert sum(not run["cached"] for run in runs if run["tool"] == "search_codes") == 1


async def test_a_tool_that_raises_is_reported_to_the_model(bot, model, ask, monkeypatch):
    find = Search.find
    monkeypatch.setattr(
        Search, "find", lambda s, q, *a, **k: 1 / 0 if q == "boom" else find(s, q, *a, **k)
    )
    model.script(search("boom"), answer("47401"))
    await ask("laptop shop")
    assert model.requests[1].tool_results[0]["error"] == "tool_failed"


@pytest.mark.parametrize(
    "reply",
    [
        answer("11010"),
        answer("47401", summary="Also add 11010."),
        answer("47401", summary="Also add 11\u200b010."),
        answer("47401", question="Or KBLI 11.010?"),
        calls(("compose_codes", {"activities": [{"activity": "x", "codes": ["11010"]}]})),
        calls(("audit_codes", {"codes": ["11010"]})),
        calls(("propose_change", {"client": "PT A", "add": [{"code": "11010"}]})),
        text("Use 11010."),
    ],
    ids=range(8),
)
async def test_a_code_that_no_tool_returned_is_never_offered(bot, model, ask, reply):
    model.brain = lambda request: reply
    content = (await ask("laptop shop")).content
    assert "11010" not in re.sub(r"[.\u200b]", "", content)
    assert "47401" in content


async def test_a_refused_answer_passes_once_its_code_is_found(bot, model, ask):
    model.script(answer("53200"), search("kurir"), answer("53200"))
    assert "*53200*" in (await ask("laptop shop")).content


async def test_the_model_cannot_settle_an_edition_that_nobody_stated(bot, model, ask):
    model.script(calls(("audit_codes", {"codes": ["52291"], "edition": 2025})))
    assert "Jasa ekspedisi muatan" in (await ask("could you look over 52291 for us?")).content


async def test_two_final_tools_in_one_round_are_both_shown(bot, model, ask):
    model.script(
        calls(
            ("answer", {"summary": "Here it is."}), ("audit_codes", {"codes": ["46511", "47401"]})
        )
    )
    content = (await ask("are 46511 and 47401 fine together?")).content
    assert "Here it is." in content
    assert "cannot be filed" in content


@pytest.mark.parametrize("stall", [hang, trickle])
async def test_the_deadline_cancels_the_call_in_flight(start, model, ask, stall):
    await start(kbli_turn_deadline=2)  # Long enough for a busy machine to send the request.
    model.script(stall())
    content = (await ask("laptop shop")).content
    assert "ran out of time" in content
    assert "47401" in content
    await model.until(lambda: model.cancelled)


async def test_the_token_budget_stops_a_look_up_but_a_comparison_earns_more(bot, model, ask):
    heavy = (19_000, 100)
    model.script(calls(("search_codes", {"query": "kopi"}), usage=heavy))
    assert "token budget" in (await ask("laptop shop")).content
    model.script(
        calls(("compare_codes", {"codes": ["46511", "47401"]}), usage=heavy), answer("47401")
    )
    assert "This one fits." in (await ask("laptop shop")).content


@pytest.mark.parametrize(
    "fault",
    [
        error(429, "rate_limit_exceeded", retry_after=0),
        error(500, "oops"),
        garbage(),
        garbage('{"error": {}}'),
    ],
    ids=range(4),
)
async def test_a_passing_fault_is_retried(bot, model, ask, fault):
    model.script(fault, answer("47401"))
    assert "This one fits." in (await ask("laptop shop")).content


@pytest.mark.parametrize(
    "fault",
    [error(429, "insufficient_quota"), error(401, "bad"), refusal(), cut_off(("answer", "{"))],
    ids=range(4),
)
async def test_a_lasting_fault_is_not_retried_and_candidates_are_shown(bot, model, ask, fault):
    model.script(fault)
    content = (await ask("laptop shop")).content
    assert "47401" in content
    assert "my own tools" in content
    assert len(model.requests) == 1


async def test_the_prefix_is_the_same_for_everyone(bot, model, ask):
    model.brain = lambda request: answer()
    await ask("laptop shop")
    await ask("saya mau buka kafe", user="U2", channel="C2")
    first, second = (json.dumps([r.body["instructions"], r.body["tools"]]) for r in model.requests)
    assert first == second


async def test_a_cheaper_model_serves_simple_look_ups(start, model, ask):
    await start(kbli_lookup_model="gpt-6-luna")
    model.brain = lambda request: answer()
    await ask("laptop shop")
    await ask("is 46511 or 47401 better here?")
    assert [request.body["model"] for request in model.requests] == ["gpt-6-luna", "gpt-6.2-sol"]


@pytest.mark.parametrize("cap", ["kbli_user_daily_dollars", "kbli_workspace_daily_dollars"])
async def test_spend_caps_hold_across_replicas_with_unknown_usage_and_price(start, model, ask, cap):
    # An unknown model may cost $0.24 a call, so $1 pays for four.
    for _ in range(2):
        await start(kbli_model="unpriced", **{cap: 1})
    model.brain = lambda request: calls(("answer", {"summary": "ok"}), usage=None, delay=0.1)
    replies = await asyncio.gather(*(ask("laptop shop") for _ in range(12)))
    assert len(model.requests) == 4
    assert sum("spending cap" in reply.content for reply in replies) == 8
    assert "Covers" in (await ask("47401")).content


@pytest.mark.parametrize(
    "call",
    [
        ("answer", {"summary": "Use 53.200 instead."}),
        ("answer", {"summary": "Look under 5320."}),
        ("audit_codes", {"codes": ["47401"], "business": "should use 53200"}),
        ("search_codes", {"query": "toko baju 53200"}),
        ("propose_change", {"client": "PT A", "add": [{"code": "47401", "note": "or 53200"}]}),
        ("propose_change", {"client": "PT A", "business": "really 53200"}),
        ("propose_change", {"precedent": {"description": "like 53200", "code": "47401"}}),
    ],
)
async def test_no_field_or_spelling_carries_a_remembered_code(bot, model, ask, call):
    model.script(calls(call), text(""))
    reply = await ask("laptop shop")
    assert not re.search(r"53\.?20", json.dumps(reply.blocks))


async def test_a_year_is_no_code_unless_it_is_called_one(bot, model, ask):
    model.script(answer(summary="See KBLI 2011."), answer(summary="It is in KBLI 2025."))
    assert (await ask("laptop shop")).content == "It is in KBLI 2025."
    model.script(answer(summary="It has traded since 2011."))
    assert (await ask("a laptop shop, since 2011")).content == "It has traded since 2011."


async def test_turns_near_a_cap_wait_for_each_others_real_cost(start, model, ask):
    # Each call reserves about five cents and costs a fraction of one.
    await start(kbli_user_daily_dollars=0.2)
    model.brain = lambda request: calls(("answer", {"summary": "ok"}), delay=0.1)
    replies = await asyncio.gather(*(ask("laptop shop") for _ in range(8)))
    assert not any("spending cap" in reply.content for reply in replies)
