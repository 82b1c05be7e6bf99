"""`kbli-bot`, run as a person would run it."""

import json
import shutil
from pathlib import Path

import pytest

from bot.base.settings import Settings
from bot.slack.manifest import manifest
from tests.fakes.openai import calls, text
from tests.sample_files import make_xlsx

ROOT = Path(__file__).parents[2]


def json_lines(output):
    return [json.loads(line) for line in output.splitlines()]


async def test_search_reads_one_query_a_line(run):
    Path("q.txt").write_text("toko laptop, printer\r\n\r\ngood morning\r\n", encoding="utf-16")
    shop, greeting = json_lines(await run("search", "--file", "q.txt", "--limit", "1", "--json"))
    assert shop["query"] == "toko laptop, printer"
    assert [result["code"] for result in shop["results"]] == ["47401"]
    assert greeting["results"] == []


async def test_search_refuses_a_file_that_is_not_text(run):
    Path("q.xlsx").write_bytes(make_xlsx([["toko laptop"]]))
    (line,) = (await run("search", "--file", "q.xlsx", succeeds=False)).splitlines()
    assert "q.xlsx is not a plain text file" in line


async def test_output_is_utf_8_under_an_ascii_locale(run):
    Path("k.csv").write_text("Klien,KBLI\nPT Café,56101\n", encoding="utf-8")
    (audited,) = json_lines(
        await run("audit", "--file", "k.csv", "--json", pythonioencoding="ascii")
    )
    assert audited["client"] == "PT Café"


async def test_audit_prints_one_line_for_each_company(run):
    Path("k.csv").write_text("Klien,KBLI\nPT Satu,1111\nPT Dua,52291\n")
    first, second = json_lines(
        await run("audit", "--file", "k.csv", "--edition", "2020", "--pma", "--json")
    )
    assert (first["client"], first["entries"][0]["code"], first["investment_units"]) == (
        "PT Satu",
        "01111",
        1,
    )
    assert second["entries"][0]["successors"] == ["52311"]
    assert {"kind", "severity", "codes", "message", "basis"} <= set(second["findings"][0])


async def test_chat_asks_before_a_write(run):
    await run("chat", stdin="save 62199 for PT Tidak\nn\nsave 62199 for PT Contoh\ny\n")
    await run("ask", "save 46511 for PT Contoh")
    (client,) = json_lines(await run("clients", "export", "--json"))
    assert (client["name"], client["version"]) == ("PT Contoh", 1)
    assert [(code["code"], code["edition"]) for code in client["codes"]] == [("62199", 2025)]


async def test_precedents_are_converted_and_the_rest_listed(run):
    Path("p.csv").write_text("description,code\nzorbing kiosk,62019\nland deals,68111\n")
    arguments = ("precedents", "import", "p.csv", "--edition", "2020")
    assert "Cancelled" in await run(*arguments)
    assert "Row 3 (land deals): 68111 (KBLI 2020) has no single" in await run(*arguments, "--yes")
    assert "nothing new" in await run(*arguments, "--yes")
    assert (await run("search", "zorbing kiosk")).startswith("62199")


async def test_newer_facts_are_loaded_without_a_release(run):
    Path("r.csv").write_text("code;scope;mikro;kecil;menengah;besar\n68112;Seluruh;T;T;T;T\n")
    await run("facts", "load", "risk_levels", "r.csv", "--as-of", "2026-12-01", "--source", "OSS")
    assert "68112: all scales – high risk" in await run("audit", "68112")


async def test_a_partial_table_cannot_lift_restrictions_by_accident(run):
    header, first, *_ = (ROOT / "tools/reference/data/restrictions.csv").read_text().splitlines()
    Path("r.csv").write_text(f"{header}\n11010{first[first.index(',') :]}\n")
    load = ("facts", "load", "restrictions", "r.csv", "--as-of", "2026-12-01", "--source", "x")
    assert "lifts every rule" in await run(*load, succeeds=False)
    assert "49%" in await run("audit", "53200", "--pma")
    await run(*load, "--lift")
    assert "49%" not in await run("audit", "53200", "--pma")


async def test_eval_scores_search_and_the_agent_and_a_turn_can_be_traced(run, model):
    Path("e.csv").write_text("query,codes\ntoko laptop,47401\ntoko baju,11010\n")
    assert "0.500" in await run("eval", "e.csv")
    model.script(calls(("answer", {"summary": "ok", "codes": [{"code": "47401"}]})), text("hm"))
    assert "accuracy        0.500" in await run("eval", "--agent", "e.csv")
    assert json.loads(await run("trace", "1"))["trace"]["tools"][0]["tool"] == "answer"
    assert "50% completed" in await run("stats")


async def test_doctor_says_how_to_fix_each_fault(run, slack, model, new_database):
    model.script(text("Yes"))
    assert "FAIL" not in await run("doctor")
    slack.scopes.discard("files:read")
    broken = {"openai_api_key": "wrong", "database_url": new_database(empty=True)}
    report = await run("doctor", succeeds=False, **broken)
    assert all(fix in report for fix in ("Add files:read", "OPENAI_API_KEY", "Set KBLI_SOURCE"))


async def test_with_no_download_and_no_settings_it_still_answers(run):
    answer = await run("ask", "a small grocery kiosk", database_url="", openai_api_key="")
    assert "47112" in answer
    assert "official text" in answer


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["ask", ""], {}, "empty"),
        (["audit", "abc"], {}, "Not a list of codes"),
        (["audit", "--file", "missing.csv"], {}, "does not exist"),
        (["audit", "62199", "--edition", "2009"], {}, "2009"),
        (["stats"], {"kbli_turn_deadline": "soon"}, "KBLI_TURN_DEADLINE"),
        (["stats"], {"database_url": "postgresql://me:hunter2@127.0.0.1:1/x"}, "DATABASE_URL"),
        (["serve"], {"slack_bot_token": "xoxb-hunter2"}, "SLACK_BOT_TOKEN"),
    ],
)
async def test_bad_input_exits_with_one_line(run, arguments, settings, cause):
    (line,) = (await run(*arguments, succeeds=False, **settings)).splitlines()
    assert cause in line
    assert "hunter2" not in line


def test_the_committed_manifest_and_the_settings_page_are_current():
    assert json.loads((ROOT / "manifest.json").read_text()) == manifest()
    page = (ROOT / "docs" / "settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in page] == []


def test_the_example_settings_load():
    shutil.copy(ROOT / ".env.example", ".env")
    assert Settings().slack_bot_token is None
