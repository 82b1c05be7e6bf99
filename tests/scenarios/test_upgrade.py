"""What version 0.1.0 stored opens whole, and the buttons that it posted still work.

`released/` holds its database, and the Slack threads that go with it.
"""

import io
import json
from pathlib import Path
from unittest.mock import patch

import docx
import openpyxl
import psycopg
import pytest

from tests.fakes.openai import calls

RELEASED = Path(__file__).with_name("released")
DUMPED_AT = "timestamptz '2027-01-04 15:34+00'"
# As if it were written a moment ago: nothing has lapsed, and no shipped table is newer.
RENEW = f"""
    UPDATE proposals SET created_at = created_at + (now() - {DUMPED_AT}),
        expires_at = expires_at + (now() - {DUMPED_AT});
    UPDATE turns SET created_at = created_at + (now() - {DUMPED_AT}),
        finished_at = finished_at + (now() - {DUMPED_AT}), available_at = now();
    UPDATE fact_tables SET as_of = greatest(as_of, current_date + 1);
"""
CONTOH = ["2025:62199", "2025:56303"]


@pytest.fixture
def database_url(new_database):
    url = new_database(empty=True)
    with psycopg.connect(url) as connection:
        connection.execute((RELEASED / "database.sql").read_text(encoding="utf-8"))
        connection.execute(RENEW)
    return url


@pytest.fixture
async def old(slack, start, settled, tmp_path_factory):
    """Starts today's bot beside the old threads. Gives each one's last message with blocks."""
    threads = json.loads((RELEASED / "messages.json").read_text(encoding="utf-8"))
    last = {}
    for name, thread in threads.items():
        for fields in thread:
            with patch.object(slack, "next_ts", return_value=fields.pop("ts")):
                message = slack.store(**fields)
            if message.blocks:
                await slack.reply_to(message)
            if message.blocks or name not in last:
                last[name] = message
    # The tests share one folder, so that the search index is built once.
    await start(kbli_data_dir=tmp_path_factory.getbasetemp())
    await settled()
    return last


@pytest.fixture
def held(sql):
    def version_and_codes(name):
        ((version, record),) = sql("SELECT version, record FROM clients WHERE name = %s", name)
        return version, [f"{each['edition']}:{each['code']}" for each in record["codes"]]

    return version_and_codes


def shows(message, *facts):
    assert [fact for fact in facts if fact not in message.content] == [], message.content


async def test_every_client_is_exported_whole(run):
    lines = (await run("clients", "export", "--json")).splitlines()
    clients = {client["name"]: client for client in map(json.loads, lines)}

    def pick(record, *fields):
        return tuple(record[field] for field in fields)

    profile = ("version", "archived", "foreign_owned", "scale", "province")
    assert {name: pick(client, *profile) for name, client in clients.items()} == {
        "PT Contoh": (2, False, True, "large", "Canggu"),
        "PT Lama": (1, False, None, None, None),
        "CV Tutup": (2, True, False, "micro", "Jawa Barat"),
        "PT Grosir": (2, False, None, None, None),
        "PT Usang": (1, False, None, None, None),
    }
    contoh = clients["PT Contoh"]
    assert contoh["business"] == "a cafe that also writes apps"
    assert [pick(each, "code", "role", "state", "note") for each in contoh["codes"]] == [
        ("62199", "main", "on_nib", ""),
        ("56303", "supporting", "in_deed", "lease ends in May"),
    ]
    assert [pick(each, "code", "edition") for each in clients["PT Lama"]["codes"]] == [
        ("62019", 2020),
        ("52291", 2020),
        ("68111", 2020),
    ]


async def test_clients_are_found_and_their_history_can_be_gone_back_to(old, ask, confirm, held):
    shows(await ask("client pt. contoh"), "62199", "56303", "lease ends in May", "Bali")
    shows(await ask("who is still on KBLI 2020"), "PT Lama")
    shows(await ask("who holds 46491"), "PT Grosir")
    shows(await ask("history PT Contoh"), "62199", "56303")
    await confirm(await ask("undo PT Contoh"))
    assert held("PT Contoh") == (3, ["2025:62199"])
    await confirm(await ask("restore CV Tutup"))
    assert held("CV Tutup") == (3, ["2025:47112"])


async def test_precedents_and_loaded_tables_are_still_in_use(old, ask, run):
    shows(await ask("search zorbing kiosk"), "56301")
    assert "glamping" not in (await ask("precedents")).content
    shows(await ask("68112"), "Sewa rumah panggung")
    shows(await ask("audit 47711 PMA"), "37%")
    audit = json.loads(await run("audit", "01111", "46511", "47401", "--json"))
    blocking = [each["basis"] for each in audit["findings"] if each["severity"] == "blocks"]
    assert "Test rule 3" in str(blocking)
    assert "Test rule 5" in str(blocking)
    shows(await ask("audit 62199 PMA"), "Rp 12 billion", "Rp 3 billion")


async def test_what_was_queued_is_answered_once(old, slack, held):
    (comparison,) = slack.bot_messages(old["queued_message"])
    shows(comparison, "41011", "41012")
    (stored_answer,) = slack.bot_messages(old["undelivered"])
    shows(stored_answer, "56101", "Rumah makan")
    assert held("PT Antre") == (1, ["2025:41011"])
    assert "Confirm" not in [button["text"]["text"] for button in old["queued_click"].buttons]


async def test_open_proposals_are_listed_and_can_be_confirmed(old, slack, ask, confirm, held, sql):
    await slack.open_home("U1")
    assert "jastip runner" in str(await slack.until(lambda: slack.homes))

    await confirm(old["open_change"])
    assert held("PT Contoh") == (3, [*CONTOH, "2025:53200"])
    assert sql("SELECT FROM clients WHERE record::text ~ 'Canggu' AND record::text ~ 'lease ends'")

    await confirm(old["open_import"])
    assert held("PT Impor Satu") == (1, ["2025:46314", "2025:10761"])
    assert held("PT Impor Dua") == (1, ["2025:52291"])
    shows(old["open_import"], "PT Impor Salah", "99999")

    await confirm(old["open_precedent"])
    shows(await ask("precedents"), "jastip runner", "53200")


async def test_the_other_buttons_of_a_preview(old, press, confirm, held, sql):
    await confirm(old["open_change"], label="Cancel")
    assert sql("SELECT count(*) FROM proposals WHERE state = 'cancelled'") == [(1,)]

    await confirm(await press(old["open_near_name"], "Pakai PT Contoh"), label="Konfirmasi")
    assert held("PT Contoh") == (3, [*CONTOH, "2025:47711"])

    await confirm(await press(old["stale"], "Preview again"))
    assert held("PT Usang") == (2, ["2025:46314", "2025:46499"])


async def test_undo(old, press, confirm, held, sql):
    await confirm(await press(old["confirmed"], "Undo"))
    assert held("PT Grosir") == (3, ["2025:46511"])
    await confirm(await press(old["confirmed_precedent"], "Undo"))
    assert sql("SELECT description FROM precedents WHERE withdrawn_by IS NULL") == []


async def test_save_keeps_the_list_and_its_company(old, slack, confirm, held, sql):
    await slack.click(old["audit"], "Save for a client")
    (dialog,) = await slack.until(lambda: slack.modals)
    await slack.submit_view(dialog, "PT Baru")
    await confirm(await slack.reply_to(old["audit"]))
    assert held("PT Baru") == (1, ["2025:68112", "2025:62199"])
    ((record,),) = sql("SELECT record FROM clients WHERE name = 'PT Baru'")
    assert (record["foreign_owned"], record["province"]) == (True, "Bali")


async def test_a_thread_goes_on_where_it_was(old, model, ask, confirm, held):
    shows(await ask("audit 47711", under=old["audit"]), "37%")
    model.script(calls(("answer", {"summary": "Still here.", "codes": [{"code": "46511"}]})))
    shows(await ask("tell me more about the second", under=old["search"]), "Still here.", "46511")
    await confirm(await ask("save for CV Warung", under=old["direct"], user="U2"), user="U2")
    assert held("CV Warung") == (1, ["2025:47112"])


async def test_a_client_cards_buttons(old, slack, ask, press, confirm, held, settled):
    card = old["client_card"]
    shows(await press(card, "History"), "PT Lama", "62019")
    await press(card, "Export")
    await confirm(await press(await press(card, "Migrate to 2025"), "Preview"))
    assert held("PT Lama") == (2, ["2025:62199", "2025:52311", "2020:68111"])
    # A deed cannot be drafted while a split is undecided.
    await confirm(await ask("migrate PT Lama with 68112"))
    await press(card, "Pasal 3")
    await settled()
    workbook, deed = (io.BytesIO(upload.data) for upload in slack.uploads)
    assert "52311" in str([list(sheet.values) for sheet in openpyxl.load_workbook(workbook)])
    assert "62199" in docx.Document(deed).element.xml


async def test_an_answers_buttons(old, slack, press, confirm, sql, settled):
    shows(await press(old["answer"], "Details"), "47401", "Toko komputer", "47411")
    shows(await press(old["search"], "Compare"), "47401", "46511", "62199")
    await confirm(await press(old["search"], "This one is right: 47401"))
    assert sql("SELECT code FROM precedents WHERE description = 'laptop'") == [("47401",)]

    await slack.click(old["answer"], "👎")
    await slack.click(old["search"], "👍")
    await settled()
    assert sql("SELECT turn_id, user_id, helpful FROM feedback ORDER BY 1, 2") == [
        (49, "U1", True),
        (51, "U1", False),
        (51, "U2", True),
    ]
