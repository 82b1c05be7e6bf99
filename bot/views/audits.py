"""An audit on one screen, or its summary when the rest goes in a workbook."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from bot.base.reply import Block
from bot.views import exports
from bot.views.blocks import actions, bold, context, escape, section, size
from bot.views.drawn import Drawn, view
from bot.views.findings import change_name, coverage
from bot.views.page import Page
from tools.base.text import listed, shorten
from tools.menu.audit_codes import Audited
from tools.rules.audit import Audit
from tools.rules.findings import Line

_SCREENFUL_BYTES = 7_000
_SCREENFUL_BLOCKS = 34
_IN_A_SUMMARY = 4


@view.register
def _audited(result: Audited, page: Page) -> Drawn:
    blocks, complete = audit_view(result.audit, page)
    blocks += actions(page.save_button() if result.entries() else None)
    book = partial(exports.audits, [result.audit], [], page)
    return Drawn(blocks, document=None if complete else book)


def audit_view(
    audit: Audit, page: Page, standings: Mapping[int, str] | None = None
) -> tuple[list[Block], bool]:
    """The blocks, and whether they say everything. `standings` go under the numbered lines."""
    head = section(_headline(audit, page))
    tail = context(escape(coverage(audit, page.say)))
    serious = [finding for finding in audit.findings if finding.severity != "note"]
    lines = [
        _line(line, page) + (f" ({escape(standings[index])})" if standings else "")
        for index, line in enumerate(audit.lines)
    ]
    notes = page.findings(audit.findings[len(serious) :])
    whole = [*head, *section(*lines), *page.findings(serious), *notes, *tail]
    if size(whole) <= _SCREENFUL_BYTES and len(whole) <= _SCREENFUL_BLOCKS:
        return whole, True
    summary = [
        *head,
        *page.findings(serious[:_IN_A_SUMMARY]),
        *context(page.more(len(serious) - _IN_A_SUMMARY)),
        *section(*lines[:15], page.more(len(lines) - 15)),
        *page.findings(finding for finding in audit.findings if finding.kind == "investment"),
        *section(workbook_line(page)),
    ]
    return summary + tail, False


def portfolio_view(audits: Sequence[Audit], page: Page) -> list[Block]:
    say = page.say
    lines = [line for audit in audits for line in audit.lines]
    blocked = sum(audit.count("blocks") > 0 for audit in audits)
    review = sum(audit.count("review") > 0 and not audit.count("blocks") for audit in audits)
    headline = say(
        f"*{len(audits):,} companies, {len(lines):,} codes:* {blocked:,} blocked, {review:,} to "
        f"review, {len(audits) - blocked - review:,} with nothing found.",
        f"*{len(audits)} perusahaan, {len(lines)} kode:* {blocked} terhalang, {review} perlu "
        f"ditinjau, {len(audits) - blocked - review} tanpa temuan.",
    )
    changes = Counter(line.change for line in lines if line.change)
    converted = ", ".join(f"{count:,} {change_name(c, say)}" for c, count in changes.most_common())
    worst = sorted(audits, key=lambda audit: (-audit.count("blocks"), -audit.count("review")))
    troubles = [
        f"{'🛑' if audit.count('blocks') else '⚠️'} {bold(shorten(audit.name or '–', 60))}: "
        f"{escape(shorten(page.worded(audit.findings[0]).message, 200))}"
        for audit in worst[:8]
        if audit.count("blocks") or audit.count("review")
    ]
    return [
        *section(headline, converted and f"KBLI 2020: {converted}."),
        *section(*troubles, page.more(blocked + review - len(troubles))),
        *section(workbook_line(page)),
    ]


def workbook_line(page: Page) -> str:
    return page.say("📎 Everything is in the workbook.", "📎 Selengkapnya ada di berkas Excel.")


def _headline(audit: Audit, page: Page) -> str:
    say, blocks, review = page.say, audit.count("blocks"), audit.count("review")
    counts = [
        *([say(f"{blocks} blocking", f"{blocks} menghalangi")] if blocks else []),
        *([say(f"{review} to review", f"{review} perlu ditinjau")] if review else []),
    ]
    clean = say("Nothing found in the checks below", "Tidak ada temuan pada pemeriksaan di bawah")
    total = len(audit.lines)
    codes = say(f"{total} code{'' if total == 1 else 's'}", f"{total} kode")
    name = f"{bold(shorten(audit.name, 120))} · " if audit.name else ""
    return f"{name}*{', '.join(counts) or clean}* · {codes}"


def _line(line: Line, page: Page) -> str:
    if line.entry is None:
        return f"{bold(shorten(line.code, 20))} {page.say('not found', 'tidak ditemukan')}"
    if line.change is None:
        return page.titled(line.entry, 90)
    if line.change == "unchanged":
        return f"{page.titled(line.entry, 90)} ({page.say('unchanged in 2025', 'tetap di 2025')})"
    heirs = listed((heir.code for heir in line.options), 5)
    becomes = page.titled(line.options[0], 90) if len(line.options) == 1 else bold(heirs)
    return f"{page.titled(line.entry, 70)} → {becomes} ({change_name(line.change, page.say)})"
