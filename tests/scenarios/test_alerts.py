"""A changed fact table, and who hears of it."""

import csv
import io
from dataclasses import replace
from datetime import date

import openpyxl
import pytest

from bot.routes import alerts as noticing
from bot.serve.alerts import send_alerts
from bot.slack.api import SlackUnclearError, open_slack
from tests.fakes.slack_api import HANG_UP_AFTER
from tools.reference.facts import FactTable, shipped

TODAY = date(2027, 1, 4)
CAP = {
    "code": "62199", "rule": "foreign_cap", "extent": "whole", "max_foreign_pct": "49",
    "activity_en": "Software", "activity_id": "Perangkat lunak",
    "basis": "PP 1/2027", "as_of": "2027-01-04", "confidence": "high",
}  # fmt: skip


def restrictions(*more):
    rows = [row for row in shipped()["restrictions"].rows if row["code"] == "56303"]
    return [*rows, *(dict.fromkeys(rows[0], "") | row for row in more)]


async def load(server, rows):
    await server.app.library.load_facts(FactTable("restrictions", "a test", TODAY, rows), True)


async def chore(server):
    async with open_slack(server.app.settings) as ours:
        await send_alerts(server.app, ours)


def digests(slack, channel="C1"):
    return [message for message in slack.top_level(channel) if "🔔" in message.content]


@pytest.fixture
async def bot(start, ask, confirm):
    server = await start(kbli_alert_channel="C1")
    for words in ("62199 PMA for PT Asing", "62019 (2020) PMA for PT Lama", "62199 for PT Lokal"):
        await confirm(await ask(f"save {words}"))
    await chore(server)
    return server


async def test_a_load_is_announced_once_by_all_replicas(bot, start, slack, run, ask, tmp_path):
    other, rows = await start(kbli_alert_channel="C1"), restrictions(CAP)
    with (tmp_path / "new.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    options = ("--as-of", str(TODAY), "--source", "a test", "--lift")
    await run("facts", "load", "restrictions", str(tmp_path / "new.csv"), *options)
    await chore(other)
    await slack.until(lambda: digests(slack))
    for server in (bot, other, await start(kbli_alert_channel="C1")):
        await chore(server)
    (digest,) = digests(slack)
    for shown in (digest.content, (await ask("what changed")).content):
        assert all(words in shown for words in ("PT Asing", "PT Lama", "at most 49%", "PP 1/2027"))
        assert "PT Lokal" not in shown
    assert "Aturan berubah untuk 2 klien" in (await ask("apa yang berubah?")).content


async def test_nothing_is_sent_when_nobody_is_hit(bot, slack, ask):
    assert "No change" in (await ask("what changed")).content
    redated = [row | {"as_of": str(TODAY)} for row in restrictions(CAP | {"code": "53200"})]
    await load(bot, redated)
    await chore(bot)
    assert not digests(slack)
    content = (await ask("what changed")).content
    assert "no client's findings" in content
    assert "1 added" in content
    assert "0 changed" in content


async def test_a_lost_answer_from_slack_does_not_double_it_and_a_lifting_is_news(bot, slack):
    await bot.supervisor.close()
    await load(bot, restrictions(CAP))
    slack.fail("chat.postMessage", HANG_UP_AFTER)
    with pytest.raises(SlackUnclearError):
        await chore(bot)
    await load(bot, restrictions())
    await chore(bot)
    assert ["No longer applies" in each.content for each in digests(slack)] == [False, True]


async def test_a_guest_reads_no_name(bot, slack):
    slack.add_user("UGUEST", guest=True)
    slack.add_channel("C1", members=("U1", "UGUEST"))
    await load(bot, restrictions(CAP))
    await chore(bot)
    await slack.until(lambda: digests(slack, "DU1"))
    assert not digests(slack)


async def test_a_release_is_news_and_the_one_before_it_stays_silent(bot, slack, monkeypatch):
    await bot.supervisor.close()
    with monkeypatch.context() as release:
        table = replace(shipped()["restrictions"], rows=restrictions(CAP))
        release.setitem(shipped(), "restrictions", table)
        release.setattr(noticing, "shipped_mark", lambda: "next")
        await noticing._compare(
            bot.app.db, await bot.app.library.current(), await noticing._mark(bot.app.db)
        )
        await chore(bot)
    await chore(bot)
    assert ["PT Asing" in each.content for each in digests(slack)] == [True]


async def test_without_a_channel_the_home_tab_and_a_workbook_have_it(start, slack, ask, confirm):
    server = await start()
    sheet = "Klien,KBLI 2025,Status\n" + "".join(f"PT Uji {n},62199,PMA\n" for n in range(30))
    await confirm(await ask("import", files=[slack.add_file("klien.csv", sheet.encode())]))
    await load(server, restrictions(CAP))
    assert "30 clients" in (await ask("what changed")).content
    await slack.until(lambda: any("changes" in each.name for each in slack.uploads))
    book = openpyxl.load_workbook(io.BytesIO(slack.uploads[-1].data))
    assert {row[0] for row in book.active.values} == {"Client", *(f"PT Uji {n}" for n in range(30))}
    await slack.open_home("U1")
    await slack.until(lambda: "at most 49%" in str(slack.homes))
    assert not digests(slack)
