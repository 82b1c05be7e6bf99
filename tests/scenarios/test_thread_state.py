"""The thread remembers the company and the screen, and reads a message for what it says."""

import pytest

from db.schema import metadata
from tests.fakes.openai import calls
from tests.scenarios.test_answers import answer
from tools.clients import lookup


@pytest.fixture
async def no_model(start):
    return await start(openai_api_key=None)


def assumed(reply):
    return next((line.strip("_") for line in reply.content.splitlines() if "Assumed" in line), None)


async def test_the_company_holds_until_it_is_changed(no_model, ask):
    first = await ask("audit 68111 PMA Bali")
    for _ in range(22):
        await ask("thanks", under=first)
    reply = await ask("audit 56303", under=first)
    assert assumed(reply) == "Assumed: PMA · Bali"
    assert "⚠️" in reply.content
    reply = await ask("sorry, not Bali, it is in Jakarta", under=first)
    assert assumed(reply) == "Assumed: PMA · DKI Jakarta"
    assert "56303" in reply.content
    reply = await ask("audit 56303 PMDN", under=first)
    assert assumed(reply) == "Assumed: locally owned · DKI Jakarta"


@pytest.mark.parametrize("how", ["button", "new company", "perusahaan baru"])
async def test_the_company_can_be_cleared(no_model, ask, press, how):
    first = await ask("audit 53200 PMA")
    await (press(first, "New company") if how == "button" else ask(how, under=first))
    reply = await ask("check 53200", under=first)
    assert assumed(reply) is None


@pytest.mark.parametrize(
    "question", ["which codes are closed to a PMA?", "can a foreigner run a cafe in Bali?"]
)
async def test_a_question_describes_no_company(no_model, db, ask, confirm, question):
    first = await ask(question)
    assert assumed(await ask("audit 62199", under=first)) is None
    await confirm(await ask("save for PT Lokal", under=first))
    saved = (await lookup.by_name(db, "PT Lokal")).client
    assert saved.as_company().profile.foreign_owned is None
    assert not saved.as_company().profile.locations


async def test_what_a_question_supposes_is_not_saved(bot, model, db, ask, confirm):
    model.script(calls(("audit_codes", {"codes": ["62199"], "foreign_owned": True})))
    first = await ask("can a foreigner hold 62199?")
    assert assumed(first) == "Assumed: PMA"
    await confirm(await ask("save for PT Lokal", under=first))
    assert (await lookup.by_name(db, "PT Lokal")).client.foreign_owned is None


async def test_a_target_edition_is_not_a_stated_one(bot, model, ask):
    model.script(calls(("audit_codes", {"codes": ["52291"], "edition": 2025})))
    reply = await ask("bring the deed's code 52291 up to KBLI 2025")
    assert "Jasa ekspedisi muatan" in reply.content


async def test_a_standard_is_not_a_code(no_model, ask):
    content = (await ask("an ISO 14001 certified coffee roaster")).content
    assert "10761" in content
    assert "not a code" not in content


@pytest.mark.parametrize(
    "message", ["audit Koperasi Alfa: 46511; Yayasan Beta: 47401", "pt alfa 46511 pt beta 47401"]
)
async def test_any_legal_form_in_any_case_parts_two_companies(no_model, ask, message):
    content = (await ask(message)).content.lower()
    assert "alfa" in content
    assert "beta" in content
    assert "🛑" not in content


@pytest.mark.parametrize(
    "message",
    [
        "add 62199 to NIB",
        "add 62199 to OSS account",
        "tambahkan 62199 ke akta",
        "Pasal 3 harus memuat apa saja?",
        "pasal 3 harus memuat apa saja",
    ],
)
async def test_a_command_accepts_only_its_own_grammar(bot, model, ask, message):
    model.script(answer())
    await ask(message)
    assert len(model.requests) == 1


async def test_formatting_and_emoji_are_not_words(no_model, db, ask, confirm):
    await confirm(await ask("save 62199 for *PT Tebal* :pray:"))
    assert (await lookup.by_name(db, "PT Tebal")).client.name == "PT Tebal"
    assert "welcome" in (await ask("thanks :+1::skin-tone-3:")).content


async def test_an_error_does_not_clear_the_screen(no_model, ask):
    first = await ask("search laptop")
    await ask("99999", under=first)
    await ask("help", under=first)
    assert "What tells them apart" in (await ask("compare the first two", under=first)).content


async def test_slang_is_answered_in_indonesian(no_model, ask):
    assert "Belum ada model" in (await ask("kos2an 15 kamar bayar bulanan")).content


@pytest.mark.parametrize(
    "change", [{"action_id": "teleport:0"}, {"value": "[1, 2"}, {"value": '{"codes": []}'}]
)
async def test_a_click_that_cannot_be_read_gets_one_line(no_model, slack, ask, change):
    first = await ask("search laptop")
    next(b for b in first.buttons if b["text"]["text"] == "Details").update(change)
    await slack.click(first, "Details")
    await slack.until(lambda: slack.ephemerals)
    assert "another version" in str(slack.ephemerals)
    assert "62199" in (await ask("62199", under=first)).content


async def test_a_memory_that_cannot_be_read_does_not_stop_the_thread(no_model, sql, settled, ask):
    first = await ask("62199")
    await ask("thanks", under=first)
    await settled()
    sql("""UPDATE turns SET memory = '{"state": 7}' WHERE id = 1""")
    assert "47401" in (await ask("47401", under=first)).content


@pytest.mark.parametrize("elsewhere", ["direct message", "thread"])
async def test_a_save_button_reaches_only_its_own_thread(no_model, slack, ask, elsewhere):
    if elsewhere == "thread":
        await ask("audit 53200", user="U2")
    else:
        await slack.reply_to(await slack.dm("audit 53200", user="U2"))
    mine = await ask("audit 62199")
    # A restore from backup hands out turn numbers again.
    next(b for b in mine.buttons if b["action_id"].startswith("save"))["value"] = "1 en"
    await slack.click(mine, "Save for a client")
    await slack.until(lambda: slack.modals)
    await slack.submit_view(slack.modals[0], "PT Contoh")
    assert "no longer have that list" in (await slack.reply_to(mine)).content


async def test_retention_leaves_no_words_in_any_table(
    no_model, db, slack, ask, confirm, sql, settled, run
):
    def holding_the_secret():
        search = "SELECT FROM {} t WHERE t::text ILIKE '%rahasia%'"
        return {table for table in metadata.tables if sql(search.format(table))}

    def sheet(name):
        cells = f"Klien,KBLI,Uraian\nPT {name},62199,\nPT Kedua {name},47401,\nPT Rahasia,99999,\n"
        return [slack.add_file("clients.csv", cells.encode())]

    await ask("a rahasia laptop shop")
    await ask("remember that rahasia kiosk is 56301")
    cancelled = await ask("import", files=sheet("Rahasia Batal"))
    await slack.click(cancelled, "Cancel")
    await slack.until(lambda: "Cancelled" in cancelled.content)
    await confirm(await ask("import", files=sheet("Tetap")))
    await settled()
    assert holding_the_secret() == {"turns", "proposals"}

    for table in ("turns", "proposals"):
        sql(f"UPDATE {table} SET created_at = now() - interval '91 days'")
    await run("clients", "export")
    assert holding_the_secret() == set()
    assert await lookup.by_name(db, "PT Tetap")
    assert sql("SELECT ending FROM turns WHERE id = 1") == [("no_model",)]


async def test_a_place_can_be_added_or_denied(no_model, ask):
    first = await ask("audit 56101 PMA Badung")
    reply = await ask("they are also in Surabaya", under=first)
    assert assumed(reply) == "Assumed: PMA · Kabupaten Badung, Kota Surabaya"
    assert assumed(await ask("no, not Bali", under=first)) == "Assumed: PMA · Kota Surabaya"


@pytest.mark.parametrize(
    ("messages", "company"),
    [
        (["search cafe PMA Bali"], "Assumed: PMA · Bali"),
        (["audit 62199 PMA 40% foreign", "make it 60%"], "Assumed: PMA, 60% foreign"),
        (["audit 62199 PMA Bali", "audit PT Alfa: 62199 PMDN Jakarta"], "Assumed: PMA · Bali"),
        (["audit PT Alfa: 62199 PMA Bali"], None),
        (["audit 62199 PMA Bali", "another client: a laundry"], None),
        (["audit 62199 PMA Bali existing"], "Assumed: PMA · Bali"),
    ],
)
async def test_what_a_message_leaves_for_the_next(no_model, ask, messages, company):
    first = await ask(messages[0])
    for message in messages[1:]:
        await ask(message, under=first)
    assert assumed(await ask("audit 56303", under=first)) == company


async def test_a_named_list_says_that_it_is_not_the_threads_company(no_model, ask):
    first = await ask("audit 62199 PMA Bali")
    for message in ("audit CV Beta: 56303", "audit PT Alfa: 56303; PT Beta: 62199"):
        assert "not as the PMA above" in (await ask(message, under=first)).content


async def test_a_saved_client_is_the_company(no_model, ask, confirm, settled, sql):
    await confirm(await ask("save 56101 for PT Kafe PMA Bali"))
    for message in ("audit 56303 for PT Kafe", "can PT Kafe add 56303?", "client PT Kafe"):
        first = await ask(message)
        assert "Indonesian-owned" not in first.content
        assert "Nothing in the description" not in first.content
        await settled()
        assert sql("SELECT memory->>'confidential' FROM turns ORDER BY id DESC")[0] == ("true",)
        assert assumed(await ask("audit 56303", under=first)) == "Assumed: PMA · Bali"
    assert "Pasal 3 terlampir" in (await ask("pasal 3 untuk PT Kafe")).content


@pytest.mark.parametrize(
    "message",
    ["existing PMA in Bali wants to add a cafe", "different client, a local cafe in Solo"],
)
async def test_a_trade_is_heard_among_words_about_its_owners(no_model, ask, message):
    assert "56303" in (await ask(message)).content


async def test_search_can_be_the_first_word_of_a_trade(bot, model, ask):
    model.script(answer())
    await ask("search engine optimisation agency")
    assert len(model.requests) == 1


async def test_another_client_does_not_get_the_last_ones_codes(no_model, ask):
    first = await ask("audit 62199 PMA Bali")
    assert "62199" not in (await ask("another client, PMA in Jakarta", under=first)).content
    assert "assume nothing" in (await ask("different client", under=first)).content
