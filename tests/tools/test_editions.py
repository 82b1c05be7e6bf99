"""Older editions, heirs and the deed, on the official catalogue. The descriptions are our own."""

import pytest

from bot.views.conversions import deed_words, heir_hint, what_decides, why_first
from bot.views.findings import audit_json, worded
from tools.base.language import Language
from tools.kbli.company import Company, GivenCode, Profile
from tools.kbli.history import load_history
from tools.reading.lists import read_list
from tools.reading.places import places_in
from tools.rules.audit import audit
from tools.rules.conversion import convert_entry
from tools.rules.deed import deed_advice


def check(knowledge, *codes, edition=2020, **profile):
    given = tuple(GivenCode(c, edition=edition) if isinstance(c, str) else c for c in codes)
    return audit(Company(given, Profile(**profile)), knowledge)


def serious(result):
    return [finding.kind for finding in result.findings if finding.severity != "note"]


def said(result, knowledge, kind):
    (finding,) = [finding for finding in result.findings if finding.kind == kind]
    return worded(finding, knowledge, Language.EN).message


def codes(entries):
    return [entry.code for entry in entries]


@pytest.mark.parametrize(
    ("text", "heirs"),
    [
        ("66126 KBLI 2017", ["66125"]),
        ("66126 KBLI 2015", ["66125"]),
        ("55194 (2017)", ["55203"]),
        ("KBLI 2017: 52291", ["52311"]),
        ("55112", ["55101", "55102", "55103", "55104", "55105"]),
    ],
)
def test_a_2017_code_is_converted_through_2020(official, text, heirs):
    result = audit_json(audit(read_list(text), official), official, Language.EN)
    (entry,) = result["entries"]
    assert (entry["edition"], sorted(entry["successors"])) == (2017, heirs)
    assert result["deed_amendment"] == "maybe"


def test_a_2017_code_meets_the_rules_of_its_2020_code_and_not_of_its_number(official):
    bali = {"foreign_owned": True, "locations": places_in("Bali")}
    gym, tennis = (check(official, code, edition=2017, **bali) for code in ("93117", "93116"))
    assert "regional" in serious(gym)
    assert "regional" not in serious(tennis)


@pytest.mark.parametrize("stated", [None, 2020])
@pytest.mark.parametrize(
    ("code", "title", "heir"),
    [
        ("66126", "PEDAGANG VALUTA ASING", "66125"),
        ("55194", "VILA", "55203"),
        ("50142", "Angkutan Laut Luar Negeri untuk Barang Umum", "50125"),
        ("46494", "grosir kosmetik", "46441"),
        ("55112", "HOTEL BINTANG EMPAT", "55102"),
    ],
)
def test_a_title_with_the_2017_meaning_is_read_as_2017(official, code, title, heir, stated):
    (line,) = check(official, GivenCode(code, title, stated)).lines
    assert (line.entry.edition, line.options[0].code) == (2017, heir)


@pytest.mark.parametrize("stated", [None, 2017, 2020, 2025])
def test_a_title_of_another_activity_never_lets_the_number_pass(official, stated):
    result = check(official, GivenCode("47711", "Bengkel sepeda motor", stated))
    assert "title_mismatch" in serious(result)


def test_a_neighbours_official_title_is_another_activity(official):
    title = official.require("47712").title
    assert "title_mismatch" in serious(check(official, GivenCode("47711", title, 2020)))


@pytest.mark.parametrize(
    "title",
    ["PERD. ECERAN PAKAIAN", "Perdagangan Ecer", "Perdaqanqan Eceran Paka1an", "butik",
     "clothes shop", "kegiatan utama", "Badung"],
)  # fmt: skip
def test_a_loose_title_of_the_right_activity_raises_nothing(official, title):
    assert not serious(check(official, GivenCode("47711", title, 2020)))


def test_no_official_title_is_doubted_however_it_is_cut_or_misread(official):
    for entry in official.catalogue.leaves(2020)[::7]:
        title = entry.title.upper()
        for written in (title, title[:24], title.replace("I", "l", 2).replace(" ", "", 1)):
            result = check(official, GivenCode(entry.code, written, 2020))
            assert result.lines[0].entry == entry, written
            assert "title_mismatch" not in serious(result), written


@pytest.mark.parametrize("business", [None, "property agent"])
def test_a_broker_gets_the_brokerage_heir(official, business):
    assert check(official, "68200", business=business).lines[0].proposed.code == "68210"


@pytest.mark.parametrize(("code", "heir"), [("61999", "61209"), ("79990", "55400")])
def test_other_middlemen_get_theirs(official, code, heir):
    assert heir in codes(check(official, code).lines[0].options)


@pytest.mark.parametrize("code", ["62019", "52291", "56102", "79111", "85500", "47711"])
def test_a_code_with_one_heir_needs_no_decision_and_no_deed(official, code):
    result = check(official, code)
    assert result.lines[0].sole_heir
    assert (serious(result), result.deed.answer) == ([], "no")


@pytest.mark.parametrize("business", [None, "software house making apps for clients"])
def test_no_warning_is_given_on_an_heir_that_the_business_would_not_take(official, business):
    result = check(official, "62019", "63122", business=business, foreign_owned=True)
    assert set(serious(result)) <= {"split", "unrelated"}


def test_a_plausible_heir_is_warned_of(official):
    result = check(official, "62019", "63122", business="online freight forwarding")
    assert "52311" in said(result, official, "single_purpose")


def test_a_rule_on_every_heir_holds_however_many_there_are(official):
    assert "wholesale_retail" in serious(check(official, "46412", "47919"))


@pytest.mark.parametrize(
    ("code", "business", "proposed", "lead"),
    [
        ("70209", None, "70209", "same_number"),
        ("55900", None, "55909", "closest_text"),
        ("71102", None, "71109", "closest_text"),
        ("47912", None, "47711", "commonest"),
        ("77311", None, "77100", "moved"),
        ("55110", None, None, None),
        ("47919", None, None, None),
        ("55110", "hotel", None, None),
        ("55110", "hotel bintang tiga", "55103", "business"),
        ("68111", "villa rental", "68112", "business"),
        ("96112", "hair salon and barber", "96210", "business"),
        ("74201", "drone photography", "74201", "business"),
    ],
)
def test_the_likeliest_heir_and_why(official, code, business, proposed, lead):
    (line,) = check(official, code, business=business).lines
    assert (line.proposed and line.proposed.code, line.lead) == (proposed, lead)
    assert line.sole_heir is None


def test_a_bare_number_whose_activity_moved_shows_both_meanings(official):
    result = check(official, "77311", edition=None)
    message = said(result, official, "reused_number")
    assert "reused_number" in serious(result)
    assert all(words in message for words in ("motorcycles", "77100", "rail"))


def test_the_business_tells_that_a_bare_number_is_the_old_one(official):
    (line,) = check(official, "77311", edition=None, business="scooter rental").lines
    assert (line.entry.edition, line.proposed.code) == (2020, "77100")


def test_every_move_joins_real_codes(official):
    catalogue = official.catalogue
    for move in load_history().moves:
        old = catalogue.get(move.old, 2020)
        assert move.new in codes(convert_entry(old, official).successors), move
        assert move.share in ("fringe", "part", "most", "all")


@pytest.mark.parametrize(
    ("code", "chosen", "answer"),
    [
        ("56101", ["56101"], "no"),
        ("96112", ["96220"], "no"),
        ("96112", [], "maybe"),
        ("68111", ["68112"], "maybe"),
        ("77311", ["77100"], "maybe"),
        ("56101", ["56101", "56400"], "yes"),
        ("62019", ["47111"], "yes"),
    ],
)
def test_the_deed_after_a_choice(official, code, chosen, answer):
    assert deed_advice(check(official, code).lines, {code: chosen}).answer == answer


def test_the_deed_in_an_audit(official):
    assert check(official, "62199", edition=2025).deed is None
    assert check(official, "62019", business="a restaurant").deed.answer == "yes"
    assert check(official, "46412", "47711").deed.answer == "maybe"
    assert check(official, "62019", "68111").deed.by_code == {"62019": "no", "68111": "maybe"}


@pytest.mark.parametrize("say", Language)
def test_every_common_and_2017_code_has_words(official, say):
    history = load_history()
    old = [(code, 2020) for code in history.holders]
    old += [(code, 2017) for code, later in history.from_2017 if code != later]
    for code, edition in old:
        result = check(official, code, edition=edition)
        (line,) = result.lines
        words = deed_words(result.deed, official, say)
        assert words.why and words.steps and "UU 40/2007" in words.basis
        assert why_first(line, say) and line.options[0].code in what_decides(line, official, say)
        assert all(0 < len(heir_hint(line, h, official, say)) <= 75 for h in line.successors)
        assert all(worded(finding, official, say).message for finding in result.findings)


def test_a_title_that_2020_kept_does_not_overrule_a_stated_2017(official):
    title = official.catalogue.get("52101", 2020).title.upper()
    (line,) = check(official, GivenCode("52101", title, 2017)).lines
    assert line.entry.edition == 2017
    assert codes(line.options)[0] == "52109"
