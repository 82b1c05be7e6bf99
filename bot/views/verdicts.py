"""The verdict that opens every answer about codes, and the small print folded under it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf

from bot.base.reply import Block
from bot.views.blocks import bold, context, escape, fold, section, table
from bot.views.company import company_facts
from bot.views.conversions import deed_lines
from bot.views.edition_findings import is_plain_from_the_row
from bot.views.findings import change_name, coverage, merged
from bot.views.licences import licence_cell
from bot.views.page import Page
from bot.views.phrases import Phrases, Worded
from bot.views.verdict_words import headline, ownership_cell
from tools.base.language import Language
from tools.base.text import listed, shorten
from tools.kbli.catalogue import Entry
from tools.kbli.company import Profile
from tools.rules.audit import Audit
from tools.rules.findings import RISK_NOTES, Finding, Line, titled
from tools.rules.restrictions import Restricted
from tools.rules.verdict import Verdict, is_gap

# Three codes then fit in 1,100 characters, with room for the lines that a reply adds.
_CHARACTERS, _CHARACTERS_A_FURTHER_CODE = 910, 200
_MOST_ROWS = 25
_FOLDED_CHARACTERS = 4_500

_Words = Callable[[Finding], Worded]


@dataclass(frozen=True)
class VerdictBlocks:
    """The parts of a verdict in reading order, so that a view can put its own between them."""

    headline: list[Block]
    table: list[Block]
    warnings: list[Block]
    """The capital, the deed, and what needs action."""
    fold: list[Block]
    complete: bool
    """Every code and every finding is somewhere in the blocks."""

    @property
    def top(self) -> list[Block]:
        return [*self.headline, *self.table, *self.warnings]


def verdict_blocks(
    audit: Audit,
    page: Page,
    standings: Mapping[int, str] | None = None,
    also_cited: Sequence[Finding] = (),
    unabridged: bool = False,
    with_deed: bool = True,
) -> VerdictBlocks:
    """`standings` go beside the numbered lines.

    `also_cited` are findings that the caller shows, whose bases belong with the others.
    `unabridged` is for the terminal, which has no limits and no workbook to hold the rest.
    """
    say, text = page.say, Phrases("verdicts", page.say)
    findings = merged(audit.findings)
    words = cache(page.worded)  # A long list has more findings than will be shown.
    serious = [finding for finding in findings if finding.severity != "note"]
    name = f"{bold(shorten(audit.name, 80))}\n" if audit.name else ""
    head = name + bold(headline(audit, len(serious), say))
    listed_verdicts = audit.verdicts if unabridged else audit.verdicts[:_MOST_ROWS]
    rows = _rows(listed_verdicts, audit.profile, page, standings or {})
    more_rows = page.more(len(audit.lines) - len(listed_verdicts))
    deed, deed_details = deed_lines(audit.deed if with_deed else None, page.knowledge, say)
    capital = [*_capital(audit, words, text), *deed]

    used = len(head) + sum(map(len, capital)) + sum(len(" | ".join(row)) + 1 for row in rows)
    used += len(company_facts(audit.profile, say))
    room = _CHARACTERS + _CHARACTERS_A_FURTHER_CODE * max(len(listed_verdicts) - 3, 0) - used
    urgent = _by_urgency(findings, audit, page)
    shown, advice = _what_fits(
        urgent if unabridged else urgent[:_MOST_ROWS], words, inf if unabridged else room
    )
    rest = [finding for finding in findings if finding not in shown]
    kept = _what_folds(rest, words, inf if unabridged else _FOLDED_CHARACTERS)
    waiting = sum(finding.severity != "note" for finding in rest)
    title = "fold" if not waiting else "fold_with_one" if waiting == 1 else "fold_with_more"
    folded = [
        *advice,
        *kept.values(),
        page.more(len(rest) - len(kept)),
        *deed_details,
        *_official_titles(listed_verdicts, text),
        *_bases([*shown, *kept, *also_cited], words, text, by_code=len(audit.lines) > 1),
        escape(coverage(audit, say)),
    ]
    return VerdictBlocks(
        section(head),
        [table(rows), *context(more_rows)] if audit.lines else [],
        [*section(*capital), *(block for line in shown.values() for block in section(line))],
        fold(text(title, count=waiting), context(*folded)),
        complete=not more_rows and len(kept) == len(rest),
    )


def activity_name(entry: Entry, page: Page, longest: int = 52) -> str:
    """Our own name for an English reader, and for an official title that is too long."""
    gloss = page.knowledge.catalogue.glossary.get(entry.code) if entry.edition == 2025 else None
    title = gloss.indonesian if gloss and len(entry.title) > longest else entry.title
    return shorten(page.say(gloss.english, title) if gloss else title, longest)


def _rows(
    verdicts: Sequence[Verdict], profile: Profile, page: Page, standings: Mapping[int, str]
) -> list[list[str]]:
    text = Phrases("verdicts", page.say)
    rows = [[text("code"), text("activity"), text("foreign_owners"), text("licence")]]
    for index, verdict in enumerate(verdicts):
        code, activity = _code_and_activity(verdict.line, page)
        standing = f" ({standings[index]})" if standings.get(index) else ""
        rows.append([code, activity + standing, *_cells(verdict, page.say)])
    local = profile.foreign_owned is False
    return [[*row[:2], row[3]] for row in rows] if local else rows


def _code_and_activity(line: Line, page: Page) -> tuple[str, str]:
    text, entry = Phrases("verdicts", page.say), line.entry
    if entry is None:
        return shorten(line.code, 20), text("not_found")
    if line.change_for_it is None:
        return line.code, activity_name(entry, page)
    change = change_name(line.change_for_it, page.say)
    if heir := line.sole_heir:
        code = line.code if heir.code == line.code else f"{line.code} → {heir.code}"
        return code, f"{activity_name(heir, page)} ({change})"
    heirs = [heir.code for heir in line.options]
    becomes = text("heirs", count=len(heirs)) if len(heirs) > 3 else ", ".join(heirs) or "?"
    becomes = listed(heirs, 1) if line.proposed and len(heirs) > 3 else becomes
    return f"{line.code} → {becomes}", f"{activity_name(entry, page)} ({change})"


def _cells(verdict: Verdict, say: Language) -> list[str]:
    ownership = verdict.if_foreign.ownership
    if not (verdict.line.options and ownership):
        return ["", ""]
    undecided = len(verdict.line.options) > 1 and not verdict.licence.rows
    depends = Phrases("verdicts", say)("depends_on_heir")
    return [
        ownership_cell(ownership, say),
        depends if undecided else licence_cell(verdict.licence, say),
    ]


def _capital(audit: Audit, words: _Words, text: Phrases) -> list[str]:
    found = [finding for finding in audit.findings if finding.kind == "investment"]
    if all(verdict.barred for verdict in audit.verdicts):
        return []
    label = "capital" if audit.held or len(audit.lines) == 1 else "capital_for_one"
    return [
        f"*{text('capital_for' if len(found) > 1 else label, codes=listed(finding.codes, 4))}:* "
        + escape(words(finding).message)
        for finding in found
    ]


def _by_urgency(findings: Sequence[Finding], audit: Audit, page: Page) -> list[Finding]:
    """Without what the table has said, and what changes nothing, as for a code that is barred."""
    barred = {verdict.line.code for verdict in audit.verdicts if verdict.barred}

    def bars(finding: Finding) -> bool:
        limit = finding.detail
        whole = isinstance(limit, Restricted) and limit.reach == "whole"
        return whole and finding.severity != "note" and barred.issuperset(finding.codes)

    def moot(finding: Finding) -> bool:
        if finding.kind == "edition_inferred" and finding.severity == "note":
            return not any(map(page.knowledge.catalogue.changed_meaning, finding.codes))
        if finding.kind in ("retired", "split", "reused_number") and finding.severity == "note":
            return is_plain_from_the_row(finding)
        about_filing = isinstance(finding.detail, Restricted) or finding.kind == "scale_unavailable"
        return about_filing and barred.issuperset(finding.codes) and not bars(finding)

    wanted = (f for f in findings if f.kind not in (*RISK_NOTES, "investment") and not moot(f))
    return sorted(
        wanted,
        key=lambda f: (f.severity != "blocks", not bars(f), f.severity == "note", not is_gap(f)),
    )


def _what_fits(
    findings: Sequence[Finding], words: _Words, room: float
) -> tuple[dict[Finding, str], list[str]]:
    """The lines to show, and the advice on them that is left for the fold.

    Room goes to warnings, then to advice, which is given once, and last to notes.
    """
    shown: dict[Finding, str] = {}

    def fits(finding: Finding, advice: str = "") -> bool:
        nonlocal room
        line = _line(finding, words(finding).message, advice)
        needed = len(line) - len(shown.get(finding, "")) + 1
        if needed > room and (shown or finding.severity != "blocks"):
            return False
        shown[finding], room = line, room - needed
        return True

    warnings = [f for f in findings if f.severity != "note" or is_gap(f)]
    fitting = [finding for finding in warnings if fits(finding)]
    first_advised = {words(finding).action: finding for finding in reversed(fitting)}
    left_over = [
        f"• {escape(listed(finding.codes, 4))} → {escape(advice)}"
        for advice, finding in reversed(first_advised.items())
        if advice and not fits(finding, advice)
    ]
    if fitting == warnings:
        for note in (finding for finding in findings if finding not in warnings):
            fits(note)
    return shown, left_over


def _line(finding: Finding, message: str, advice: str) -> str:
    marks = {"blocks": "🛑", "review": "⚠️", "note": "❔" if is_gap(finding) else "•"}
    return f"{marks[finding.severity]} {escape(message)}" + (advice and f" → {escape(advice)}")


def _what_folds(findings: Sequence[Finding], words: _Words, room: float) -> dict[Finding, str]:
    kept: dict[Finding, str] = {}
    for finding in findings:
        said = words(finding)
        if finding.kind == "investment":
            line = f"• {escape(said.action)}"
        else:
            line = _line(finding, said.message, said.action if finding.severity != "note" else "")
        if (room := room - len(line)) < 0:
            break
        kept[finding] = line
    return kept


def _official_titles(verdicts: Sequence[Verdict], text: Phrases) -> list[str]:
    """A deed needs them whole, and a table's cell may hold only our own name."""
    entries = dict.fromkeys(e for v in verdicts for e in (v.line.entry, v.line.sole_heir) if e)
    titles = [
        escape(titled(entry)) + (f" (KBLI {entry.edition})" if entry.edition != 2025 else "")
        for entry in entries
        if entry.edition != 2017  # Its titles are not on file.
    ]
    return [f"*{text('official_titles')}:*", *titles] if titles else []


def _bases(findings: Sequence[Finding], words: _Words, text: Phrases, by_code: bool) -> list[str]:
    codes: dict[str, dict[str, None]] = {}
    for finding in findings:
        if basis := words(finding).basis:
            codes.setdefault(basis, {}).update(dict.fromkeys(finding.codes if by_code else ()))
    lines = [escape(f"{listed(codes[basis], 4)}: {basis}".lstrip(": ")) for basis in codes]
    return [f"*{text('basis')}:*", *lines] if lines else []
