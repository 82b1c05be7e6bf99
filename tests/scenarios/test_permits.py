"""Permits and browsing, as staff and operators use them."""

import json

import pytest

from tests.fakes.openai import calls
from tests.sample_permits import FILE, MINISTER, entry, file, row, scope, supporting


@pytest.fixture
def loaded(start, sql, eventually, tmp_path):
    async def start_with(data=FILE):
        (tmp_path / "oss_licensing.json").write_bytes(data)
        await start(kbli_source=str(tmp_path))
        await eventually(lambda: sql("SELECT FROM permit_file"))

    return start_with


async def test_permits_are_downloaded_and_given_with_no_model(loaded, ask, slack, model):
    await loaded()
    reply = await ask("permits 56301 PMA")
    for said in ("verified Standar, 14 days", "the minister", "1. Denah bar", "1. Lapor stok"):
        assert said in reply.visible
    assert "2. _OSS lists one more" in reply.visible
    assert "<https://oss.go.id/id/kbli/detail/56301|" in reply.visible
    assert "$4b" not in reply.content and "governor" not in reply.content
    await slack.choose(reply, "Surat jual arak")
    assert "Foto etalase" in (await slack.reply_to(reply)).visible

    villa = await ask("izin 55203 PMA")
    assert "tidak mencantumkan perizinan" in villa.visible and "Foto vila" not in villa.content
    assert "licence is not known" in (await ask("permits 68112")).visible
    assert "*Permits:* *62199*" in (await ask("permits 62019")).visible
    assert "depend on the 2025 code" in (await ask("permits 63122")).visible
    both = await ask("permits 46511 47401 PMA")
    assert "✅" not in both.visible and both.visible.count("*Permits:*") == 2
    assert model.requests == []


async def test_the_button_shows_one_scope_and_menus_give_the_others(loaded, ask, press, slack):
    await loaded()
    reply = await press(await ask("56101"), "Permits")
    assert "*Small scale:*" in reply.visible and "Lipat tenda" not in reply.content
    await slack.choose(reply, "Large (a PMA's scale)")
    assert "Denah dapur" in (await slack.reply_to(reply)).visible
    await slack.choose(reply, "Micro")
    micro = await slack.reply_to(reply)
    assert "Cuci piring" in micro.visible
    await slack.choose(micro, "2. Warung tenda")
    assert "Lipat tenda" in (await slack.reply_to(micro)).visible


async def test_a_long_entry_stays_short_and_its_text_stays_text(loaded, ask):
    items = [f"Berkas {number} <!channel> *penting* {'panjang ' * 40}" for number in range(60)]
    scopes = [scope(f"Bar {'nomor ' * 30}{n}", row(requirements=items)) for n in range(120)]
    also = [supporting(f"Surat {number}", number=str(number)) for number in range(130)]
    await loaded(file(entry("56301", *scopes, also=also)))
    reply = await ask("permits 56301 PMA")
    assert len(reply.visible) < 1_600
    assert "more on OSS" in reply.content and "different risk levels" in reply.visible


async def test_without_the_file_the_risk_level_is_given_and_the_gap_is_named(bot, ask):
    reply = await ask("permits 56301 PMA")
    assert "medium-high risk (NIB + verified Sertifikat Standar)" in reply.visible
    assert "not loaded" in reply.visible and "none listed" not in reply.content


async def test_the_command_line_loads_permits_and_filters_codes(run, tmp_path):
    (tmp_path / "new.json").write_bytes(FILE)
    assert "3 have details" in await run("facts", "load", "permits", "new.json")
    found = json.loads(await run("permits", "56101", "--pma", "--json"))
    (only,) = found["scopes"]
    assert (only["scope"], only["time"], only["authorities"]) == ("Restoran", "14 Hari", [MINISTER])
    printed = await run("codes", "563", "--pma", "--province", "Bali", "--open", "--json")
    (bar,) = map(json.loads, printed.splitlines())
    assert (bar["code"], bar["ownership"]["status"]) == ("56301", "open")


async def test_browsing_needs_no_model_and_describes_no_company(bot, ask, model):
    reply = await ask("Which food service codes are open to a PMA in Bali?")
    assert "56301" in reply.visible and "Closed in Bali: 56303" in reply.visible
    assert "Assumed" not in (await ask("audit 56303", under=reply)).content
    other = await ask("alternatif 56303 PMA Bali")
    assert "*56301* Mencakup" in other.visible and "usaha yang berbeda" in other.visible
    assert model.requests == []


async def test_the_model_gets_the_permits_at_once_and_can_browse(loaded, ask, model):
    await loaded()
    picks = [{"code": "56301", "reason": "A bar."}]
    model.script(calls(("answer", {"summary": "It needs a floor plan.", "codes": picks})))
    reply = await ask("what permits does a PMA need to run a cocktail bar?")
    assert "It needs a floor plan." in reply.visible and "1. Denah bar" in reply.visible
    (request,) = model.requests
    assert "Denah bar" in json.dumps(request.body) and "$4b" not in json.dumps(request.body)

    model.script(calls(("browse_codes", {"sector": "drinks in Bali", "pma": "closed"})))
    reply = await ask("where in the drinks trade would a Dutch owner be turned away?")
    assert "56303" in reply.visible and "Assumed" not in reply.content


async def test_a_long_list_comes_as_a_summary_and_a_workbook(bot, ask, slack):
    reply = await ask("codes")
    assert "Wholesale" in reply.visible and "46511" not in reply.content
    await slack.until(lambda: slack.uploads)
