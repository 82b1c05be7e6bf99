"""Files dropped in Slack, and the files that come back."""

import io
import json

import docx
import openpyxl
import pytest

from tests.fakes.openai import calls
from tests.sample_files import make_docx, make_pdf, make_xlsx, workbook_with_a_cell_at
from tests.sample_papers import NUMBER, make_nib, make_profile
from tools.clients import lookup

SHEET = [
    ["Klien", "KBLI", "Catatan"],
    ["PT Satu", 46511, '=HYPERLINK("x")'],
    ["", 47401, "<r><t>x</t></r>"],
    ["PT Dua", 1111, ""],
    ["", 62019, ""],
]


def as_csv(rows):
    return "\n".join(";".join(map(str, row)) for row in rows).encode()


async def workbook(slack):
    await slack.until(lambda: slack.uploads)
    book = openpyxl.load_workbook(io.BytesIO(slack.uploads.pop().data))
    assert all(c.data_type in ("s", "n") for sheet in book for row in sheet for c in row)
    return {sheet.title: [[c.value for c in row] for row in sheet] for sheet in book}


async def test_many_clients_get_a_summary_and_a_workbook_of_their_rows(bot, slack, model, ask):
    reply = await ask("", files=[slack.add_file("klien.csv", as_csv(SHEET))])
    assert "2 companies, 4 codes:* 1 blocked, 1 clear" in reply.content
    rows = (await workbook(slack))["Rows"]
    assert len(rows) == 1 + len(SHEET)
    assert '=HYPERLINK("x")' in rows[2]
    assert "refused in practice" in rows[3][-1]
    assert "01111" in rows[4]
    assert "62199" in rows[5]
    assert model.requests == []


async def test_pasted_cells_are_read(bot, ask):
    cells = [[{"type": "raw_text", "text": str(cell) or " "} for cell in row] for row in SHEET[:3]]
    as_table = await ask("", attachments=[{"blocks": [{"type": "table", "rows": cells}]}])
    as_text = await ask("audit\nKlien\tKBLI\nPT Satu\t46511\nPT Satu\t47401")
    assert "*PT Satu*\n*🛑" in as_table.content
    assert "*PT Satu*\n*🛑" in as_text.content


async def test_the_model_sees_a_file_only_by_name(bot, slack, model, ask):
    model.script(calls(("review_files", {"foreign_owned": True})))
    file = slack.add_file("nib.txt", b"53200 - Jasa kurir")
    reply = await ask("a Singaporean buyer takes this over, any problem?", files=[file])
    assert "49%" in reply.content
    assert "53200" not in model.requests[0].text


async def test_a_deed_is_compared_with_an_nib_and_with_a_saved_client(bot, slack, ask, confirm):
    deed = slack.add_file("akta.docx", make_docx("Pasal 3", "KBLI 62019", "KBLI 47711"))
    nib = slack.add_file("nib.pdf", make_pdf("Kode KBLI\n62199 Pembuatan aplikasi"))
    content = (await ask("compare", files=[deed, nib])).content
    assert "*In akta.docx but not in nib.pdf*\n*47711*" in content
    assert "*In nib.pdf but not in akta.docx*\nNothing." in content
    await confirm(await ask("save 46511 for PT Contoh"))
    content = (await ask("compare with PT Contoh", files=[nib])).content
    assert "*In PT Contoh but not in nib.pdf*\n*46511*" in content


async def test_descriptions_are_classified(bot, slack, ask):
    data = make_xlsx([["Deskripsi usaha"], ["toko laptop"], ["jasa kurir paket"]])
    assert "2 descriptions" in (await ask("", files=[slack.add_file("u.xlsx", data)])).content
    header, _, *rows = (await workbook(slack))["Rows"]
    assert [row[header.index("Candidate 1")] for row in rows] == ["47401", "53200"]


async def test_clients_are_imported_through_one_preview(bot, db, slack, ask, confirm, press):
    rows = [*SHEET, ["PT Salah", 99999, ""]]
    audit = await ask("", files=[slack.add_file("klien.csv", as_csv(rows))])
    await workbook(slack)
    preview = await ask("import", under=audit)
    assert "PT Salah: 99999 is not a code" in preview.content
    assert len((await workbook(slack))["Changes"]) == 1 + 4
    assert await lookup.by_name(db, "PT Dua") is None
    await confirm(preview)
    assert [c.key for c in (await lookup.require(db, "PT Dua")).client.codes] == [
        "2020:01111",
        "2020:62019",
    ]
    await confirm(await press(preview, "Undo"))
    assert (await lookup.require(db, "PT Satu")).client.archived


async def test_exports(bot, slack, ask, confirm):
    await confirm(await ask("save 01111, 62019 for PT Contoh"))
    await ask("export PT Contoh")
    assert "01111" in (await workbook(slack))["Codes"][1]
    assert "1 companies" in (await ask("migration report")).content
    assert "62199" in (await workbook(slack))["Codes"][2]
    await ask("pasal 3 PT Contoh")
    await slack.until(lambda: slack.uploads)
    text = "\n".join(p.text for p in docx.Document(io.BytesIO(slack.uploads[0].data)).paragraphs)
    assert "(KBLI 62199), yang mencakup menulis perangkat lunak pesanan" in text
    assert "Choose five-digit" in (await ask("pasal 3 68111 (2020)")).content


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("scan.pdf", make_pdf(""), "empty"),
        ("broken.xlsx", b"PK\x03\x04broken", "corrupt"),
        ("page.csv", b"<!DOCTYPE html><html>Sign in</html>", "sign-in"),
        ("big.csv", b"1" * 20_000_001, "20 MB"),
    ],
    ids=range(4),
)
async def test_an_unreadable_file_names_the_cause(bot, slack, ask, name, data, cause):
    content = (await ask("", files=[slack.add_file(name, data)])).content
    assert name in content
    assert cause in content


async def test_a_missing_scope_is_named(bot, slack, ask):
    slack.scopes.discard("files:read")
    assert "files:read" in (await ask("", files=[slack.add_file("a.csv", b"62199")])).content


async def test_the_token_goes_to_no_other_host(bot, slack, model, ask):
    elsewhere = {"url_private": model.base_url, "url_private_download": model.base_url}
    reply = await ask("", files=[slack.add_file("a.csv", b"62199") | elsewhere])
    assert "not stored in Slack" in reply.content


async def test_a_blocked_upload_is_said(bot, slack, ask):
    slack.fail("files.getUploadURLExternal", "file_uploads_disabled")
    reply = await ask("", files=[slack.add_file("klien.csv", as_csv(SHEET))])
    assert "file_uploads_disabled" in (await slack.reply_to(reply)).content


async def test_convert_reads_a_file_as_2020(bot, slack, ask):
    reply = await ask("convert", files=[slack.add_file("a.csv", b"KBLI\n52291")])
    assert "52291 → 52311" in reply.content


async def test_an_import_leads_with_the_editions_that_it_guessed(bot, slack, ask):
    rows = [["Klien", "KBLI"], ["PT Satu", 68111], ["PT Dua", 52291], ["PT Tiga", 46511]]
    preview = await ask("import", files=[slack.add_file("a.csv", as_csv(rows))])
    assert "Nothing says which edition 68111, 52291 are in" in preview.content


async def test_precedents_are_refused_when_the_file_names_another_edition(bot, slack, ask):
    file = slack.add_file("a.csv", b"Uraian usaha;KBLI 2020\nekspedisi muatan;52291")
    assert "holds KBLI 2020 codes" in (await ask("import precedents 2025", files=[file])).content


def papers_of_one_company():
    courier, clothes = ("53200", "Kurir"), ("47711", "Pakaian")
    return {
        "ahu.pdf": make_profile([(*courier, ""), (*clothes, "")]),
        "nib.pdf": make_nib([clothes], dates=["2 Juli 2026"]),
    }


async def test_two_papers_of_one_company_are_compared_and_audited_as_one(bot, slack, ask):
    files = [slack.add_file(name, data) for name, data in papers_of_one_company().items()]
    content = (await ask("audit", files=files)).content
    assert "*In ahu.pdf but not in nib.pdf*\n*53200*" in content
    assert content.count("PT CONTOH RASA") == 1 and "companies" not in content


async def test_doubts_about_files_are_in_the_json(run, tmp_path):
    for name, data in papers_of_one_company().items():
        (tmp_path / name).write_bytes(data)
    output = await run("audit", "--json", *(f"--file={path}" for path in tmp_path.glob("*.pdf")))
    record = json.loads(output)
    assert (record["nib"], len(record["entries"])) == (NUMBER, 2)
    assert record["doubts"] == ["53200: in ahu.pdf, but not in nib.pdf."]


@pytest.mark.parametrize("question", ["which code is for selling laptops in a shop?", "47401"])
async def test_a_question_is_answered_whatever_its_screenshot(start, slack, ask, question):
    await start(openai_api_key=None)
    reply = await ask(question, files=[slack.add_file("layar.gif", b"GIF89a")])
    assert "47401" in reply.content


async def test_a_small_file_that_unfolds_to_gigabytes_ends_only_its_job(bot, slack, ask):
    reply = await ask("", files=[slack.add_file("a.xlsx", workbook_with_a_cell_at("XFD6000"))])
    assert "too large" in reply.content
