import re
from dataclasses import replace
from datetime import date

import pytest

from bot.views.findings import audit_json, worded
from bot.views.verdict_words import verdict_for_model
from tools.base.language import Language
from tools.kbli.company import Company, GivenCode, Place, Profile
from tools.reference.facts import Facts, FactTable, shipped
from tools.rules.audit import audit, offered
from tools.rules.restrictions import Restricted
from tools.rules.verdict import verdict

BILLION = 10**9
PMA = Profile(foreign_owned=True)
BALI = replace(PMA, locations=(Place("Bali"),))
JAKARTA = replace(PMA, locations=(Place("DKI Jakarta"),))
THREE_REGENCIES = replace(
    PMA,
    locations=(
        Place("Bali"),
        *(Place("Bali", r) for r in ("Kabupaten Badung", "Kabupaten Gianyar", "Kota Denpasar")),
    ),
)
MICRO = Profile(foreign_owned=False, scale="micro")


def check(knowledge, codes, profile, edition=2025, **given):
    listed = tuple(GivenCode(code, edition=edition, **given) for code in codes.split())
    return audit(Company(listed, profile), knowledge)


def said(result, knowledge, kind, say=Language.EN):
    words = [worded(f, knowledge, say) for f in result.findings if f.kind == kind]
    return " ".join(f"{each.message} {each.action}" for each in words)


def with_rows(knowledge, *changes):
    rows = shipped()["restrictions"].rows
    more = [{**rows[3], "condition_en": "", "code_2020": "", **change} for change in changes]
    table = FactTable("restrictions", "test", date(2027, 1, 1), [*rows, *more])
    return replace(knowledge, facts=Facts([table]))


@pytest.mark.parametrize(
    ("code", "profile", "status", "cap", "outcome"),
    [
        ("62199", BALI, "open", None, "clear"),
        ("56101", BALI, "open", None, "clear"),
        ("56303", BALI, "closed", None, "review"),
        ("56303", JAKARTA, "open", None, "clear"),
        ("56303", PMA, "conditions", None, "unknown"),
        ("55901", BALI, "conditions", None, "review"),
        ("55901", JAKARTA, "open", None, "clear"),
        ("77311", BALI, "conditions", None, "review"),
        ("55101", BALI, "conditions", None, "review"),
        ("55203", JAKARTA, "reserved", None, "review"),
        ("96230", PMA, "conditions", None, "review"),
        ("73300", PMA, "conditions", None, "review"),
        ("66125", PMA, "closed", 0, "review"),
        ("69101", PMA, "closed", 0, "review"),
        ("60101", PMA, "closed", 0, "review"),
        ("69102", PMA, "conditions", None, "review"),
        ("41012", PMA, "conditions", None, "review"),
        ("65111", PMA, "capped", 80, "review"),
        ("64910", PMA, "conditions", None, "review"),
        ("64953", PMA, "unknown", None, "unknown"),
        ("73100", PMA, "unknown", None, "unknown"),
        ("85202", PMA, "unknown", None, "unknown"),
        ("68210", PMA, "unknown", None, "unknown"),
        ("84222", PMA, "unknown", None, "review"),
        ("70100", PMA, "open", None, "unknown"),
        ("46511", PMA, "conditions", None, "clear"),
        ("07295", PMA, "conditions", None, "clear"),
        ("11010", PMA, "closed", None, "blocked"),
        ("53200", PMA, "capped", 49, "review"),
        ("53200", Profile(foreign_share=49), "capped", 49, "clear"),
        ("53200", Profile(foreign_share=49.5), "capped", 49, "review"),
        ("66125", Profile(foreign_share=1), "closed", 0, "review"),
    ],
)
def test_the_verdict_on_one_code(official, code, profile, status, cap, outcome):
    found = verdict(official.require(code), profile, official)
    assert (found.ownership.status, found.ownership.max_foreign_pct) == (status, cap)
    assert found.outcome == check(official, code, profile).outcome == outcome


@pytest.mark.parametrize(
    ("code", "profile", "status"),
    [
        ("55900", BALI, "closed"),
        ("68111", BALI, "closed"),
        ("77311", BALI, "closed"),
        ("47991", BALI, "closed"),
        ("55110", BALI, "conditions"),
        ("55110", JAKARTA, "conditions"),
        ("55193", JAKARTA, "reserved"),
        ("58130", PMA, "conditions"),
        ("62019", PMA, "open"),
    ],
)
def test_an_old_code_is_judged_by_its_own_rules_and_its_heirs(official, code, profile, status):
    assert verdict(official.require(code, 2020), profile, official).ownership.status == status


@pytest.mark.parametrize(
    ("codes", "profile", "companies", "units", "paid_up", "plan"),
    [
        ("62199", PMA, 1, 1, 2.5, 10),
        ("46441 47724", PMA, 2, 2, 5, 20),
        ("56101 56301", THREE_REGENCIES, 1, 3, 2.5, 30),
        ("62199 46491 46499 10761", THREE_REGENCIES, 1, 5, 2.5, 50),
        ("50121 50122", PMA, 1, 2, 2.5, 20),
        ("50121 62199", PMA, 2, 2, 5, 20),
        ("66161", PMA, 1, 1, 25, None),
        ("66161 52311", PMA, 2, 2, 27.5, None),
        ("65111 62199", PMA, 1, 2, None, None),
        ("46441 47724", MICRO, 2, None, None, None),
    ],
)
def test_companies_and_capital(official, codes, profile, companies, units, paid_up, plan):
    found = audit_json(check(official, codes, profile), official, Language.EN)
    assert (found["companies"], found["investment_units"]) == (companies, units)
    assert found["paid_up_capital"] == (paid_up and paid_up * BILLION)
    assert found["investment_minimum"] == (plan and plan * BILLION)


def test_no_finance_code_is_quoted_the_ordinary_capital(official):
    finance = [e.code for e in official.catalogue.leaves() if "64" <= e.code[:2] <= "66"]
    for code in finance:
        result = check(official, code, PMA)
        assert re.search("sector('s)? law", words := said(result, official, "investment"))
        assert not re.search(r"Rp (2\.5|10) billion", words)
        assert result.verdicts[0].ownership.status != "open"


def test_two_companies_pay_up_each_and_within_the_plan(official):
    words = said(check(official, "46441 47724", PMA), official, "investment")
    assert words.startswith("Rp 2.5 billion paid up in each of 2 companies (Rp 5 billion), within")


def test_a_reserved_part_leaves_the_rest_open(official):
    words = said(check(official, "70209", PMA), official, "reserved_for_msme")
    assert words.startswith("70209: open to a PMA, except transport consulting")
    assert "open" not in said(check(official, "70209", BALI), official, "reserved_for_msme")


@pytest.mark.parametrize(
    ("codes", "flagged"), [("10761 47401", True), ("10761 47901", False), ("10761 46314", False)]
)
def test_a_producer_that_retails_is_for_review(knowledge, codes, flagged):
    assert (check(knowledge, codes, MICRO).outcome == "review") is flagged


def test_advice_on_a_closed_field_fits_the_company(knowledge):
    new = check(knowledge, "11010", Profile())
    assert new.outcome == "blocked"
    assert "A new company cannot" in said(new, knowledge, "closed")
    for licensed in (
        check(knowledge, "11010", Profile(existing=True)),
        check(knowledge, "11010", Profile(), state="on_nib"),
        audit(Company((GivenCode("11010"),), nib="9120000000001"), knowledge),
    ):
        assert licensed.outcome == "review"
        assert "give it up" in said(licensed, knowledge, "closed")
    cafe = check(knowledge, "56303", replace(BALI, existing=True))
    assert "may be protected" in said(cafe, knowledge, "regional")


def test_a_large_local_company_may_be_outside_a_reservation(knowledge):
    large = check(knowledge, "55203", replace(MICRO, scale="large"))
    assert "a large company seems" in said(large, knowledge, "reserved_for_msme")
    assert check(knowledge, "55203", replace(MICRO, scale="medium")).outcome == "clear"


def test_the_scope_that_a_company_holds_decides_its_licence(official):
    medical = check(official, "96230", PMA, scope="Spa yang mengarah ke spa medis")
    assert (medical.outcome, medical.verdicts[0].licence.levels) == ("clear", ["T"])
    assert check(official, "56101", PMA, scope="rumah makan atau warung makan").outcome == "review"


def test_each_row_has_its_own_severity(knowledge):
    closed = {"code": "62199", "rule": "closed"}
    loaded = with_rows(
        knowledge,
        closed | {"extent": "part", "confidence": "high"},
        closed | {"extent": "whole", "confidence": "medium"},
    )
    found = [f.severity for f in check(loaded, "62199", Profile()).findings if f.kind == "closed"]
    assert found == ["review", "review"]


@pytest.mark.parametrize(("province", "status"), [("Riau", "closed"), ("Kepulauan Riau", "open")])
def test_a_regional_rule_binds_only_its_own_province(knowledge, province, status):
    row = {"code": "62199", "rule": "regional", "extent": "whole", "region": "Riau"}
    loaded, profile = with_rows(knowledge, row), replace(PMA, locations=(Place(province),))
    assert verdict(loaded.require("62199"), profile, loaded).ownership.status == status


def test_tables_in_the_first_release_s_columns_load_and_keep_the_sector_limits(official):
    new = ("basis_id", "caveat_en", "caveat_id")
    rows = [{k: v for k, v in r.items() if k not in new} for r in shipped()["restrictions"].rows]
    rules = [row for row in shipped()["rules"].rows if row["name"] != "producer_retail"]
    day = date(2026, 12, 1)
    facts = Facts([FactTable("restrictions", "x", day, rows), FactTable("rules", "x", day, rules)])
    result = check(replace(official, facts=facts), "66125 10761 47401", PMA)
    assert facts.tables["restrictions"].source == "x"
    assert {"foreign_cap", "producer_retail"} <= {finding.kind for finding in result.findings}


def test_findings_are_the_same_under_a_later_date(knowledge):
    rows = [{**row, "as_of": "2027-01-01"} for row in shipped()["restrictions"].rows]
    later = replace(
        knowledge, facts=Facts([FactTable("restrictions", "x", date(2027, 1, 1), rows)])
    )
    before, after = (set(check(each, "55203 56303", BALI).findings) for each in (knowledge, later))
    assert before == after != set(check(knowledge, "55203 56303", JAKARTA).findings)


def test_offered_codes_are_not_added_up(knowledge):
    result = offered([GivenCode("46511"), GivenCode("47401")], PMA, knowledge)
    assert result.outcome == "review"
    assert "above Rp 10 billion" in said(result, knowledge, "investment")


def test_the_model_is_told_of_a_pma_s_limits_unless_the_company_is_local(knowledge):
    def line(profile):
        return verdict_for_model(verdict(knowledge.require("56303"), profile, knowledge), knowledge)

    assert line(BALI) == (
        "PMA: closed to new licences in Bali (earlier ones may be protected); "
        "licence: self-declared Standar"
    )
    assert "Bali" in line(Profile())
    assert line(MICRO) == "licence: self-declared Standar"


def test_every_limit_is_on_a_real_code_and_worded_in_indonesian(official):
    codes = [entry.code for entry in official.catalogue.leaves()]
    assert all(official.catalogue.get(code) for code in official.facts.restrictions if code)
    for entry in map(official.require, codes):
        for finding in verdict(entry, BALI, official).findings:
            words = worded(finding, official, Language.ID)
            assert not re.search(r"\b(the|of|is|and|only)\b", str(words), re.I), words


def test_no_warning_names_a_code_that_is_no_successor(official):
    for old in official.facts.restrictions_2020:
        result = check(official, old, BALI, 2020)
        details = (f.detail for f in result.findings if isinstance(f.detail, Restricted))
        named = {heir for each in details for subject in each.subjects for heir in subject.heirs}
        assert named <= {entry.code for entry in result.lines[0].successors}, old
    assert "mukena" in said(check(official, "14111", PMA, 2020), official, "reserved_for_msme")


@pytest.mark.parametrize(("stated", "units"), [(BALI, 3), (JAKARTA, 1)])
def test_a_description_names_the_regencies_of_a_stated_province(official, stated, units):
    profile = replace(stated, business="restaurants in Badung, Gianyar and Denpasar")
    assert check(official, "56101", profile).investment_units == units


@pytest.mark.parametrize(
    ("code", "place", "units"),
    [
        ("47401", Place("Bali", "Kabupaten Badung"), 3),
        ("56101", Place("Bali"), 3),
        ("56101", Place("Bali", "Kabupaten Badung"), 1),
        ("46511", Place("Bali"), 1),
    ],
)
def test_locations_count_though_they_are_not_named(official, code, place, units):
    profile = replace(PMA, locations=(place,), location_count=3)
    assert check(official, code, profile).investment_units == units
