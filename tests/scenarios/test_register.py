"""Asking the register, and the papers that are made from it."""

import io

import docx
import openpyxl
import pytest

from tests.fakes.openai import calls

SHEET = """Klien,KBLI 2025,Status,Lokasi
PT Kafe,56303,PMA,Ubud
PT Kafe Jakarta,56303,PMA,Jakarta
PT Kafe Entah,56303,PMA,
PT Kafe Lokal,56303,PMDN,Ubud
PT Piranti,62199,PMA,Canggu
PT Dagang,46511,PMDN,Jakarta
PT Dagang,47401,PMDN,Jakarta
"""


@pytest.fixture
def imported(bot, slack, ask, confirm):
    async def save(sheet):
        await confirm(await ask("import", files=[slack.add_file("klien.csv", sheet.encode())]))

    return save


@pytest.fixture
def paper(slack, settled):
    async def last_sent():
        await settled()
        document = docx.Document(io.BytesIO(slack.uploads[-1].data))
        cells = [c.text for table in document.tables for row in table.rows for c in row.cells]
        return "\n".join([*cells, *(paragraph.text for paragraph in document.paragraphs)])

    return last_sent


def names(reply):
    lines = reply.content.splitlines()
    return [line[2:].split(" (")[0] for line in lines if line.startswith("• ")]


async def test_clients_are_found_by_finding_place_and_ownership(imported, ask, model):
    await imported(SHEET)
    closure = await ask("which Bali PMAs does the closure hit?")
    assert names(closure) == ["PT Kafe"]
    assert "not fully on record: PT Kafe Entah" in closure.content
    for question, expected in {
        "klien PMA mana di Bali yang kena moratorium?": ["PT Kafe"],
        "PMA clients in Badung": ["PT Piranti"],
        "which clients are blocked?": ["PT Dagang"],
        "local clients with 56303": ["PT Kafe Lokal"],
    }.items():
        assert names(await ask(question)) == expected
    assert not model.requests


async def test_a_long_answer_is_a_workbook_for_the_model_too(imported, ask, model, slack, settled):
    await imported(SHEET + "".join(f"PT Uji {n},56303,PMA,Bali\n" for n in range(110)))
    model.script(
        calls(("find_clients", {"finding": "regional", "place": "Bali"})),
        calls(("answer", {"summary": "It hits 111 clients."})),
    )
    assert "111 clients" in (await ask("tell me whom the governor's letter hurts")).content
    await settled()
    rows = list(openpyxl.load_workbook(io.BytesIO(slack.uploads[-1].data)).active.values)
    assert [row[-2] for row in rows].count("yes") == 111


async def test_the_clients_page_has_no_internal_note(imported, ask, press, paper):
    await imported(
        "Klien,KBLI 2025,Status,Lokasi,NIB,Catatan\n"
        "PT Kafe,56303,PMA,Ubud,1234567890123,pays late\nPT Kafe,56101,PMA,Ubud,1234567890123,"
    )
    card = await ask("client PT Kafe")
    assert "NIB 1234567890123" in card.content
    assert "Gianyar" in card.content
    reply = await press(card, "For the client")
    page = await paper()
    assert all(words in page for words in ("56303", "Closed in Bali", "Rp 2.5 billion", "LKPM"))
    assert "pays late" not in page
    await press(reply, "Dalam bahasa Indonesia")
    assert "Rp 2,5 miliar" in await paper()


async def test_the_page_says_what_a_conversion_means_for_the_deed(bot, ask, press, confirm, paper):
    await confirm(await ask("save 62019 (2020) for PT Lama"))
    preview = await ask("migrate PT Lama")
    await press(preview, "For the client")
    page = await paper()
    await confirm(preview)
    await ask("letter for PT Lama")
    assert await paper() == page
    assert "62199 (was 62019)" in page
    assert "needs no amendment" in page
    await confirm(await ask("save 53200 for PT Lama"))
    await ask("surat untuk PT Lama dalam bahasa Inggris")
    assert "needs amending. 53200" in await paper()


async def test_pasal_3_has_the_covering_text_and_says_what_blocks_it(bot, ask, paper):
    await ask("pasal 3 46511, 47401")
    draft = await paper()
    assert "Grosir komputer (KBLI 46511), yang mencakup menjual laptop kepada toko;" in draft
    assert "JANGAN DIAKTAKAN" in draft
    assert "lihat" not in draft
    await ask("pasal 3 46511")
    assert "JANGAN" not in await paper()
