"""The company that an answer assumed."""

from bot.base.actions.general import ClearCompany
from bot.base.reply import Block
from bot.views.blocks import button, escape, section
from bot.views.findings import scale_name
from bot.views.page import Page
from tools.base.language import Language
from tools.base.text import listed
from tools.kbli.company import Profile


def company_blocks(profile: Profile | None, page: Page) -> list[Block]:
    say = page.say
    if not (facts := company_facts(profile, say) if profile else ""):
        return []
    return section(
        f"_{say('Assumed', 'Asumsi')}: {escape(facts)}_",
        accessory=button(say("New company", "Perusahaan baru"), ClearCompany()),
    )


def company_facts(profile: Profile, say: Language) -> str:
    share = profile.foreign_share
    foreign = say(f"PMA, {share:g}% foreign", f"PMA, asing {share:g}%") if share else "PMA"
    owners = {None: "", True: foreign, False: say("locally owned", "milik lokal")}
    scale = profile.scale and not profile.foreign_owned and scale_name(profile.scale, say)
    facts = (
        owners[profile.foreign_owned],
        scale and say(f"{scale} scale", f"skala {scale}"),
        profile.existing and say("already licensed", "sudah berizin"),
        listed((place.regency or place.province for place in profile.locations), 5),
        profile.outside and f"{say('outside', 'di luar')} {listed(profile.outside, 3)}",
        profile.location_count and f"{profile.location_count} {say('locations', 'lokasi')}",
    )
    return " · ".join(fact for fact in facts if fact)
