import pytest

from bot.cli.company import company, together
from tools.base.language import UserError
from tools.kbli.company import Place
from tools.reading.lists import read_list


def test_places_in_options_words_and_the_description_add_up():
    options = company(False, ["Gianyar", "Bali"], None, "PMA cafe in Canggu")
    found = together(options, read_list("56303 Jakarta").profile)
    assert found.foreign_owned
    assert found.locations == (
        Place("Bali", "Kabupaten Badung"),
        Place("Bali", "Kabupaten Gianyar"),
        Place("DKI Jakarta"),
    )


@pytest.mark.parametrize(
    ("words", "share"), [("53200 PMA 40%", 60), ("55203 lokal", None), ("55203 lokal", 30)]
)
def test_words_that_contradict_an_option_are_refused(words, share):
    with pytest.raises(UserError, match="twice"):
        together(company(True, [], None, foreign_share=share), read_list(words).profile)


@pytest.mark.parametrize("business", ["local food", "menjual produk lokal", "kopi lokal"])
def test_local_goods_do_not_contradict_foreign_owners(business):
    assert company(True, [], None, business).foreign_owned


@pytest.mark.parametrize("places", [["Foo"], ["Bali", "Foo"]])
def test_an_unknown_place_is_refused(places):
    with pytest.raises(UserError, match="'Foo'"):
        company(True, places, None)
