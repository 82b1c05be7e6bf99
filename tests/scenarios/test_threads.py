"""What carries over from one message to the next, and what must not."""

from tests.fakes.slack_api import SERVER_ERROR
from tests.scenarios.test_answers import answer


async def test_a_new_direct_message_is_about_a_new_company(bot, slack, model):
    model.script(answer("56303", question="Is there seating?"), answer("53200"))
    first = await slack.reply_to(await slack.dm("a coffee shop, it is a PMA in Bali"))
    assert "Bali" in first.content
    second = await slack.reply_to(await slack.dm("courier service"))
    assert "Assumed" not in second.content
    assert "56303" not in model.requests[1].user_text


async def test_a_direct_message_can_answer_a_question_back(bot, slack, model):
    model.script(answer(question="To shops or to consumers?"), answer("47401"))
    await slack.reply_to(await slack.dm("selling laptops"))
    reply = await slack.reply_to(await slack.dm("to consumers"))
    assert "47401" in model.requests[1].user_text
    assert "47401" in reply.content


async def test_commands_keep_the_threads_latest_profile(bot, ask):
    first = await ask("audit 62199 PMA")
    assert "49%" in (await ask("audit 53200", under=first)).content
    await ask("audit 62199 PMDN", under=first)
    assert "49%" not in (await ask("audit 53200", under=first)).content


async def test_what_came_before_a_command_is_still_read(bot, model, slack, ask):
    start = await slack.say("Our client roasts coffee beans in a factory", user="U2")
    await ask("62199", under=start)
    model.script(answer("10761"))
    await ask("so which code?", under=start)
    assert "roasts coffee beans" in model.requests[0].user_text


async def test_a_bare_audit_means_the_list_above(start, slack, ask):
    await start(openai_api_key=None)
    above = await slack.say("their deed has 46511 and 47401", user="U2")
    assert "refused in practice" in (await ask("audit", under=above)).content


async def test_a_thread_that_cannot_be_read_is_answered_and_said_to_be_so(bot, model, slack, ask):
    start = await slack.say("Our client roasts coffee", user="U2")
    slack.fail("conversations.replies", SERVER_ERROR, times=100)
    model.script(answer("47401"))
    assert "could not read the earlier" in (await ask("laptop shop", under=start)).content
