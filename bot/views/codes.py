"""One code in full, and codes side by side."""

from collections.abc import Sequence

from bot.base.reply import Block
from bot.views.blocks import actions, bold, context, escape, fold, section
from bot.views.drawn import view
from bot.views.limits import statement
from bot.views.page import Page
from bot.views.permit_buttons import permits_button
from bot.views.phrases import Phrases, sentence
from bot.views.verdicts import verdict_blocks
from bot.views.wording import word
from tools.base.language import Language
from tools.base.text import listed, shorten
from tools.kbli.catalogue import Entry
from tools.kbli.history import load_history
from tools.kbli.sectors import division_name
from tools.menu.compare_codes import Comparison
from tools.menu.get_code import Detail, Excluded
from tools.rules.findings import Finding
from tools.rules.heirs import inheritance
from tools.rules.restrictions import Restricted
from tools.rules.verdict import Verdict
from tools.search.excerpt import excerpt

_EXAMPLES = 12
_EXAMPLES_A_SIDE = 5
_NAMES_A_GROUP, _SMALL_GROUP = 2, 6


@view.register
def detail_view(detail: Detail, page: Page) -> list[Block]:
    entry, catalogue = detail.entry, page.knowledge.catalogue
    siblings = catalogue.children(detail.parents[-1]) if detail.parents else []
    rivals = [entry, *(s for s in siblings if s != entry)] if len(siblings) <= 4 else []
    buttons = actions(
        permits_button(entry, page, detail.query),
        page.compare_button(rivals),
        page.right_button(entry, detail.query),
    )
    if detail.checked is None:
        return [*meaning_blocks(detail, page), *buttons]
    rules, findings = _other_rules(detail.checked.verdicts[0], page)
    drawn = verdict_blocks(detail.checked, page, also_cited=findings)
    return [*drawn.top, *rules, *meaning_blocks(detail, page), *drawn.fold, *buttons]


def meaning_blocks(detail: Detail, page: Page) -> list[Block]:
    """What a code covers and excludes, without its verdict."""
    text, entry = Phrases("codes", page.say), detail.entry
    path = " › ".join(f"{p.code} {escape(shorten(p.title, 45))}" for p in detail.parents)
    meaning = [
        *_list(text("covers"), [escape(sentence(clause)) for clause in detail.covers]),
        *_list(text("excludes"), [_excluded(each) for each in detail.excluded]),
    ]
    if examples := everyday_examples(entry, page, _EXAMPLES):
        elsewhere = (_pointed_to(each, page) or _excluded(each) for each in detail.excluded)
        meaning = [
            *section(f"*{text('covers_unofficial')}:* {examples}"),
            *_list(text("see_instead"), list(dict.fromkeys(elsewhere))),
            *fold(text("official_text"), meaning),
        ]
    return [
        *section(page.heading(entry)),
        *context(path),
        *meaning,
        *_list(text("under_it"), _titles(detail.children, page, most=30)),
        *_list(text("in_edition", edition=2025), _titles(detail.successors, page, most=12)),
        *_list(text("in_edition", edition=2020), _before(detail, page)),
    ]


@view.register
def comparison_view(comparison: Comparison, page: Page) -> list[Block]:
    title = Phrases("codes", page.say)("apart")
    if comparison.checked:
        drawn = verdict_blocks(comparison.checked, page)
        return [*drawn.top, *_differences(comparison, page, bold(title)), *drawn.fold]
    if any(entry.is_leaf for entry in comparison.entries()):
        # The answer above it has taken its verdict, and has said the main difference.
        return fold(title, _differences(comparison, page))
    return _differences(comparison, page, bold(title))


def _differences(comparison: Comparison, page: Page, heading: str = "") -> list[Block]:
    question = escape(word(comparison.question, page.say)) if comparison.question else ""
    blocks = section(heading, question)
    for side in comparison.sides:
        blocks += section(
            page.heading(side.entry),
            everyday_examples(side.entry, page, _EXAMPLES_A_SIDE),
            *(f"✓ {page.quoted(clause, 200)}" for clause in side.distinctive),
            *(f"✗ {_excluded(excluded)}" for excluded in side.sends_away),
            accessory=page.details_button(side.entry),
        )
    return blocks


def _other_rules(verdict: Verdict, page: Page) -> tuple[list[Block], list[Finding]]:
    """A look-up is often for no company, so it says what a PMA would meet."""
    text, unstated = Phrases("codes", page.say), verdict.profile.foreign_owned is None
    known = {(finding.kind, finding.sources) for finding in verdict.findings}
    as_pma = verdict.if_foreign.findings if unstated else ()
    for_a_pma = [f for f in as_pma if (f.kind, f.sources) not in known and _said(f, page)]
    if unstated and not verdict.if_foreign.barred and (needed := verdict.if_foreign.capital):
        for_a_pma.append(Finding("investment", "note", (), needed, needed.sources))
    groups = {"rules": verdict.purpose_findings, "for_a_pma": for_a_pma}
    blocks = [
        block
        for name, findings in groups.items()
        for block in _list(text(name), [escape(sentence(_said(f, page))) for f in findings])
    ]
    return blocks, [finding for findings in groups.values() for finding in findings]


def _said(finding: Finding, page: Page) -> str:
    if isinstance(finding.detail, Restricted):
        return statement(finding.detail, page.say)
    said = page.worded(finding).message
    if finding.kind == "investment":
        return f"{Phrases('verdicts', page.say)('capital')}: {said}"
    return said if finding.kind == "scale_unavailable" else ""


def everyday_examples(entry: Entry, page: Page, most: int) -> str:
    """For an English reader, who cannot read the official text."""
    gloss = page.knowledge.catalogue.glossary.get(entry.code)
    if page.say is not Language.EN or entry.edition != 2025 or gloss is None:
        return ""
    return escape(", ".join(gloss.english_terms[:most]))


def _list(heading: str, items: Sequence[str]) -> list[Block]:
    return section(bold(heading), *(f"• {item}" for item in items if item)) if items else []


def _before(detail: Detail, page: Page) -> list[str]:
    """The 2020 codes that it came from, with those that the official table misses."""
    text, entry, catalogue = Phrases("codes", page.say), detail.entry, page.knowledge.catalogue
    if entry.edition != 2025:
        return []
    moved = [
        f"{page.code(old)}, {text('moved')}: {escape(page.say(move.english, move.indonesian))}"
        for move in load_history().moves
        if move.new == entry.code
        and (old := catalogue.get(move.old, 2020))
        and old not in detail.predecessors
    ]
    linked = [old for old in detail.predecessors if entry in inheritance(old, catalogue).successors]
    return [*_titles(linked, page, most=8), *moved]


def _titles(entries: Sequence[Entry], page: Page, most: int) -> list[str]:
    rest = ", ".join(entry.code for entry in entries[most:])
    return [page.titled(entry) for entry in entries[:most]] + ([rest] if rest else [])


def _excluded(excluded: Excluded) -> str:
    see = ", ".join(bold(entry.code) for entry in excluded.see)
    return escape(excerpt(excluded.text, (), 240)) + (f" → {see}" if see else "")


def _pointed_to(excluded: Excluded, page: Page) -> str:
    """The codes that an exclusion sends the reader to, under their English names."""
    names = ((entry.code, _english_name(entry, excluded.text, page)) for entry in excluded.see)
    return "; ".join(f"{bold(code)} {escape(name)}" for code, name in names)


def _english_name(entry: Entry, words: str, page: Page) -> str:
    """Only five-digit codes have one, so a small group goes by those in it that fit the words."""
    catalogue, leaves = page.knowledge.catalogue, [entry]
    while leaves and not leaves[0].is_leaf:
        leaves = [child for group in leaves for child in catalogue.children(group)]
    if len(entry.code) <= 2 or len(leaves) > _SMALL_GROUP:
        return division_name(entry.code) or entry.title
    if len(leaves) > _NAMES_A_GROUP:
        best = [hit.entry for hit in page.knowledge.search.rank(words, leaves)]
        leaves = list(dict.fromkeys([*best, *leaves]))
    names = [name for leaf in leaves if (name := catalogue.english_name(leaf))]
    return listed(names, _NAMES_A_GROUP) or entry.title
