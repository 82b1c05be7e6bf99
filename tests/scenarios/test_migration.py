"""Clients move to KBLI 2025 by menus or in bulk, and only through a preview."""

import copy
import io
import zipfile

import openpyxl
import pytest

from bot.turn.retention import erase_old
from tests.sample_files import make_xlsx
from tools.clients import lookup

PORTFOLIO = {"PT Satu": "62019, 68111", "PT Dua": "68111", "PT Tiga": "47411, 56101"}


@pytest.fixture
def save(ask, confirm):
    async def run(command, **options):
        return await confirm(await ask(command, **options))

    return run


@pytest.fixture
def attached(slack):
    return lambda text, name="a.csv": [slack.add_file(name, text.encode())]


@pytest.fixture
async def portfolio(bot, save):
    for name, codes in PORTFOLIO.items():
        await save(f"save {codes} KBLI 2020 for {name}")


@pytest.fixture
def choose(slack):
    async def pick(message, *codes, **options):
        before = message.blocks
        await slack.choose(message, *codes, **options)
        await slack.until(lambda: message.blocks != before)

    return pick


async def held(db, name):
    return [code.key for code in (await lookup.by_name(db, name)).client.codes]


async def decisions_workbook(slack):
    def sent():
        return [each for each in slack.uploads if each.name.startswith("kbli-decisions")]

    await slack.until(sent)
    return sent()[-1].data


def sheets_of(data):
    book = openpyxl.load_workbook(io.BytesIO(data))
    return {page.title: [[cell or "" for cell in row] for row in page.values] for page in book}


async def test_heirs_are_chosen_from_menus_and_lead_to_one_preview(
    start, db, slack, ask, save, press, confirm, choose
):
    first = await start()
    await save("save 62019, 68111, 63122 for PT Contoh")
    guide = await ask("migrate PT Contoh")
    assert "62019 → *62199* Pembuatan aplikasi" in guide.content
    assert "menyewakan rumah tinggal" in guide.content
    assert "68112 Sewa rumah tahunan" in [o["text"]["text"] for o in guide.menus[0]["options"]]
    as_first_shown = copy.deepcopy(guide)
    await choose(guide, "68112", "68127")
    await first.inlet.close()
    await first.worker.drain(5)
    await start()
    await slack.choose(as_first_shown, "68111", user="U2")
    await slack.until(lambda: slack.ephemerals)
    await slack.choose(as_first_shown, "47901")
    await slack.until(lambda: "→ *47901*" in guide.content)
    assert "→ *68112*, *68127*" in guide.content
    assert len(await held(db, "PT Contoh")) == 3

    assert "deed may" in (await confirm(await press(guide, "Preview"))).content.lower()
    assert await held(db, "PT Contoh") == ["2025:62199", "2025:68112", "2025:68127", "2025:47901"]
    assert "nothing to migrate" in (await ask("migrate PT Contoh")).content


async def test_a_split_with_no_choice_stays(portfolio, db, ask, press, confirm):
    preview = await press(await ask("migrate PT Satu"), "Preview")
    assert "68111 stays as it is" in preview.content
    await confirm(preview)
    assert await held(db, "PT Satu") == ["2025:62199", "2020:68111"]
    assert "Choose the 2025" in (await press(await ask("migrate PT Satu"), "Preview")).content


async def test_a_draft_is_erased_with_old_messages(bot, ask, save, choose, sql):
    await save("save 68111 (2020) for PT Dua")
    await choose(await ask("migrate PT Dua"), "68112")
    sql("UPDATE drafts SET chosen_at = now() - interval '999 days'")
    await erase_old(bot.app)
    assert sql("SELECT FROM drafts") == []


@pytest.mark.parametrize(
    ("typed", "codes"),
    [
        ("47901", "2025:47901 2025:56101"),
        ("56400", "2025:56400 2025:56101"),
        ("63122 -&gt; 46100, 47901 and 56101 → 56400", "2025:46100 2025:47901 2025:56400"),
    ],
)
async def test_typed_heirs_go_to_their_own_old_code(bot, db, save, typed, codes):
    await save("save 63122, 56101 for PT Contoh")
    await save(f"migrate PT Contoh with {typed}")
    assert await held(db, "PT Contoh") == codes.split()


@pytest.mark.parametrize("typed", ["47112", "68111 to 62199"])
async def test_an_heir_of_nothing_is_refused(portfolio, ask, typed):
    reply = await ask(f"migrate PT Satu with {typed}")
    assert "is not an heir of" in reply.content
    assert reply.buttons == []


async def test_the_workbook_of_decisions_is_filled_in_and_dropped_back(
    portfolio, db, slack, ask, confirm, save, sql
):
    preview = await ask("migrate all")
    assert "Still to decide: 2" in preview.content
    await confirm(preview)
    assert await held(db, "PT Tiga") == ["2025:47401", "2025:56101"]
    data = await decisions_workbook(slack)
    sheets = sheets_of(data)
    assert [row[:5] for row in sheets["Decisions"][1:]] == [
        [name, "68111", "Usaha properti milik sendiri", "", "68111 Pengembang perumahan"]
        for name in ("PT Dua", "PT Satu")
    ]
    rules = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml").decode()
    assert 'sqref="D2 D3"' in rules
    assert "<formula1>Heirs!$B$2:$B$4</formula1>" in rules

    untouched = await ask("", files=[slack.add_file("kbli-decisions.xlsx", data)])
    assert "nothing to confirm" in untouched.content
    sheets["Decisions"][1][3] = sheets["Heirs"][2][1]
    sheets["Decisions"][2][3] = "68111, 68127"
    await save("", files=[slack.add_file("filled.xlsx", make_xlsx(sheets["Decisions"]))])
    assert await held(db, "PT Dua") == ["2025:68112"]
    assert await held(db, "PT Satu") == ["2025:62199", "2025:68111", "2025:68127"]
    assert sql("SELECT count(*) FROM client_history") == [(3 + 2 + 2,)]


@pytest.mark.parametrize(
    "sheet",
    [
        "client,KBLI 2020,KBLI 2025\nPT Dua,68111,68112\nPT Dua,68111,68127",
        "Migrasi\n\nNo;Kode baru;Nama Perusahaan;Kode lama\n1;68112;pt. dua;68111\n2;68127;;",
        "Client,Old code,Title,New code 1,New code 2\nPT Dua,68111.0,Properti,68112,68127",
        "PT Dua\t68111\t68112 dan 68127",
    ],
    ids=range(4),
)
async def test_a_sheet_of_ones_own_changes_only_its_clients(portfolio, db, save, attached, sheet):
    await save("", files=attached(sheet))
    assert await held(db, "PT Dua") == ["2025:68112", "2025:68127"]
    assert await held(db, "PT Tiga") == ["2020:47411", "2020:56101"]


async def test_a_bad_row_is_left_out_and_named(portfolio, db, save, attached):
    sheet = """Klien,KBLI 2020,KBLI 2025
PT Dua,68111,68112
PT Satu,62019,47112
PT Empat,68111,68112
PT Tiga,68111,68112
PT Satu,68111,tanya klien
"""
    content = (await save("migrate all", files=attached(sheet))).content
    assert "Row 3 (PT Satu) is left out: 47112 is not an heir of 62019" in content
    assert all(f"Row {number} (PT" in content for number in (4, 5, 6))
    assert await held(db, "PT Satu") == ["2020:62019", "2020:68111"]
    assert await held(db, "PT Dua") == ["2025:68112"]
    assert await held(db, "PT Tiga") == ["2025:47401", "2025:56101"]


async def test_a_batch_and_its_undo_pass_over_clients_that_moved_on(
    portfolio, db, ask, save, confirm, press, attached
):
    batch = await ask("migrate all", files=attached("Klien,Lama,Baru\nPT Dua,68111,68112"))
    await save("save 46511 for PT Satu")
    await confirm(batch)
    assert "Saved: *2 clients*" in batch.content
    assert "having changed since the preview: PT Satu." in batch.content
    assert await held(db, "PT Satu") == ["2020:62019", "2020:68111", "2025:46511"]

    await save("save 53200 for PT Dua")
    undo = await press(batch, "Undo")
    assert "Left out, PT Dua" in undo.content
    await confirm(undo)
    assert await held(db, "PT Dua") == ["2025:68112", "2025:53200"]
    assert await held(db, "PT Tiga") == ["2020:47411", "2020:56101"]


async def test_a_stale_undo_is_not_made_again_for_newer_work(bot, ask, save, confirm, press):
    await save("save 62199 for PT Contoh")
    undo = await press(await save("save 46511 for PT Contoh"), "Undo")
    await save("save 53200 for PT Contoh")
    assert "has changed since" in (await press(await confirm(undo), "Preview again")).content


async def test_a_large_batch_is_confirmed_reported_and_undone_in_the_job_process(
    bot, ask, save, confirm, press, attached, sql
):
    rows = "\n".join(f"PT Uji {number:x},62019" for number in range(1_200))
    saved = await save("import", files=attached(f"Klien,KBLI 2020\n{rows}"))
    assert sql("SELECT pg_column_size(plan) > 8000 FROM proposals") == [(True,)]
    assert "1,200 companies, 1,200 codes" in (await ask("migration report")).content
    await confirm(await press(saved, "Undo"))
    assert sql("SELECT count(*) FROM clients WHERE archived") == [(1_200,)]


async def test_an_import_replaces_an_old_code_with_the_new_one_beside_it(
    portfolio, db, ask, save, attached
):
    sheet = """Klien,KBLI 2020,KBLI 2025
PT Dua,68111,68112
PT Baru,62019,62199
PT Baru,52291,52311
PT Baru,47411,47112
PT Baru,68111,
PT Baru,,53200
"""
    assert "47112 is left out" in (await save("import", files=attached(sheet))).content
    assert await held(db, "PT Dua") == ["2025:68112"]
    expected = ["2025:62199", "2025:52311", "2020:47411", "2020:68111", "2025:53200"]
    assert await held(db, "PT Baru") == expected
    assert "change nothing" in (await ask("import", files=attached(sheet))).content


async def test_an_nib_number_tells_clients_apart(bot, db, ask, save, attached, sql):
    one, two = "1234567890123", "0234567890124"
    header = "Nama Perusahaan,NIB,KBLI 2025,Email,Lokasi\n"
    await save("import", files=attached(f"{header}PT Maju,{one},62199,budi@contoh.id,Badung"))
    rows = f"PT Madju,{one},46511,,\nPT Maju,{two},53200,,"
    assert "so they are one client" in (await save("import", files=attached(header + rows))).content
    assert await held(db, "PT Maju") == ["2025:62199", "2025:46511"]
    assert await held(db, f"PT Maju (NIB {two})") == ["2025:53200"]
    assert "53200" in (await ask(f"client PT Maju (NIB {two})")).content
    client = (await lookup.by_name(db, "PT Maju")).client
    assert (client.nib, client.province) == (one, "Bali")
    assert [place.regency for place in client.locations] == ["Kabupaten Badung"]
    assert "budi" not in str(sql("SELECT record FROM clients UNION ALL SELECT plan FROM proposals"))


async def test_a_licensed_activity_stays_licensed_through_a_deed_and_a_conversion(
    bot, db, save, attached
):
    export = "Nama Perusahaan,Id Proyek,KBLI 2020\nPT Maju,R-1,62019\nPT Maju,R-2,56101"
    await save("import", files=attached(export))
    deed = "AKTA PENDIRIAN PT Maju\nPasal 3\nMaksud dan tujuan\n56101 Restoran\n47411 Toko komputer"
    await save("import for PT Maju", files=attached(deed, "akta.txt"))
    await save("migrate PT Maju")
    codes = (await lookup.by_name(db, "PT Maju")).client.codes
    assert [(each.code, each.state, each.licensed_as) for each in codes] == [
        ("62199", "proposed", "62019"),
        ("56101", "on_nib", ""),
        ("47401", "proposed", ""),
    ]


async def test_a_list_that_needs_two_companies_can_be_saved_as_two(bot, db, ask, press, confirm):
    preview = await ask("save 46511, 47401, 62199 PMA in Badung for PT Contoh")
    await confirm(await press(preview, "Save as two clients"))
    assert await held(db, "PT Contoh") == ["2025:46511", "2025:62199"]
    assert await held(db, "PT Contoh (2)") == ["2025:47401"]
    assert (await lookup.by_name(db, "PT Contoh (2)")).client.foreign_owned


async def test_the_terminal_migrates_and_then_has_nothing_to_do(portfolio, db, run, tmp_path):
    (decisions := tmp_path / "decisions.csv").write_text(
        "client,KBLI 2020,KBLI 2025\nPT Satu,68111,68112\nPT Dua,68111,68127\n"
    )
    migrate = ("clients", "migrate", "--decisions", str(decisions), "--out", str(tmp_path))
    assert "Saved: 3 clients" in await run(*migrate, stdin="y\n")
    assert await held(db, "PT Satu") == ["2025:62199", "2025:68112"]
    assert "nothing to migrate" in await run(*migrate, "--yes")
