"""How a message changes the company under discussion. Every route merges the two here."""

from dataclasses import replace

from tools.kbli.company import Place, Profile
from tools.reading.places import distinct
from tools.reading.profile_words import ADDITION, denied_places, read_premise, read_profile
from tools.reading.scanner import spans_of
from tools.reading.spans import plain, verbose_pattern
from tools.reading.stakes import bare_share

_GOES_ON = verbose_pattern(r"\W*(and|plus|dan|serta|sama|another)\b(?!\ (client|company))")
_ANOTHER_COMPANY = verbose_pattern(
    r"""\W* ((ok|okay|oke|now|next|and|for|an?|this\ is|it's|(i|we)\ have
            |sekarang|untuk|ada|ini)\W+){0,4}
        ( (different|another|other|second|next|separate)\ (client|company|customer) | new\ client
        | (klien|perusahaan)\ (yang\ )?(lain(nya)?|berbeda|kedua|berikutnya) | klien\ baru
        | (ganti|beda)\ (klien|perusahaan) | (new\ company|perusahaan\ baru)(?=:) )\b"""
)


def updated(known: Profile, text: str, stated: Profile | None = None) -> Profile:
    """The company after this message. "Also in Ubud" adds a place, and "not Bali" drops one."""
    words = plain(text)
    denied = () if "?" in words and stated is None else denied_places(text)
    if stated is None:
        stated = read_profile(text)
        stated = stated if "?" in words else _with_share(stated, known, text)
    adds = ADDITION.search(words) or _GOES_ON.match(words)
    kept = [
        place
        for place in known.locations
        if {place, Place(place.province)}.isdisjoint(denied)
        # "Bali" says nothing new of a company that is in Badung and Gianyar.
        and (adds or not stated.locations or Place(place.province) in stated.locations)
    ]
    locations = distinct((*kept, *stated.locations))
    outside = {*known.outside, *(place.province for place in denied if not place.regency)}
    merged = replace(stated.over(known), locations=locations)
    if stated.foreign_owned and known.foreign_share and spans_of(text, "foreign_share"):
        # A further stake may or may not include the earlier one.
        merged = replace(merged, foreign_share=None if adds else stated.foreign_share)
    return replace(merged, outside=() if locations else tuple(sorted(outside)))


def supposed(company: Profile, text: str) -> Profile:
    """The company, once updated, with what the message supposes for its own answer."""
    premise = _with_share(read_premise(text), company, text)
    is_stated = premise == read_profile(text) and not ("?" in text and denied_places(text))
    return company if is_stated else updated(company, text, premise)


def turns_to_another_company(text: str) -> bool:
    return bool(_ANOTHER_COMPANY.match(plain(text)))


def without_turning(text: str) -> str:
    """Without an opening "different client", which describes nothing."""
    turning = _ANOTHER_COMPANY.match(text)
    return text[turning.end() :].lstrip(" ,:;.-") if turning else text


def _with_share(stated: Profile, known: Profile, text: str) -> Profile:
    share = known.foreign_owned and bare_share(text)
    return Profile(foreign_owned=True, foreign_share=share) if share else stated
