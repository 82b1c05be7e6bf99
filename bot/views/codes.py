"""One code in full, and codes side by side."""

from collections.abc import Sequence

from bot.base.reply import Block
from bot.views.blocks import actions, bold, context, escape, section
from bot.views.drawn import view
from bot.views.findings import risk_basis, risk_lines, risk_range, rule_lines
from bot.views.page import Page
from bot.views.wording import word
from tools.base.text import shorten
from tools.kbli.catalogue import Entry
from tools.menu.compare_codes import Comparison
from tools.menu.get_code import Detail, Excluded


@view.register
def detail_view(detail: Detail, page: Page) -> list[Block]:
    say, entry, facts = page.say, detail.entry, page.knowledge.facts
    heir = detail.line.sole_heir
    risks = risk_lines(heir.code, None, facts, say) if heir else []
    path = " › ".join(f"{p.code} {escape(shorten(p.title, 45))}" for p in detail.parents)
    covers = [escape(clause[0].upper() + clause[1:]) for clause in detail.covers]
    blocks = [
        *section(page.heading(entry)),
        *context(path),
        *page.findings(detail.edition_findings),
        *_list(say("Covers", "Mencakup"), covers),
        *_list(say("Excludes", "Tidak mencakup"), [_excluded(e) for e in detail.excluded]),
        *_list(say("Under it", "Di bawahnya"), _titles(detail.children, page, most=30)),
        *_list(say("In KBLI 2025", "Di KBLI 2025"), _titles(detail.successors, page, most=12)),
        *_list(say("In KBLI 2020", "Di KBLI 2020"), _titles(detail.predecessors, page, most=8)),
        *_list(
            say("Rules", "Aturan"), [escape(rule) for rule in rule_lines(detail.line, facts, say)]
        ),
        *_list(say("Risk and licence", "Risiko dan izin"), [escape(r) for r in risks]),
    ]
    if risks:
        blocks += context(page.basis(risk_basis(page.knowledge.facts, say)))
    siblings = page.knowledge.catalogue.children(detail.parents[-1]) if detail.parents else []
    rivals = [entry, *(s for s in siblings if s != entry)] if len(siblings) <= 4 else []
    return blocks + actions(page.compare_button(rivals), page.right_button(entry, detail.query))


@view.register
def comparison_view(comparison: Comparison, page: Page) -> list[Block]:
    say = page.say
    heading = bold(say("What tells them apart", "Yang membedakannya"))
    blocks = section(heading, escape(word(comparison.question, say)) if comparison.question else "")
    for side in comparison.sides:
        blocks += section(
            page.heading(side.entry),
            *(f"✓ {page.quoted(clause, 200)}" for clause in side.distinctive),
            *(f"✗ {_excluded(excluded)}" for excluded in side.sends_away),
            accessory=page.details_button(side.entry),
        )
        if side.entry.is_leaf and side.entry.edition == 2025:
            blocks += context(escape(risk_range(side.entry.code, page.knowledge.facts, say)))
    if any(side.entry.is_leaf for side in comparison.sides):
        blocks += context(page.basis(risk_basis(page.knowledge.facts, say)))
    return blocks + page.findings(comparison.findings)


def _list(heading: str, items: Sequence[str]) -> list[Block]:
    return section(bold(heading), *(f"• {item}" for item in items if item)) if items else []


def _titles(entries: Sequence[Entry], page: Page, most: int) -> list[str]:
    rest = ", ".join(entry.code for entry in entries[most:])
    return [page.titled(entry) for entry in entries[:most]] + ([rest] if rest else [])


def _excluded(excluded: Excluded) -> str:
    see = ", ".join(bold(entry.code) for entry in excluded.see)
    return escape(shorten(excluded.text, 240)) + (f" → {see}" if see else "")
