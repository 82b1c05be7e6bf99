"""Filtering the catalogue, and the alternatives to a code."""

import pytest

from tools.base.remarks import Problem
from tools.kbli.company import Place, Profile
from tools.kbli.glossary import load_glossary
from tools.kbli.sectors import division_name, sector_names
from tools.menu.alternatives import alternatives
from tools.menu.browse_codes import browse
from tools.reading.browsing import read_browsing

BALI = Profile(foreign_owned=True, locations=(Place("Bali"),))


def codes(text, knowledge):
    return [each.line.code for each in browse(read_browsing(text), Profile(), knowledge).kept]


@pytest.mark.parametrize(
    ("text", "subject", "standing", "risk"),
    [
        ("Which accommodation codes are open to a PMA in Bali?", "accommodation", "open", None),
        ("kode akomodasi apa saja yang terbuka untuk asing di Bali?", "akomodasi", "open", None),
        ("low-risk food codes", "food", None, "low"),
        ("kode makanan berisiko menengah tinggi untuk usaha kecil", "makanan", None, "medium-high"),
        ("which construction codes can't a foreigner hold?", "construction", "closed", None),
        ("list retail codes not open to foreigners", "retail", "closed", None),
        ("kode apa saja yang khusus UMKM?", "", "reserved", None),
        ("which education codes need only an NIB?", "education", None, "low"),
        ("codes 55 open", "55", "open", None),
        ("codes A", "A", None, None),
    ],
)
def test_a_filter_is_read(text, subject, standing, risk):
    wanted = read_browsing(text)
    assert (wanted.subject, wanted.standing, wanted.risk) == (subject, standing, risk)


@pytest.mark.parametrize(
    "text",
    [
        "codes for a beach club with a restaurant",
        "kode kbli restoran",
        "which codes can a PMA use for a gym in Bali?",
        "can a PMA hold wholesale and retail codes?",
        "kode grosir dan eceran boleh digabung?",
        "which of our clients' codes are closed to a PMA?",
        "do low-risk codes need a licence?",
        "codes that are not low risk",
        "codes open to a PMA except hotels",
        "codes 56101, 56301 PMA",
    ],
)
def test_what_says_more_is_no_filter(text):
    assert read_browsing(text) is None


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("codes 56", "56101 56301 56303 56400"),
        ("codes food", "10761 46314 56101 56301 56303 56400"),
        ("codes food wholesale", "46314"),
        ("codes accommodation and construction", "41011 41012 55203"),
        ("codes 563 open to a PMA in Bali", "56301"),
        ("codes 563 open to a PMA in Jakarta", "56301 56303"),
        ("codes 55 closed", "55203"),
        ("low-risk manufacturing codes for a micro business", "10761"),
        ("low-risk food manufacturing codes for a PMA", ""),
    ],
)
def test_the_whole_sector_is_filtered(knowledge, text, found):
    assert codes(text, knowledge) == found.split()


@pytest.mark.parametrize("text", ["codes 04", "codes zzqx"])
def test_an_unknown_subject_is_not_an_empty_list(knowledge, text):
    with pytest.raises(Problem):
        codes(text, knowledge)


def test_every_sector_has_codes_and_every_division_a_name():
    every = load_glossary()
    prefixes = {prefix for each in sector_names().values() for prefix in each}
    assert prefixes <= {code[:digits] for code in every for digits in (2, 3, 4, 5)}
    assert all(division_name(code[:2]) for code in every)


def test_alternatives_are_near_and_open(official):
    def near(code):
        found = alternatives(official.require(code), BALI, official)
        assert not any(each.barred or each.licence.refused for each in found.checked.verdicts)
        return [entry.code for entry in found.entries()]

    assert "55204" in near("55203")
    assert any(code.startswith("551") for code in near("55203"))
    assert "56101" in near("56303")
    assert "96300" not in near("96230")
    assert "74999" not in near("70209")
