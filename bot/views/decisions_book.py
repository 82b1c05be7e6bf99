"""The sheets of a migration: the decisions to fill in, and what is converted without one."""

from collections.abc import Sequence
from functools import cache

from bot.views.heirs import why_first
from bot.views.page import Page
from bot.views.phrases import Phrases
from bot.views.workbook import Choices, Sheet
from tools.base.text import listed
from tools.clients.conversions import Heirs
from tools.clients.plans import ClientStep
from tools.clients.portfolio import OpenDecision
from tools.kbli.catalogue import Entry
from tools.rules.findings import titled

_OTHERS_TITLED = 6


def decision_sheets(undecided: Sequence[OpenDecision], page: Page) -> list[Sheet]:
    """The proposal has a column of its own, so that a row nobody has read decides nothing."""
    if not undecided:
        return []
    text = Phrases("migration", page.say)
    heirs: dict[str, dict[Entry, None]] = {}
    for each in undecided:
        heirs.setdefault(each.line.code, {}).update(dict.fromkeys(each.line.successors))
    listing = [(old, heir) for old in sorted(heirs) for heir in heirs[old]]
    ends = {old: row for row, (old, _) in enumerate(listing, start=1)}
    spans = {old: range(end - len(heirs[old]) + 1, end + 1) for old, end in ends.items()}

    def row(each: OpenDecision) -> Sequence[object]:
        line = each.line
        first, *others = map(titled, line.successors)
        reason = why_first(line, each.client.business, page.say)
        title = line.entry and line.entry.title
        return each.client.name, line.code, title, "", first, reason, listed(others, _OTHERS_TITLED)

    @cache
    def about(heir: Entry) -> tuple[str | None, str]:
        gloss = page.knowledge.catalogue.glossary.get(heir.code)
        plain_name = gloss and page.say(gloss.english, gloss.indonesian)
        return plain_name, page.knowledge.search.evidence(heir, "", 400)

    menus = [spans[each.line.code] for each in undecided]
    choices = Choices(3, text("heirs_sheet"), 1, menus, text("how_to_choose"))
    header = text("decisions_header").split("|")
    return [
        Sheet(text("decisions_sheet"), header, map(row, undecided), choices),
        Sheet(
            text("heirs_sheet"),
            text("heirs_header").split("|"),
            ((old, titled(heir), *about(heir)) for old, heir in listing),
        ),
    ]


def converted_sheet(steps: Sequence[ClientStep], page: Page) -> Sheet:
    """A row for each client, so that the workbook stays small enough to be sent back."""
    text = Phrases("migration", page.say)
    rows = ((step.after.name, arrows(step.heirs, len(step.heirs))) for step in steps)
    return Sheet(text("converted_sheet"), text("converted_header").split("|"), rows)


def arrows(heirs: Heirs, most: int = 6) -> str:
    """A number that stays the same is given once, after those that change."""
    moved = [f"{old} → {' + '.join(new)}" for old, new in heirs.items() if [old] != list(new)]
    return listed([*moved, *(old for old, new in heirs.items() if [old] == list(new))], most)
