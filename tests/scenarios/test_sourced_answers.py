"""Verdict and rule questions take one call, show no stray code, and carry no invented figure."""

import json

import pytest

from tests.fakes.openai import calls, error
from tests.scenarios.test_answers import answer

CAPITAL = "what is the minimum paid-up capital of a PMA?"


def found(request):
    return json.loads(request.user_text.partition("<found>")[2].removesuffix("</found>"))


async def test_a_verdict_question_takes_one_call(bot, model, ask):
    model.script(answer("56303", summary="No: Bali has closed it."))
    reply = await ask("can a foreigner open a coffee shop in Bali?")
    (request,) = model.requests
    leader = found(request)["candidates"][0]
    assert leader["code"] == "56303"
    assert "closed to new licences in Bali" in leader["verdict"]
    headline, summary, *_ = reply.visible.splitlines()
    assert "56303 is not open to a PMA in Bali" in headline
    assert summary == "No: Bali has closed it."


async def test_a_follow_up_gets_the_verdict_on_what_is_on_screen(bot, model, ask):
    first = await ask("53200")
    model.script(answer("53200"))
    await ask("could foreigners own that?", under=first)
    assert "49%" in found(model.requests[0])["on_screen"][0]["verdict"]


async def test_an_assumption_is_stated_and_held(bot, model, ask):
    why = "foreign-owned, as the client is from Peru"
    model.script(answer("53200", foreign_owned=True, assumption=why, confidence="medium"))
    first = await ask("a client from Peru wants to run a courier service")
    assert why in first.visible
    assert "Fairly sure" in first.visible
    assert "Assumed: PMA" in (await ask("audit 62199", under=first)).content


async def test_a_rule_question_takes_one_call_and_shows_the_basis(bot, model, ask):
    model.script(answer(summary="Rp2,5 miliar, by Pasal 26.", rules=["capital-minimum"]))
    reply = await ask(CAPITAL)
    (request,) = model.requests
    assert found(request)["rules"][0]["id"] == "capital-minimum"
    assert reply.content.startswith("Rp2,5 miliar, by Pasal 26.")
    assert "BKPM 5/2025 Pasal 26(10)" in reply.content
    assert not any(button["action_id"].startswith("right") for button in reply.buttons)


@pytest.mark.parametrize(
    "figure",
    ["Rp 7.3 billion", "Pasal 991", "37%", "45 working days", "3 March 2019", "PP 77/2031"],
)
async def test_an_invented_figure_is_never_shown(bot, model, ask, figure):
    model.brain = lambda _: answer(summary=f"It is {figure}.", rules=["capital-minimum"])
    content = (await ask(CAPITAL)).content
    assert figure not in content
    assert "Rp 2.5 billion" in content


async def test_the_users_own_figure_may_be_repeated(bot, model, ask):
    model.script(answer(summary="Rp 7.3 billion is enough.", rules=["capital-minimum"]))
    reply = await ask("is IDR 7,300,000,000 enough paid-up capital for a PMA?")
    assert reply.content.startswith("Rp 7.3 billion is enough.")


async def test_a_rule_that_does_not_exist_is_refused(bot, model, ask):
    model.script(answer(rules=["capital-secret"]), answer(summary="Not in my sources."))
    assert (await ask(CAPITAL)).content == "Not in my sources."
    assert model.requests[1].tool_results[0]["error"] == "ungrounded"


async def test_the_model_can_search_the_rulebook(bot, model, ask):
    query = {"query": "LKPM deadline", "in_rulebook": True}
    model.script(calls(("search_codes", query)), answer(summary="By 15 April."))
    assert (await ask("hmm, and that report?")).content == "By 15 April."


@pytest.mark.parametrize("question", ["how long is it valid?", "what is the VAT rate?"])
@pytest.mark.parametrize("step", [answer(summary="Not in my sources."), error(401, "bad")])
async def test_a_question_that_describes_no_business_shows_no_code(bot, model, ask, question, step):
    model.script(step)
    reply = await ask(question)
    assert "Code | Activity" not in reply.content
    assert reply.buttons == []


async def test_a_clause_that_the_model_names_is_quoted_only_if_it_is_there(bot, model, ask):
    codes = [{"code": "47401", "clause": "menjual senjata"}]
    model.script(calls(("answer", {"summary": "A shop.", "codes": codes})))
    content = (await ask("laptop shop")).content
    assert "senjata" not in content
    assert "menjual laptop kepada konsumen" in content


async def test_a_follow_up_keeps_what_the_question_supposed_and_an_audit_does_not(bot, model, ask):
    model.brain = lambda _: answer("56303")
    first = await ask("can a foreigner open a coffee shop in Bali?")
    reply = await ask("what about in Surabaya?", under=first)
    assert "Assumed: PMA · Kota Surabaya" in reply.content
    assert "candidates" not in found(model.requests[1])
    assert "Assumed" not in (await ask("audit 62199", under=first)).content


async def test_with_no_model_a_verdict_leads_and_rules_are_folded(start, ask):
    await start(openai_api_key=None)
    reply = await ask("can a foreigner open a coffee shop in Bali?")
    assert "56303 is not open" in reply.visible.splitlines()[0]
    assert "third week of May" in reply.content
    assert "third week of May" not in reply.visible
    assert "Kode | Kegiatan" not in (await ask("jual blorptang")).content
