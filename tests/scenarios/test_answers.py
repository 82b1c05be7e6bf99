"""A question goes in, and a grounded answer comes out in the thread."""

import asyncio

import pytest

from tests.fakes.openai import calls, error, text

QUESTION = "what codes fit a business doing both software development and hardware retail?"


def answer(*codes, summary="This one fits.", **more):
    picks = [{"code": code, "reason": "It matches."} for code in codes]
    return calls(("answer", {"summary": summary, "codes": picks, **more}))


def compose(*pairs):
    activities = [{"activity": activity, "codes": [code]} for activity, code in pairs]
    return calls(("compose_codes", {"activities": activities}))


@pytest.mark.parametrize("api", ["responses", "chat"])
async def test_a_brief_gets_a_grouped_answer_in_one_call(start, model, slack, ask, api):
    await start(kbli_model_api=api, kbli_model="gpt-6.2-sol" if api == "responses" else "local")
    model.script(compose(("Software", "62199"), ("Shop", "47401"), ("Apps again", "62199")))
    reply = await ask(QUESTION)
    assert "*Software* (main)" in reply.content
    assert "*62199* Pembuatan aplikasi" in reply.content
    assert "menjual laptop kepada konsumen" in reply.content
    assert "Apps again" not in reply.content
    assert len(model.requests) == 1


async def test_compose_splits_what_may_not_be_combined(bot, model, ask):
    model.script(compose(("Wholesale", "46511"), ("Retail", "47401")))
    reply = await ask("We distribute laptops to resellers and run a laptop shop for consumers")
    assert "2 companies" in reply.content
    assert "Company 1: 46511\nCompany 2: 47401" in reply.content


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("62199", "menulis perangkat lunak pesanan".capitalize()),
        ("KBLI 4649", "Under it"),
        ("52291", "Jasa ekspedisi muatan"),
        ("46511, 47401", "refused in practice"),
        ("1. 62019 - Jasa pembuatan program\n2. 52291 - Jasa ekspedisi muatan", "52291 → 52311"),
        ("help", "Ask in your own words"),
        ("bantuan", "kata-kata Anda"),
        ("search laptop shop", "47401"),
        ("cari warung sembako", "Kode terdekat"),
        ("search 2020 restoran", "*56101* (KBLI 2020)"),
        ("compare 46511 and 47401", "What tells them apart"),
        ("bandingkan 46511 dengan 47401", "Yang membedakannya"),
        ("compare 52291 (2020) vs 52291 (2025)", "Jasa ekspedisi muatan"),
        ("audit 53200 PMA", "49%"),
        ("periksa 56303 PMA di Bali", "tertutup di Bali"),
        ("convert 52291", "52291 → 52311"),
        ("konversi 68111 ke 2025", "68111, 68112, 68127"),
        ("<tel:6219946511|62199 46511>", "can run both"),
        ("stats", "No turns yet"),
        ("thanks!", "welcome"),
        ("audit 53200 PMA, thanks", "49%"),
    ],
)
async def test_codes_and_commands_need_no_model(bot, model, ask, message, expected):
    assert expected in (await ask(message)).content
    assert model.requests == []


@pytest.mark.parametrize(
    "message",
    [
        "help me find a code for a cafe",
        "audit 56101 for a company that also sells laptops",
        "client wants to open a restaurant",
        "klien PT Maju mau buka kafe",
        "export coffee",
        "import laptops",
        "save 62199 for PT Contoh and remove 46511",
        "save 62199 for PT Contoh and PT Lain",
        "save 62199 for me",
        "add 62199 to the list",
        "search laptop shops and compare the best two",
    ],
)
async def test_a_message_that_says_more_than_a_command_goes_to_the_model(bot, model, ask, message):
    model.script(answer())
    await ask(message)
    assert message in model.requests[0].user_text


async def test_the_thread_is_remembered(bot, model, ask):
    model.script(
        answer("46511", "47401"),
        calls(("compare_codes", {"codes": ["46511", "47401"]})),
        answer("47401", summary="Retail, as the buyers are consumers."),
    )
    first = await ask("selling laptops")
    reply = await ask("compare the first two", under=first)
    history = model.requests[1].text
    assert history.index("46511") < history.index("47401") < history.index("compare the first two")
    assert reply.content.splitlines()[1] == "Retail, as the buyers are consumers."
    assert reply.content.count("Code | Activity") == 1
    assert "What tells them apart" in reply.content


async def test_old_turns_leave_the_history_whole(bot, model, ask):
    model.brain = lambda request: answer(summary="noted")
    first = await ask("marker0 " + "laptop " * 200)
    for number in range(1, 8):
        await ask(f"marker{number} " + "laptop " * 200, under=first)
    roles = [item["role"] for item in model.requests[-1].body["input"]]
    assert roles == ["user", "assistant"] * (len(roles) // 2) + ["user"]
    assert "marker6" in model.requests[-1].text
    assert "marker0" not in model.requests[-1].text


async def test_direct_messages_follow_on_without_a_thread(start, slack):
    await start(openai_api_key=None)
    await slack.reply_to(await slack.dm("search laptop"))
    reply = await slack.reply_to(await slack.dm("compare the first two"))
    assert "What tells them apart" in reply.content


async def test_mentioned_mid_thread_it_reads_what_came_before(bot, model, slack, ask):
    start = await slack.say("Our client roasts coffee beans in a factory", user="U2")
    model.script(answer("10761"))
    reply = await ask("which code?", under=start)
    assert "roasts coffee beans" in model.requests[0].text
    assert "10761" in reply.content


async def test_a_short_reply_is_read_with_the_question_that_it_answers(bot, model, ask):
    model.script(
        answer(summary="It depends.", question="To shops or to consumers?"), answer("47401")
    )
    reply = await ask("selling laptops")
    assert reply.content.count("❓") == 1
    await ask("consumers", under=reply)
    assert "47401" in model.requests[1].user_text


async def test_plain_text_gets_the_verdict_on_the_codes_that_it_names(bot, model, ask):
    model.script(text("Probably a shop."), text("Use **47401**."))
    assert (await ask("laptop shop")).content == "Probably a shop."
    assert "Use 47401.\nCode | Activity" in (await ask("laptop shop")).content


async def test_with_no_model_it_answers_from_its_tools_and_says_so(start, ask):
    await start(openai_api_key=None)
    reply = await ask(QUESTION)
    assert all(expected in reply.content for expected in ("62199", "47401", "No model is set up"))
    assert "not in my sources" in (await ask("good morning")).content
    assert "Belum ada model" in (await ask("saya mau buka toko baju di pasar")).content
    assert "Nothing in the description" in (await ask("is 11010 right for a laptop shop?")).content


async def test_buttons_give_details_and_a_comparison(bot, model, ask, press):
    reply = await ask("search laptop")
    assert "Covers" in (await press(reply, "Details")).content
    assert "What tells them apart" in (await press(reply, "Compare")).content
    assert model.requests == []


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("", "empty"),
        ("x" * 40_000, "too long"),
        ("62199\x00", "NUL"),
        ("99999", "99999 is not a code"),
        ("compare 62199 99999", "99999 is not a code"),
        ("compare 62199", "two to four"),
        ("\n".join(f"PT Uji{n}: 46511" for n in range(11)), "at most 10 companies"),
    ],
    ids=range(7),
)
async def test_bad_input_gets_one_line(bot, ask, message, cause):
    reply = await ask(message)
    assert cause in reply.content
    assert "\n" not in reply.content


async def test_no_text_can_ping_link_or_outgrow_a_message(bot, model, slack, ask):
    loud = "<!channel> <@U9> @here <https://example.test|x> https://example.test a.example " * 200
    model.script(answer("47401", summary=loud + "&" * 5_000, question=loud))
    reply = await ask("laptop shop &lt;!everyone&gt;")
    assert "&lt;!channel&gt;" in reply.content
    assert "://" not in reply.content
    assert slack.mentions == []


async def test_without_the_official_files_every_answer_says_so(start, new_database, ask):
    await start(database_url=new_database(empty=True))
    for message in ("search warung sembako", "47112", "audit 46511 47401"):
        assert (
            "official text and the KBLI 2020 conversion are missing" in (await ask(message)).content
        )


async def test_the_main_job_on_the_official_catalogue(
    start, new_database, official_source, model, ask
):
    await start(database_url=new_database(empty=True), kbli_source=official_source)
    model.script(compose(("Software", "62199"), ("Hardware retail", "47401")))
    reply = await ask(QUESTION)
    assert all(f"\n{code} | " in reply.visible for code in ("62199", "47401"))
    assert model.requests[0].size < 16_000


async def test_stats_count_commands_as_no_rounds(bot, ask):
    await ask("62199")
    async with asyncio.timeout(5):
        while "No turns yet" in (stats := await ask("stats")).content:
            pass
    assert "0.00 rounds" in stats.content


@pytest.mark.parametrize(
    "message",
    [
        "audit\nPT Alfa: 46511\nPT Beta: 47401",
        "audit PT Alfa 46511; CV Beta 47401",
        "PT Alfa\n46511 - Grosir komputer\n\nPT Beta\n47401 - Toko komputer",
        "my client PT Alfa holds 46511 and its sister PT Beta: 47401, any trouble there",
    ],
)
async def test_two_companies_in_a_message_are_not_merged(start, ask, message):
    await start(openai_api_key=None)
    reply = await ask(message)
    assert "refused in practice" not in reply.content
    assert "*PT Alfa*" in reply.content
    assert " Beta*" in reply.content
    assert not any(button["action_id"].startswith("save") for button in reply.buttons)


async def test_compose_names_an_activity_that_the_model_left_out(bot, model, ask):
    model.script(compose(("Software", "62199")))
    reply = await ask("We build mobile apps and also run a courier service")
    assert "No code covers “courier service”" in reply.content


async def test_a_quantity_is_not_audited_and_may_be_repeated(start, model, ask):
    await start()
    model.script(answer("10761", summary="At 25000 bags it is still roasting."), error(401, "bad"))
    for expected in ("At 25000 bags", "10761"):
        reply = await ask("a factory roasting 25000 bags of coffee")
        assert expected in reply.content
        assert "ot a code" not in reply.content


@pytest.mark.parametrize("number", ["99999", "62000"])
async def test_a_typed_number_that_is_no_code_is_called_so(bot, model, ask, number):
    model.script(answer("47401", summary=f"{number} would do too."), answer("47401"))
    reply = await ask(f"they were told {number} for their laptop shop")
    assert "would do" not in reply.content
    assert f"{number} is not a code" in reply.content
