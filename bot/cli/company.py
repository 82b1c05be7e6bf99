"""The options that describe a company."""

from collections.abc import Sequence

from tools.base.language import UserError
from tools.kbli.company import Profile, Scale
from tools.reading.places import places_in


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
    # One unknown place could be in any province, so no regional rule may be ruled out.
    found = [places_in(location) for location in locations]
    unknown = [name for name, places in zip(locations, found, strict=True) if not places]
    if unknown and any(found):
        raise UserError(f"I do not know the place {unknown[0]!r}. Give its regency or province.")
    places = tuple(sorted({place for places in found for place in places}))
    foreign_owned = (pma or None) if foreign_share is None else foreign_share > 0
    return Profile(foreign_owned, scale, places, business, foreign_share or None, existing or None)
