import pytest

from tools.search.fit import Fit, check_fit

BRIEF = "We run a pharmacy, a dental clinic and a laundry."


def offered(activities):
    return {hit.entry.code for activity in activities for hit in activity.hits}


@pytest.mark.parametrize(
    "message",
    [
        "buy beans from farmers and export them",
        "laptops, servers and printers",
        "import and sell laptops",
        "bed and breakfast",
        "Hi team, a barbershop, no products sold. Which code?",
        "cleaning for hotels and clinics",
        "bikin keripik pisang, dikemas lalu dijual",
    ],
)
def test_one_activity_is_not_split(search, message):
    [activity] = search.activities(message)
    assert (activity.text, activity.hits) == (message, search.find(message))


@pytest.mark.parametrize(
    ("message", "firsts"),
    [
        ("software development and computer retail", ["62199", "47401"]),
        ("wholesale of rice and cement", ["46311", "46734"]),
        (
            "kami akan membuat roti, membuka kafe dan menjual kopi bubuk",
            ["10710", "56303", "47243"],
        ),
        ("1. apotek\n2. laundry\n3. sewa mobil", ["47721", "96100", "77100"]),
    ],
)
def test_each_activity_of_a_brief_gets_its_own_hits(search, message, firsts):
    activities = search.activities(message)
    assert [activity.hits[0].entry.code for activity in activities] == firsts
    assert all(activity.text in message for activity in activities)
    assert len(offered(activities)) <= 15


def test_a_split_keeps_the_whole_message_s_best_hits(search):
    message = "software development and hardware retail"
    activities = search.activities(message)
    assert len(activities) == 2
    assert {hit.entry.code for hit in search.find(message, 3)} <= offered(activities)


def test_a_long_message_keeps_eight_activities_with_four_hits_each(search, catalogue):
    names = [gloss.english for gloss in list(catalogue.glossary.values())[::10]]
    activities = search.activities(". ".join(names))
    assert [len(activity.hits) >= 4 for activity in activities] == [True] * 8


def test_a_right_list_fits(search, catalogue):
    fit = check_fit(search, BRIEF, [catalogue.get(code) for code in ("47721", "86105", "96100")])
    assert (fit.unsupported, fit.uncovered) == ([], [])


def test_a_stray_code_and_a_missing_one_are_both_found(search, catalogue):
    fit = check_fit(search, BRIEF, [catalogue.get(code) for code in ("47721", "86105", "01111")])
    assert [entry.code for entry in fit.unsupported] == ["01111"]
    assert [(a.text, a.hits[0].entry.code) for a in fit.uncovered] == [("laundry", "96100")]


def test_a_description_that_search_cannot_read_accuses_no_code(search, catalogue):
    fit = check_fit(search, "qwzx vbnmk", [catalogue.get("47721")])
    assert (fit.unsupported, fit.uncovered) == ([], [])


def test_with_no_codes_every_activity_is_uncovered(search):
    assert len(check_fit(search, BRIEF, []).uncovered) == 3


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("software development and hardware retail", "47401"),
        ("we write apps and have a hardware shop", "47401"),
        ("a timber yard and a hardware shop", "47521"),
    ],
)
def test_the_rest_of_the_message_settles_a_word_with_two_meanings(search, message, code):
    assert search.activities(message)[-1].hits[0].entry.code == code


@pytest.mark.parametrize(
    ("business", "codes"),
    [
        ("a coffee shop and a barbershop", ["56303", "96210"]),
        ("apotek dan laundry", ["47721", "96100"]),
        ("jual beli dan servis laptop", ["47401", "95101"]),
        ("we sell bicycles and also repair them", ["47620", "95299"]),
        ("grosir dan eceran beras", ["46311", "47241"]),
        ("Healthcare group: a dental clinic, a pharmacy and a gym", ["86105", "47721", "93116"]),
        ("Grup kuliner dengan restoran dan pabrik roti", ["56101", "10710"]),
    ],
)
def test_the_right_list_fits_and_any_code_taken_from_it_is_missed(
    search, catalogue, business, codes
):
    held = [catalogue.get(code) for code in codes]
    fit = check_fit(search, business, held)
    assert (fit.unsupported, fit.uncovered) == ([], [])
    for gone in held:
        [gap] = check_fit(search, business, [entry for entry in held if entry != gone]).uncovered
        assert gone in [hit.entry for hit in gap.hits]


def test_a_code_for_the_same_goods_does_not_cover_another_kind_of_activity(search, catalogue):
    assert check_fit(search, "shoe factory", [catalogue.get("47712")]).uncovered


def test_a_model_s_choice_is_contradicted_only_on_strong_evidence(search, catalogue):
    spa, pharmacy = catalogue.get("96230"), catalogue.get("47721")
    assert check_fit(search, "a retreat for burnt-out executives", [spa]) != Fit([], [])
    assert check_fit(search, "a retreat for burnt-out executives", [], [spa]) == Fit([], [])
    [gap] = check_fit(search, "a pharmacy and a laundry", [], [pharmacy]).uncovered
    assert gap.text == "laundry"
