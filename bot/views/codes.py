"""One code in full, and codes side by side."""

from collections.abc import Sequence

from bot.base.reply import Block
from bot.views.blocks import actions, bold, context, escape, section
from bot.views.page import Page
from tools.base.text import shorten
from tools.kbli.catalogue import Entry
from tools.menu.compare_codes import Comparison
from tools.menu.get_code import Detail, Excluded
from tools.rules.licensing import risk_basis


def detail_view(detail: Detail, page: Page) -> list[Block]:
    say, entry = page.say, detail.entry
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
        *_list(say("Rules", "Aturan"), [escape(rule) for rule in detail.rules]),
        *_list(say("Risk and licence", "Risiko dan izin"), [escape(r) for r in detail.risks]),
    ]
    if detail.risks:
        blocks += context(page.basis(risk_basis(page.knowledge.facts, say)))
    siblings = page.knowledge.catalogue.children(detail.parents[-1]) if detail.parents else []
    rivals = [entry, *(s for s in siblings if s != entry)] if len(siblings) <= 4 else []
    return blocks + actions(page.compare_button(rivals), page.right_button(entry, detail.query))


def comparison_view(comparison: Comparison, page: Page) -> list[Block]:
    say = page.say
    heading = bold(say("What tells them apart", "Yang membedakannya"))
    blocks = section(heading, escape(comparison.question or ""))
    for side in comparison.sides:
        blocks += section(
            page.heading(side.entry),
            *(f"✓ {page.quoted(clause, 200)}" for clause in side.distinctive),
            *(f"✗ {_excluded(excluded)}" for excluded in side.sends_away),
            accessory=page.details_button(side.entry),
        )
        blocks += context(escape(side.risk))
    if any(side.risk for side in comparison.sides):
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
