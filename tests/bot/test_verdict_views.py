import random
from dataclasses import replace

import pytest

from bot.views.audits import portfolio_view
from bot.views.blocks import escape, simplified
from bot.views.findings import merged, worded
from bot.views.page import Page
from bot.views.render import draw, messages
from tests.fakes.slack_blocks import block_error, lines
from tools.base.language import Language
from tools.kbli.company import Company, GivenCode, Place, Profile
from tools.menu.audit_codes import Audited
from tools.menu.compare_codes import compare
from tools.menu.get_code import detail
from tools.rules.audit import audit

PMA = Profile(foreign_owned=True)
BALI = replace(PMA, locations=(Place("Bali"),))
TWO_PROVINCES = replace(PMA, locations=(Place("Bali"), Place("DKI Jakarta")))
MICRO = Profile(foreign_owned=False, scale="micro")


def audited(knowledge, codes, profile):
    return Audited(audit(Company(tuple(map(GivenCode, codes.split())), profile), knowledge))


def sent(knowledge, *results, say=Language.EN):
    page = Page(knowledge, say)
    return messages(results, [draw(result, page) for result in results], [], page)


def shown(knowledge, result, say=Language.EN, unfolded=False):
    parts = sent(knowledge, result, say=say)
    return "\n".join(line for part in parts for line in lines(part.blocks, unfolded))


@pytest.mark.parametrize(
    ("codes", "profile", "headline"),
    [
        ("56101 56301", BALI, "✅ A PMA in Bali can run both."),
        ("56101 56301 56303", BALI, "⚠️ 56303 is not open to a PMA in Bali."),
        ("56303", replace(BALI, existing=True), "may be able to keep an earlier licence."),
        ("56303", TWO_PROVINCES, "⚠️ 56303 is not open to a PMA in Bali."),
        ("55901", TWO_PROVINCES, "⚠️ 55901 may be closed to a PMA in Bali."),
        ("56303", replace(PMA, outside=("Bali",)), "✅ A PMA outside Bali can run this."),
        ("43110", PMA, "⚠️ OSS may refuse 43110 for a PMA."),
        ("66301", replace(PMA, foreign_share=90), "a holder that qualifies for the higher cap."),
        ("66301", replace(PMA, foreign_share=100), "not open to a PMA with 100% foreign shares."),
        ("56303", PMA, "❔ A PMA can run this outside Bali."),
        ("55901", BALI, "⚠️ 55901 may be closed to a PMA in Bali."),
        ("96230", PMA, "⚠️ OSS may refuse 96230 for a PMA."),
        ("41012", PMA, "⚠️ A PMA can run 41012 only as a joint venture."),
        ("70209", PMA, "⚠️ A PMA can run this outside Bali, within limits."),
        ("73100 62199", PMA, "❔ Whether a PMA can run 73100 is not known."),
        ("70100", PMA, "but the licence for 70100 is not known."),
        ("46511 47401", PMA, "🛑 A PMA cannot file this as it is."),
        ("56301", MICRO, "⚠️ OSS may refuse 56301 for an Indonesian-owned micro business."),
        ("55203", Profile(), "can run this. Not open to a PMA: 55203."),
        ("11010", Profile(), "🛑 11010 is closed to new investment."),
    ],
)
def test_the_first_line_answers_the_question(official, codes, profile, headline):
    first = shown(official, audited(official, codes, profile)).splitlines()[0]
    assert first.endswith(f"{headline}*")


@pytest.mark.parametrize("say", Language)
def test_three_codes_fit_one_screen_and_no_warning_is_lost_or_repeated(official, say):
    chance, catalogue = random.Random(1), official.catalogue
    limited = [e.code for e in catalogue.leaves() if official.facts.limits_on(e.code)]
    pool = limited + [entry.code for entry in catalogue.leaves(2020)][::3]
    regencies = ("Kabupaten Badung", "Kabupaten Gianyar", "Kabupaten Tabanan", "Kota Denpasar")
    places = tuple(Place("Bali", regency) for regency in regencies)
    wordy = replace(PMA, foreign_share=90, existing=True, locations=places)
    for profile in [BALI, PMA, MICRO, Profile(), wordy] * 32:
        result = audited(official, " ".join(chance.sample(pool, 3)), profile)
        assert len(shown(official, result, say)) <= 1_100
        everything = shown(official, result, say, unfolded=True)
        for finding in merged(result.audit.findings):
            if finding.severity != "note":
                assert everything.count(escape(worded(finding, official, say).message)) == 1


def test_a_rule_on_several_codes_is_said_once(official):
    text = shown(official, audited(official, "56303 93116 46511 46491", BALI), unfolded=True)
    assert text.count("has stopped new PMA licences") == text.count("must appoint") == 1
    assert "56303, 93116: Bali has stopped" in text


def test_a_card_with_no_company_says_what_a_pma_would_meet(official):
    text = shown(official, detail("93116", None, official))
    assert "For a PMA*\n• Bali has stopped new PMA licences for running a gym." in text
    assert "Single purpose" in shown(official, detail("52311", None, official))
    assert "93116 is not open to a PMA in Bali" in shown(
        official, detail("93116", None, official, BALI)
    )


def test_an_english_reader_learns_what_a_code_covers_and_excludes(knowledge):
    card = detail("46511", None, knowledge)
    english, indonesian = (shown(knowledge, card, say) for say in Language)
    assert "laptop" in english.split("Covers, for example:")[1].splitlines()[0]
    assert "*47401* Retail of computers" in english
    assert "enjual laptop kepada toko" not in english
    assert "enjual laptop kepada toko" in indonesian
    assert "enjual laptop kepada toko" in shown(knowledge, card, unfolded=True)


def test_a_comparison_opens_with_the_verdict(knowledge):
    text = shown(knowledge, compare([GivenCode("56101"), GivenCode("56303")], BALI, knowledge))
    assert text.startswith("*⚠️ 56303 is not open to a PMA in Bali.*\nCode | Activity")
    assert "What tells them apart" in text


def test_slack_accepts_several_audits_a_long_one_and_their_plain_forms(official):
    many = " ".join(entry.code for entry in official.catalogue.leaves(2020)[::30])
    results = [audited(official, codes, BALI) for codes in ("56101", "56303", many)]
    parts = sent(official, *results)
    assert "*56303* Cafes and coffee shops · Foreign owners: closed in Bali" in str(parts[0].blocks)
    assert draw(results[2], Page(official, Language.EN)).document
    assert not any(
        block_error(part.blocks) or block_error(simplified(part.blocks)) for part in parts
    )


def test_a_note_does_not_take_the_room_of_a_warning(official):
    text = shown(official, audited(official, "68111 55203 55901", BALI), Language.ID)
    assert [line[:9] for line in text.splitlines() if line.startswith(("⚠️", "•"))] == [
        f"⚠️ {code}:" for code in ("68111", "55203", "55901")
    ]


def test_an_ordinary_spa_is_not_given_the_medical_spas_licence(official):
    text = shown(official, audited(official, "96230", PMA))
    assert "| none for the ordinary kind; otherwise Izin" in text


def test_a_card_names_the_old_codes_whose_activity_moved_to_it(official):
    def before(code):
        return shown(official, detail(code, None, official)).split("*In KBLI 2020*")[1]

    assert "*77311*" in before("77100")
    assert "*58120*" in before("58190")
    assert "*58120*" not in before("58120")


def test_a_portfolio_says_what_is_not_known_of_a_company(official):
    result = replace(audited(official, "73100", PMA).audit, name="PT Iklan")
    text = "\n".join(lines(portfolio_view([result], Page(official, Language.EN)), False))
    assert "1 with facts that are not known" in text
    assert "❔ *PT Iklan*: 73100: whether a sector law" in text
