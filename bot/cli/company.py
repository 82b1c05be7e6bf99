"""The options that describe a company."""

from collections.abc import Sequence
from dataclasses import replace

from tools.base.language import UserError
from tools.kbli.company import Profile, Scale
from tools.reading.places import distinct, places_in
from tools.reading.profile_words import read_profile

_ONE_ANSWER = {
    "foreign_owned": "whether it is a PMA",
    "foreign_share": "its foreign share",
    "existing": "whether it is licensed already",
}


def company(
    pma: bool,
    locations: Sequence[str],
    scale: Scale | None,
    business: str | None = None,
    foreign_share: float | None = None,
    existing: bool = False,
) -> Profile:
    if pma and foreign_share == 0:
        raise UserError("--pma and --foreign-share 0 contradict each other.")
    # An unknown place could be in any province, and would count for no investment unit.
    found = [places_in(location) for location in locations]
    unknown = [name for name, places in zip(locations, found, strict=True) if not places]
    if unknown:
        raise UserError(f"I do not know the place {unknown[0]!r}. Give its regency or province.")
    places = tuple(sorted({place for places in found for place in places}))
    foreign_owned = (pma or None) if foreign_share is None else foreign_share > 0
    given = Profile(foreign_owned, scale, places, business, foreign_share or None, existing or None)
    return together(given, read_profile(business)) if business else given


def together(options: Profile, words: Profile) -> Profile:
    """Both come in one command, so neither corrects the other."""
    for name, fact in _ONE_ANSWER.items():
        if len({getattr(options, name), getattr(words, name)} - {None}) > 1:
            raise UserError(f"The command describes the company twice, and differs on {fact}.")
    return replace(options.over(words), locations=distinct((*options.locations, *words.locations)))
