"""A code's permits, for programs."""

from typing import Any

from bot.views.wording import word
from tools.base.language import Language
from tools.menu.permits import Permits
from tools.reference.permits import readable, unreadable


def permits_json(permits: Permits) -> dict[str, Any]:
    """Every scope, at the company's scale or else at each."""
    listing, profile = permits.listing, permits.profile
    return {
        "code": listing.code,
        "url": listing.url,
        "scopes": [
            {
                "scope": scope.name,
                "scale": row.scale,
                "risk": row.risk,
                "risk_level": row.level,
                "licences": row.licences,
                "time": row.time or None,
                "authorities": [
                    f"{each.name} ({each.when})" if each.when else each.name
                    for each in row.issuers(profile.foreign_owned)
                ],
                "ministry": scope.ministry or None,
                "requirements": readable(row.requirements),
                "obligations": readable(row.obligations),
                "unreadable": unreadable(row.requirements),
                "unreadable_obligations": unreadable(row.obligations),
            }
            for scope in listing.scopes
            for row in scope.at(profile.scale)
        ],
        "supporting": [each.name for each in listing.supporting],
        "as_of": listing.as_of,
        "missing": permits.missing and word(permits.missing, Language.EN),
    }
