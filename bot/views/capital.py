"""Words for a PMA's paid-up capital and investment plan."""

from bot.views.phrases import Phrases, Worded, cited, number
from tools.base.language import Language
from tools.base.text import listed
from tools.reference.facts import Restriction
from tools.rules.investment import Capital

_BY_PLACE = ("by_location", "by_regency")


def rupiah(amount: int, say: Language) -> str:
    unit, size = ("trillion", 10**12) if amount >= 10**12 else ("billion", 10**9)
    return Phrases("capital", say)(unit, amount=number(amount / size, say))


def capital_words(capital: Capital, say: Language) -> Worded:
    """The amounts are the message, and how they were counted is the action."""
    text = Phrases("capital", say)
    count = capital.ordinary_units
    units = text("one_unit") if count == 1 else text("units", units=count)
    if capital.locations > 1 and set(_BY_PLACE) & set(capital.assumptions):
        units = text("in_locations", units=units, locations=capital.locations)
    plan = rupiah(count * capital.per_unit, say)
    if capital.sector:
        said = [*_sector(capital, say), *([text("the_rest", plan=plan, units=units)] * bool(count))]
        return Worded(" ".join(said), text("ask_regulator"), cited(capital.sources, say))
    message = text(
        "one_company" if capital.companies == 1 else "companies",
        paid_up=rupiah(capital.companies * capital.per_company, say),
        each=rupiah(capital.per_company, say),
        companies=capital.companies,
        plan=plan,
        units=units,
    )
    assumptions = "; ".join(
        text(f"{name}_many" if name in _BY_PLACE and capital.locations > 1 else name)
        for name in capital.assumptions
    )
    counted = text("assumes", amount=rupiah(capital.per_unit, say), assumptions=assumptions)
    return Worded(message, f"{counted} {text('small_print')}", cited(capital.sources, say))


def _sector(capital: Capital, say: Language) -> list[str]:
    text = Phrases("capital", say)
    by_amount: dict[int | None, list[str]] = {}
    for code, amount in capital.sector:
        by_amount.setdefault(amount, []).append(code)
    rows = [source for source in capital.sources if isinstance(source, Restriction)]
    said = []
    for amount, codes in by_amount.items():
        name = "sector_figure" if amount else "sector_unknown"
        said.append(text(name, codes=listed(codes), amount=rupiah(amount or 0, say)))
        conditions = (say(r.condition_en, r.condition_id) for r in rows if r.rupiah == amount)
        said += filter(None, dict.fromkeys(conditions))
    return said
