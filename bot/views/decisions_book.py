"""The sheets of a migration: the decisions to fill in, and what is converted without one."""

from collections.abc import Mapping, Sequence
from functools import cache

from bot.views.conversions import deed_cell, deed_words, plain_name
from bot.views.heirs import reason
from bot.views.page import Page
from bot.views.phrases import Phrases
from bot.views.workbook import Choices, Sheet
from tools.base.text import listed, shorten
from tools.clients.conversions import Heirs
from tools.clients.plans import ClientStep
from tools.clients.portfolio import OpenDecision
from tools.kbli.catalogue import Entry
from tools.kbli.notes import parse_notes
from tools.rules.deed import DeedAdvice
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
        others = listed((titled(x) for x in line.successors if x != line.proposed), _OTHERS_TITLED)
        old = line.code, line.entry and line.entry.title
        proposed = line.proposed and titled(line.proposed), reason(line, page.say)
        return each.client.name, *old, "", *proposed, others, each.client.business

    @cache
    def about(heir: Entry) -> tuple[str, str]:
        covers = parse_notes(heir.description).covers
        return plain_name(heir, page.knowledge, page.say), shorten("; ".join(covers), 600)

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


def converted_sheet(
    steps: Sequence[ClientStep], deeds: Mapping[str, DeedAdvice], page: Page
) -> Sheet:
    """A row for each client, so that the workbook stays small enough to be sent back."""
    text = Phrases("migration", page.say)

    def row(name: str, heirs: Heirs) -> Sequence[object]:
        words = deed_words(deeds[name], page.knowledge, page.say)
        answer = deed_cell(deeds[name].answer, page.say)
        return name, arrows(heirs, len(heirs)), answer, words.why, " ".join(words.steps)

    rows = (row(step.after.name, step.heirs) for step in steps if step.after.name in deeds)
    return Sheet(text("converted_sheet"), text("converted_header").split("|"), rows)


def arrows(heirs: Heirs, most: int = 6) -> str:
    """A number that stays the same is given once, after those that change."""
    moved = [f"{old} → {' + '.join(new)}" for old, new in heirs.items() if [old] != list(new)]
    return listed([*moved, *(old for old, new in heirs.items() if [old] == list(new))], most)
