"""An audit on one screen, or its summary when the rest goes in a workbook."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from bot.base.reply import Block
from bot.views import exports
from bot.views.blocks import actions, bold, escape, section
from bot.views.drawn import Drawn, view
from bot.views.findings import change_name
from bot.views.page import Page
from bot.views.permit_buttons import permits_button
from bot.views.phrases import Phrases
from bot.views.verdict_words import MARKS
from bot.views.verdicts import verdict_blocks
from tools.base.text import shorten
from tools.menu.audit_codes import Audited
from tools.rules.audit import Audit

_PERMIT_BUTTONS = 3


@view.register
def _audited(result: Audited, page: Page) -> Drawn:
    blocks, complete = audit_view(result.audit, page)
    save = page.save_button() if result.entries() else None
    blocks += actions(save, *permits_buttons(result.audit, page))
    book = partial(exports.audits, [result.audit], [], page)
    return Drawn(blocks, document=None if complete else book)


def permits_buttons(audit: Audit, page: Page) -> list[Block | None]:
    usable = (each.line.sole_heir for each in audit.verdicts if not each.barred)
    first = list(dict.fromkeys(filter(None, usable)))[:_PERMIT_BUTTONS]
    return [permits_button(e, page, audit.profile.business or "", named=True) for e in first]


def audit_view(
    audit: Audit, page: Page, standings: Mapping[int, str] | None = None
) -> tuple[list[Block], bool]:
    """The blocks, and whether they say everything. `standings` go beside the numbered lines."""
    drawn = verdict_blocks(audit, page, standings)
    rest = [] if drawn.complete else section(workbook_line(page))
    return [*drawn.top, *rest, *drawn.fold], drawn.complete


def unabridged_view(audit: Audit, page: Page) -> list[Block]:
    """For the command line, which has no workbook to hold the rest."""
    drawn = verdict_blocks(audit, page, unabridged=True)
    return [*drawn.top, *drawn.fold]


def portfolio_view(audits: Sequence[Audit], page: Page) -> list[Block]:
    say, text = page.say, Phrases("verdicts", page.say)

    def figure(count: int) -> str:
        return say(f"{count:,}", str(count))

    lines = [line for audit in audits for line in audit.lines]
    outcomes = Counter(audit.outcome for audit in audits)
    total = text("portfolio", companies=figure(len(audits)), codes=figure(len(lines)))
    counts = ", ".join(
        text(f"portfolio_{o}", count=figure(outcomes[o])) for o in MARKS if outcomes[o]
    )
    changes = Counter(change for line in lines if (change := line.change_for_it))
    converted = ", ".join(f"{figure(n)} {change_name(c, say)}" for c, n in changes.most_common())
    editions = {str(line.entry.edition) for line in lines if line.change and line.entry}
    older = "/".join(sorted(editions))
    troubled = [audit for audit in audits if audit.outcome != "clear"]
    troubled.sort(key=lambda audit: (-audit.count("blocks"), -audit.count("review")))
    troubles = [
        f"{MARKS[audit.outcome]} {bold(shorten(audit.name or '–', 60))}: "
        f"{escape(shorten(page.worded(audit.worst[0]).message, 200))}"
        for audit in troubled[:8]
    ]
    return [
        *section(f"*{total}* {counts}.", converted and f"KBLI {older}: {converted}."),
        *section(*troubles, page.more(len(troubled) - len(troubles))),
        *section(workbook_line(page)),
    ]


def workbook_line(page: Page) -> str:
    return Phrases("verdicts", page.say)("workbook")
