"""Reading, storing and choosing among what OSS lists for a code."""

import asyncio
import io
from datetime import date

import pytest

from db.permits import file_in_use, issuing_days
from tests.sample_permits import BAR, FILE, MINISTER, entry, file, row, scope, supporting
from tools.base.language import UserError
from tools.kbli.catalogue import Entry
from tools.menu.permits import asks_for_permits
from tools.reference.facts import Facts
from tools.reference.permit_file import read_entries
from tools.reference.permit_loading import ensure_permits, load_permits
from tools.reference.permit_scopes import fitting_scope
from tools.reference.permits import OSS_PAGES, Scope, listing

FACTS = Facts()


def read(*entries):
    return list(read_entries(io.BytesIO(file(*entries))))


def read_row(**fields):
    return read(entry("56301", scope("Seluruh", row(**fields))))[0].scopes[0].rows[0]


async def load(db, data, **options):
    return await load_permits(db, io.BytesIO(data), FACTS, "a test", **options)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (["Denah", "$4b", "Foto", "$5c", "$4b"], ["Denah", "", "Foto", ""]),
        (["Biaya $50 per meja"], ["Biaya $50 per meja"]),
        (["Oleh:\n<ul><li>camat; atau</li><li>lurah</li></ul>"], ["Oleh: • camat; atau • lurah"]),
        (["Luas <5 ha atau >9 ha &amp; datar"], ["Luas <5 ha atau >9 ha & datar"]),
        (["Luas < 5 ha", "Luas > 5 ha"], ["Luas < 5 ha", "Luas > 5 ha"]),
        (["Debit 1,5 liter", "Debit 15 liter"], ["Debit 1,5 liter", "Debit 15 liter"]),
        (["Denah  bar\r\n", "denah bar.", None, " ", "a\0b"], ["Denah bar", "ab"]),
        (["A. Kecil:", "Peta", "Foto B.Besar:", "Peta", "Peta"], None),
        (["A. Kecil:", "Peta", "A. Kecil:", "Peta"], ["A. Kecil:", "Peta"]),
        (["Ahli", "Ahli", "Juru", "Ijazah orang pada nomor 3"], None),
    ],
)
def test_items_lose_markup_and_idle_repeats_but_nothing_that_is_meant(given, kept):
    kept = kept or (given[:-1] if given[-1] == given[-2] else given)
    assert list(read_row(requirements=given).requirements) == kept


def test_the_line_for_a_pma_wins_and_a_local_company_never_sees_it():
    issuers = [("PMA", MINISTER), ("Seluruh", "Gubernur"), ("Satu kota", "Bupati/Walikota")]
    found = read_row(issuers=issuers)
    assert [(a.name, a.when) for a in found.issuers(True)] == [(MINISTER, "")]
    local = [("Gubernur", ""), ("Bupati/Walikota", "Satu kota")]
    assert [(a.name, a.when) for a in found.issuers(False)] == local
    assert len(found.issuers(None)) == 3


def test_nulls_and_unknown_labels_pass():
    odd = row("raksasa", "sangatTinggi", licenses=None, authority=None, issuanceTime=7)
    lost = supporting("Surat", "$1a")
    lost["requirements"] += [{"text": "$2b", "html": "<b>Foto</b>"}]
    lost["requirements"][0]["html"] = None
    scopes = [scope(None, odd, row(), row(risk="tinggi"), ministry=None, regulations=[{"a": 1}])]
    found, absent = read(
        entry("56301", *scopes, also=[lost, lost], source={"url": "https://example.org/a"}),
        {"code": "01111", "title": "JAGUNG", "subsectors": [], "found": False},
    )
    first = found.scopes[0].rows[0]
    assert (first.scale, first.risk, first.level, first.time) == (
        "raksasa",
        "sangatTinggi",
        None,
        "7",
    )
    assert [each.level for each in found.scopes[0].at("large")] == ["MT", "T"]
    assert (found.scopes[0].ministry, found.url) == ("Wisata", OSS_PAGES)
    assert [each.requirements for each in found.supporting] == [("", "Foto")]
    assert (absent.code, absent.scopes) == ("01111", ())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (FILE[:-200], "cut short"),
        (b"<html>Not found</html>", "not JSON"),
        (b"", "not JSON"),
        (b'{"meta": {"fetchedTo": "2026-10-01"}, "entries": {}}', "none of its entries"),
        (FILE.replace(b"KBLI 2025", b"KBLI 2020"), "not KBLI 2025"),
        (file(BAR, BAR), "repeats 56301"),
        (file(BAR, entry("5630")), "entry 2, code"),
        (file(BAR, entry("56101", {"scope": "Seluruh"})), "entry 2, scopes.0.rows"),
        (file(BAR, on="2026-01-01"), "in use is newer"),
        (file(BAR, on="2999-01-01"), "in the future"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_file_changes_nothing(db, data, cause):
    await load(db, FILE)
    with pytest.raises(UserError, match=cause):
        await load(db, data)
    found, _ = await listing("56101", db, FACTS)
    assert (found.as_of, found.scopes[1].name) == (date(2026, 9, 30), "Warung tenda")


async def test_a_newer_file_replaces_the_whole_and_its_odd_levels_are_named(db):
    await load(db, FILE.decode().encode("utf-8-sig"))
    loaded = await load(db, file(entry("56301", scope("Seluruh", row(risk="tinggi")))))
    assert loaded.differing == ["56301"]
    found, is_loaded = await listing("56101", db, FACTS)
    assert is_loaded and found.as_of is None
    assert found.scopes[0].at("large")[0].licences == ("Sertifikat Standar",)


async def test_a_time_is_kept_in_memory_only_when_the_scopes_agree(db):
    scopes = [scope(name, row(issuanceTime=time)) for name, time in [("A", "3 Hari"), ("B", None)]]
    await load(db, file(BAR, entry("56101", *scopes)))
    times = Facts((), await issuing_days(db)).issuing_times
    assert times.days("56301", "large", ["MT"]) == 14
    assert times.days("56101", "large", ["MT"]) is None
    assert times.days("56301", "large", ["T"]) is None


async def test_the_download_is_optional_and_happens_once(db, tmp_path):
    await ensure_permits(db, str(tmp_path))
    assert await file_in_use(db) is None
    many = [entry(f"011{number:02}", scope("Seluruh", row())) for number in range(20)]
    (tmp_path / "oss_licensing.json").write_bytes(file(*many, entry("bad")))
    await asyncio.gather(*(ensure_permits(db, str(tmp_path)) for _ in range(2)))
    assert (await file_in_use(db)).codes == 20
    await load(db, FILE)
    await ensure_permits(db, str(tmp_path))
    assert (await file_in_use(db)).codes == 3


@pytest.mark.parametrize(
    ("title", "names", "description", "fits", "described"),
    [
        ("Spa harian", ["Spa medis", "Seluruh, kecuali spa medis"], "", 1, False),
        ("Spa harian", ["Spa medis", "Seluruh, kecuali spa medis"], "spa pijat", 1, False),
        ("Spa harian", ["Seluruh, kecuali spa medis", "Spa medis"], "spa medis", 1, True),
        ("Konsultan bisnis", ["Konsultan pelabuhan", "Konsultan bisnis umum"], "", 1, False),
        (
            "Konsultan bisnis",
            ["Konsultan bisnis umum", "Konsultan pelabuhan"],
            "pelabuhan",
            1,
            True,
        ),
    ],
)
def test_the_scope_fits_the_business(knowledge, title, names, description, fits, described):
    code, scopes = Entry(2025, "96230", title, "", None), [Scope(name=name) for name in names]
    fit = fitting_scope(scopes, code, description, "large", knowledge.search)
    assert (fit.at, fit.described) == (fits, described)


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("what permits does a bar need?", True),
        ("does a gym need a licence?", True),
        ("what do I need to open a bakery?", True),
        ("and the requirements?", True),
        ("izin apa saja untuk buka kafe?", True),
        ("syarat buka spa", True),
        ("what does a PMA need to run a bar?", True),
        ("a dive shop in Amed, requirements pls", True),
        ("apa yang dibutuhkan untuk buka salon?", True),
        ("what are the capital requirements for a restaurant?", False),
        ("what work permit does the chef need?", False),
        ("what code for a permit consultancy?", False),
        ("kode apa untuk jasa pengurusan izin", False),
        ("we help clients get permits", False),
    ],
)
def test_a_question_on_permits_is_told_from_one_that_only_names_them(text, asks):
    assert asks_for_permits(text) is asks
