"""Safeguards that ordinary use never reaches. Each test fails when its safeguard is deleted."""

import json
from datetime import date, timedelta
from pathlib import Path

import psycopg
import pytest

from tests import small_catalogue
from tests.fakes.openai import calls, hang

ANSWER = ("answer", {"summary": "Still here."})
REFERENCE = Path(__file__).parents[2] / "tools" / "reference"
RESTRICTION_COLUMNS = (
    "code,rule,extent,confidence,activity_en,activity_id,basis,as_of,"
    "max_foreign_pct,region,condition_en,condition_id,code_2020"
)


@pytest.fixture
def load(run):
    async def facts(kind, lines, as_of, **options):
        Path("table.csv").write_text("\n".join(lines))
        dated = ("--as-of", str(as_of), "--source", "a test")
        return await run("facts", "load", kind, "table.csv", *dated, "--lift", **options)

    return facts


async def test_a_click_that_two_workers_hold_at_once_is_decided_once(
    bot, database_url, slack, ask, sql, eventually, settled
):
    preview = await ask("save 62199 for PT Contoh")
    await settled()
    waiters = set()

    def waiting():
        blocked = "wait_event_type = 'Lock' AND datname = current_database()"
        waiters.update(sql(f"SELECT pid, xact_start FROM pg_stat_activity WHERE {blocked}"))
        return len(waiters)

    def taken_over():
        sql("UPDATE turns SET available_at = now() WHERE state = 'running' AND attempt = 1")
        return waiting() > 1

    # The first worker stalls in mid-write until its lease has passed to a second.
    with psycopg.connect(database_url) as obstacle:
        obstacle.execute("LOCK TABLE client_history IN EXCLUSIVE MODE")
        await slack.click(preview, "Confirm")
        await eventually(waiting)
        await eventually(taken_over)
    await settled()
    await eventually(lambda: not bot.worker.busy)
    assert sql("SELECT name, version FROM clients") == [("PT Contoh", 1)]
    assert sql("SELECT state FROM proposals") == [("confirmed",)]


async def test_a_turn_whose_lease_is_lost_stops_its_model_call(bot, slack, model, sql):
    model.script(hang())
    sent = await slack.mention("laptop shop")
    await model.until(lambda: model.requests)
    sql("UPDATE turns SET attempt = attempt + 1, available_at = now() + interval '1 hour'")
    await model.until(lambda: model.cancelled, timeout=15)
    assert slack.bot_messages(sent) == []


@pytest.mark.parametrize("label", ["Confirm", "Cancel", "Undo"])
async def test_a_proposals_button_does_nothing_in_another_channel(
    bot, slack, ask, confirm, sql, settled, label
):
    preview = await ask("save 62199 for PT Rahasia")
    if label == "Undo":
        await confirm(preview)
    stored = "SELECT id, state, (SELECT count(*) FROM client_history) FROM proposals"
    before = sql(stored)
    slack.store("C2", preview.thread_ts, text="Look at this", user="U1")
    copy = slack.store("C2", preview.thread_ts, blocks=preview.blocks)
    await slack.click(copy, label)
    await settled()
    assert sql(stored) == before
    (refusal,) = slack.ephemerals + slack.bot_messages(copy)[1:]
    assert "Rahasia" not in refusal.content


async def test_a_server_erases_messages_past_their_retention(start, ask, sql, eventually, settled):
    await start()
    for words, days in (("zorbing", 31), ("glamping", 29)):
        asked = await ask(f"search {words} laptop")
        await settled()
        sql(
            "UPDATE turns SET created_at = now() - %s WHERE thread = %s",
            timedelta(days=days),
            asked.thread_ts,
        )

    def kept(words):
        return sql("SELECT FROM turns WHERE strpos(turns::text, %s) > 0", words)

    assert kept("zorbing")
    await start(kbli_retention_days=30)
    await eventually(lambda: not kept("zorbing"))
    assert kept("glamping")
    assert sql("SELECT count(*) FROM turns") == [(2,)]


async def test_a_rule_of_medium_confidence_never_blocks(run, load):
    today = date.today()
    rules = {
        ("62199", "closed", "medium"): "review",
        ("47711", "closed", "high"): "blocks",
        ("53200", "single_purpose", "medium"): "review",
        ("86103", "single_purpose", "high"): "blocks",
    }
    rows = [f"{code},{rule},whole,{level},a,a,Rule 1,{today},,,,," for code, rule, level in rules]
    await load("restrictions", [RESTRICTION_COLUMNS, *rows], today)
    shipped = (REFERENCE / "data" / "rules.csv").read_text(encoding="utf-8")
    await load("rules", shipped.replace(",high", ",medium").splitlines(), today)

    audit = json.loads(await run("audit", "46511", *(code for code, _, _ in rules), "--json"))
    severities = {(each["codes"][0], each["kind"]): each["severity"] for each in audit["findings"]}
    assert {rule: severities[rule[:2]] for rule in rules} == rules
    assert severities["46511", "wholesale_retail"] == "review"


async def test_a_fact_table_older_than_the_one_in_use_is_refused(load, sql):
    today = date.today()
    table = ["code,scope,mikro,kecil,menengah,besar", "68112,Seluruh,T,T,T,T"]
    await load("risk_levels", table, today)
    assert str(today) in await load("risk_levels", table, today - timedelta(1), succeeds=False)
    assert sql("SELECT as_of FROM fact_tables") == [(today,)]


async def test_only_ten_calls_of_a_round_are_run(start, model, ask):
    await start(kbli_lookup_tokens=100_000)
    codes = [entry.code for entry in small_catalogue.entries() if entry.is_leaf][:12]
    model.script(calls(*(("get_code", {"code": code}) for code in codes)), calls(ANSWER))
    assert "Still here." in (await ask("laptop shop")).content
    errors = [result.get("error") for result in model.requests[1].tool_results]
    assert errors == [None] * 10 + ["too_many_calls"] * 2
