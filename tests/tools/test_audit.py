from dataclasses import replace
from datetime import date

import pytest

from bot.views.findings import coverage, worded
from tools.base.language import Language, UserError
from tools.kbli.catalogue import Catalogue
from tools.kbli.company import Company, GivenCode, Profile
from tools.kbli.glossary import load_glossary
from tools.reading.places import places_in
from tools.reference.facts import Facts, FactTable
from tools.reference.knowledge import Knowledge
from tools.rules.audit import audit
from tools.rules.combination import split_into_entities
from tools.search.engine import Search


def check(knowledge, *codes, edition=None, **profile):
    given = tuple(GivenCode(c, edition=edition) if isinstance(c, str) else c for c in codes)
    locations = places_in(profile.pop("province", ""))
    return audit(Company(given, Profile(locations=locations, **profile)), knowledge)


def words(finding, knowledge, say=Language.EN):
    return worded(finding, knowledge, say)


def found(result, kind):
    return [
        (finding.severity, finding.codes) for finding in result.findings if finding.kind == kind
    ]


def editions(result):
    return [line.entry and line.entry.edition for line in result.lines]


def test_unusable_and_repeated_codes_are_named(knowledge):
    result = check(knowledge, "99999", "4651", "62199", "62199")
    assert found(result, "unknown_code") == [("blocks", ("99999",))]
    assert found(result, "not_five_digits") == [("blocks", ("4651",))]
    assert found(result, "duplicate") == [("note", ("62199",))]


def test_a_reused_number_with_no_evidence_is_read_as_2025_with_both_meanings(knowledge):
    result = check(knowledge, "52291")
    assert editions(result) == [2025]
    (finding,) = [f for f in result.findings if f.kind == "reused_number"]
    assert "Jasa ekspedisi muatan" in words(finding, knowledge).message
    assert "Kiriman aneka moda" in words(finding, knowledge).message


def test_a_stated_2025_number_raises_no_doubt(knowledge):
    assert not found(check(knowledge, "52291", edition=2025), "reused_number")


def test_a_narrowed_number_shows_its_wider_old_meaning(knowledge):
    assert found(check(knowledge, "68111"), "narrowed") == [("note", ("68111",))]
    assert not found(check(knowledge, "56101"), "narrowed")


@pytest.mark.parametrize(
    ("codes", "expected"),
    [
        (["52291", "62019"], [2020, 2020]),
        (["52291", "62199"], [2025, 2025]),
        ([GivenCode("52291", "JASA EKSPEDISI MUATAN"), "46511"], [2020, 2020]),
        ([GivenCode("52291", "freight forwarding")], [2020]),
        (["52291", "62019", "47401"], [2025, 2020, 2025]),
    ],
)
def test_the_edition_is_inferred_and_said(knowledge, codes, expected):
    result = check(knowledge, *codes)
    assert editions(result) == expected
    assert found(result, "edition_inferred")


def test_a_title_that_contradicts_the_stated_edition_is_flagged(knowledge):
    result = check(knowledge, GivenCode("52291", "Jasa ekspedisi muatan", 2025))
    assert found(result, "title_mismatch") == [("review", ("52291",))]


def test_a_retired_number_blocks_a_list_said_to_be_2025(knowledge):
    assert found(check(knowledge, "62019", edition=2025), "retired") == [("blocks", ("62019",))]


def test_heirs_are_ranked_by_the_business(knowledge):
    (line,) = check(knowledge, "68111", edition=2020, business="menyewakan ruang kantor").lines
    assert line.successors[0].code == "68127"
    assert len(line.successors) == 3


def test_a_restaurant_does_not_inherit_the_brokerage_but_a_platform_does(knowledge):
    restaurant, platform = check(knowledge, "56101", "63122", edition=2020).lines
    assert [[e.code for e in part] for part in (restaurant.options, restaurant.brokerage)] == [
        ["56101"],
        ["56400"],
    ]
    assert len(platform.options) == 3


def test_a_number_linked_to_itself_with_a_new_meaning_is_not_converted_silently(knowledge):
    result = check(knowledge, "58120", edition=2020)
    assert found(result, "reused_number")
    assert result.lines[0].sole_heir is None


@pytest.mark.parametrize(
    ("codes", "edition", "severity"),
    [
        (["46511", "47401"], None, "blocks"),
        (["45101", "47711"], 2020, "blocks"),
        (["46511", "47901"], None, "review"),
        (["46100", "47401"], None, "review"),
        (["46511", "46491"], None, None),
        (["63122"], 2020, None),
    ],
)
def test_wholesale_with_retail(knowledge, codes, edition, severity):
    expected = [(severity, tuple(codes))] if severity else []
    assert found(check(knowledge, *codes, edition=edition), "wholesale_retail") == expected


def test_single_purpose_is_judged_on_what_the_list_becomes(knowledge):
    assert found(check(knowledge, "52291", "46511", edition=2020), "single_purpose") == [
        ("review", ("52291", "46511"))
    ]
    assert not found(check(knowledge, "52291", "46511", edition=2025), "single_purpose")
    assert not found(check(knowledge, "52311"), "single_purpose")


def test_entities_keep_conflicting_codes_apart(knowledge):
    entries = [knowledge.require(code) for code in ("46511", "47401", "62199", "52311")]
    split = split_into_entities(entries, knowledge.facts)
    assert [[e.code for e in part] for part in split] == [["46511", "62199"], ["47401"], ["52311"]]


def test_ownership_rules_bind_only_a_foreign_owned_company(knowledge):
    codes = ("53200", "55203", "11010")
    foreign, local = (check(knowledge, *codes, foreign_owned=each) for each in (True, False))
    assert found(foreign, "foreign_cap") == [("review", ("53200",))]
    assert found(foreign, "reserved_for_msme") == [("review", ("55203",))]
    assert found(foreign, "scale_unavailable") == [("review", ("55203",))]
    assert found(foreign, "closed") == found(local, "closed") == [("blocks", ("11010",))]
    assert not found(local, "foreign_cap") + found(local, "reserved_for_msme")
    assert local.investment_units is None


@pytest.mark.parametrize(
    ("profile", "expected"),
    [
        ({"province": "Bali"}, ["review"]),
        ({"province": "Canggu"}, ["review"]),
        ({"business": "a cafe in Ubud"}, ["review"]),
        ({"province": "Jakarta"}, []),
        ({}, ["note"]),
    ],
)
def test_the_bali_closure(knowledge, profile, expected):
    result = check(knowledge, "56303", foreign_owned=True, **profile)
    assert [severity for severity, _ in found(result, "regional")] == expected


@pytest.mark.parametrize(
    ("codes", "units"),
    [
        ("46491 46499", 1),
        ("46491 46499 46511", 2),
        ("56101 56301", 1),
        ("56101 56400", 2),
        ("41011 41012", 1),
        ("10761 62199 99999", 2),
    ],
)
def test_investment_units(knowledge, codes, units):
    result = check(knowledge, *codes.split(), foreign_owned=True)
    assert result.investment_units == units
    assert any(
        f"Rp {units * 10} billion" in words(finding, knowledge).message
        for finding in result.findings
    )


def test_risk_is_by_scope_and_scale_and_unknown_is_said(knowledge):
    maize, letting = check(knowledge, "01111", "68112", scale="micro").findings[-2:]
    assert "Perbenihan jagung: micro – medium-low" in words(maize, knowledge).message
    assert "Budi daya jagung: micro – low" in words(maize, knowledge).message
    assert "2026-09-30" in words(maize, knowledge).basis
    assert letting.kind == "risk_unknown"


def test_the_list_is_diffed_against_the_business(official):
    result = check(official, "56101", "07101", business="We run a restaurant and a laundry")
    assert found(result, "unrelated") == [("review", ("07101",))]
    assert [codes[0] for _, codes in found(result, "missing_activity")] == ["96100"]


@pytest.mark.parametrize(
    ("code", "profile", "not_covered"),
    [
        ("47401", {"foreign_owned": True, "business": "laptop shop"}, "live OSS"),
        ("47401", {}, "foreign-ownership rules"),
        ("47401", {"foreign_owned": False, "business": "good morning"}, "fit with the business"),
        ("68112", {}, "risk levels"),
        ("99999", {"foreign_owned": True}, "any rule on unusable"),
    ],
)
def test_coverage_claims_only_what_was_checked(knowledge, code, profile, not_covered):
    checked, rest = coverage(check(knowledge, code, **profile), Language.EN).split("Not covered: ")
    assert rest.startswith(not_covered)
    assert not_covered not in checked


@pytest.mark.parametrize(
    ("province", "severity"), [("Jakarta and Canggu", "review"), ("Pandawa", "note")]
)
def test_bali_is_not_lost_among_other_places(knowledge, province, severity):
    result = check(knowledge, "56303", foreign_owned=True, province=province)
    assert found(result, "regional") == [(severity, ("56303",))]


def test_without_the_official_files_a_2020_number_is_not_read_as_2025():
    catalogue = Catalogue([], [], load_glossary())
    result = check(Knowledge(catalogue, Facts(), Search(catalogue)), "52291", edition=2020)
    assert editions(result) == [None]
    assert [finding.kind for finding in result.findings] == ["not_checked"]


def test_a_newer_table_replaces_the_shipped_one(knowledge):
    row = {
        "code": "68112",
        "scope": "Seluruh",
        "mikro": "T",
        "kecil": "",
        "menengah": "",
        "besar": "",
    }
    facts = Facts([FactTable("risk_levels", "test", date(2026, 12, 1), [row])])
    (finding,) = check(replace(knowledge, facts=facts), "68112", scale="micro").findings
    assert "high risk" in words(finding, knowledge).message
    assert "2026-12-01" in words(finding, knowledge).basis
    with pytest.raises(UserError, match="row 1 of risk_levels, mikro 'X'"):
        Facts([FactTable("risk_levels", "test", date(2026, 12, 1), [row | {"mikro": "X"}])])


@pytest.mark.parametrize("say", Language)
def test_every_old_code_converts_with_a_basis_for_each_finding(official, say):
    results = [
        check(official, entry.code, edition=2020, foreign_owned=True)
        for entry in official.catalogue.leaves(2020)
    ]
    assert len(results) == 1789
    assert all(result.lines[0].options for result in results)
    lines = [result.lines[0] for result in results]
    # The table's pairs, but for 58120's with itself.
    assert sum(len(line.successors) - len(line.moves) for line in lines) == 2560 - 1
    assert all(words(f, official, say).basis for result in results for f in result.findings)
    assert sum(bool(found(result, "retired")) for result in results) == 735
    assert sum(len(line.successors) - len(line.moves) > 1 for line in lines) == 328
    assert sum(bool(found(result, "reused_number")) for result in results) == 146 + 9


def test_restrictions_are_keyed_by_meaning_not_by_the_conversion_table(official):
    assert found(check(official, "58120", edition=2025, foreign_owned=True), "foreign_cap")
    assert not found(check(official, "60103", edition=2025, foreign_owned=True), "foreign_cap")
    assert not found(check(official, "55101", foreign_owned=True), "reserved_for_msme")
    facts = official.facts
    assert all(official.catalogue.get(c) for c in (*facts.risks, *facts.restrictions) if c)


def test_a_2020_code_keeps_the_rule_that_was_written_for_it(official):
    def pma(code):
        return check(official, code, edition=2020, foreign_owned=True)

    assert found(pma("58130"), "foreign_cap")
    assert not found(pma("58120"), "foreign_cap")
    assert found(pma("13912"), "reserved_for_msme")


@pytest.mark.parametrize(
    ("code", "business", "first"),
    [
        ("68200", "real estate agent", "68210"),
        ("56101", "food ordering platform", "56400"),
        ("56101", "restaurant with delivery via apps and online orders", "56101"),
        ("96200", "laundry with app booking", "96100"),
    ],
)
def test_a_brokerage_heir_leads_only_for_a_middleman(official, code, business, first):
    assert check(official, code, edition=2020, business=business).lines[0].options[0].code == first


@pytest.mark.parametrize(
    ("kind", "name", "damage"),
    [
        ("rules", "investment_per_unit", {"rupiah": ""}),
        ("rules", "paid_up_capital", {"rupiah": "2"}),
        ("restrictions", "foreign_cap", {"max_foreign_pct": "490"}),
        ("restrictions", "foreign_cap", {"code": ""}),
        ("restrictions", "partnership", {"code": "3211"}),
        ("restrictions", "regional", {"region": "Balii"}),
    ],
)
def test_a_table_that_would_silence_or_distort_a_rule_is_refused(kind, name, damage):
    rows = [row | damage if name in row.values() else row for row in Facts().tables[kind].rows]
    with pytest.raises(UserError, match="Data row"):
        Facts([FactTable(kind, "test", date(2026, 12, 1), rows)])
