"""A filtered list of codes, and the alternatives to one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, get_args

from bot.base.reply import Attachment, Block
from bot.views.blocks import bold, context, escape, fold, section, table
from bot.views.codes import everyday_examples
from bot.views.drawn import Drawn, view
from bot.views.findings import ownership_json
from bot.views.licences import licence_cell
from bot.views.page import Page
from bot.views.phrases import Phrases, sentence
from bot.views.verdict_words import ownership_cell, who
from bot.views.verdicts import activity_name, verdict_blocks
from bot.views.workbook import Sheet, workbook
from tools.base.language import Language
from tools.base.text import listed, shorten
from tools.kbli.catalogue import Entry
from tools.kbli.sectors import division_name
from tools.menu.alternatives import Alternatives
from tools.menu.browse_codes import SHOWN, Browsed
from tools.menu.compare_codes import Side
from tools.rules.findings import RISK_NOTES
from tools.rules.ownership import UNKNOWN, Ownership, Status
from tools.rules.verdict import Verdict

_MOST_DIVISIONS, _MOST_NAMED, _MOST_NOTES = 8, 6, 20


@view.register
def _browsed(browsed: Browsed, page: Page) -> Drawn:
    if len(browsed.kept) <= SHOWN:
        return Drawn(list_blocks(browsed, page))
    summary = [table(_by_division(browsed.kept, page))]
    summary += section(Phrases("verdicts", page.say)("workbook"))
    sheets = [Sheet("KBLI 2025", *_sheet(browsed, page))]
    book: partial[Attachment] = partial(workbook, f"kbli {browsed.wanted.subject}", sheets)
    return Drawn(_around(summary, browsed, page), document=book)


def list_blocks(browsed: Browsed, page: Page) -> list[Block]:
    """Every code, however many."""
    text, local = Phrases("verdicts", page.say), browsed.wanted.profile.foreign_owned is False
    rows = [[text("code"), text("activity"), text("foreign_owners"), text("licence")]]
    open_first = browsed.wanted.standing == "open"
    for each in sorted(browsed.kept, key=lambda each: open_first and _status(each) != "open"):
        rows.append([each.line.code, activity_name(_entry(each), page), *_cells(each, page.say)])
    if local:
        rows = [[*row[:2], row[3]] for row in rows]
    return _around([table(rows)] if browsed.kept else [], browsed, page)


def code_json(each: Verdict, page: Page) -> dict[str, Any]:
    return {
        "code": each.line.code,
        "title": _entry(each).title,
        "name": page.knowledge.catalogue.english_name(_entry(each)),
        "ownership": ownership_json(each.ownership),
        "risk_levels": each.licence.levels,
    }


@view.register
def _alternatives(found: Alternatives, page: Page) -> list[Block]:
    text, original, say = Phrases("browse", page.say), found.original, page.say
    name = f"{found.entry.code} {activity_name(found.entry, page)}"
    if original.ownership:
        name += f": {ownership_cell(original.ownership, say)}"
    head = text(
        "instead_of" if found.sides else "nothing_near",
        name=name,
        who=who(original.profile, say),
    )
    barred = listed(entry.code for entry in found.also_barred)
    warning = section(f"⚠️ {text('no_way_around', code=found.entry.code)}")
    also = context(barred and text("also_barred", codes=barred))
    if not found.sides:
        return [*section(bold(head)), *also]
    drawn = verdict_blocks(found.checked, page)
    differences = [
        block
        for each in found.sides
        for block in section(
            _difference(each, found.entry, page), accessory=page.details_button(each.entry)
        )
    ]
    return [
        *section(bold(head)),
        *warning,
        *drawn.table,
        *section(bold(text("differences", code=found.entry.code))),
        *differences,
        *drawn.warnings,
        *also,
        *drawn.fold,
    ]


def _difference(side: Side, original: Entry, page: Page) -> str:
    text, glossary = Phrases("browse", page.say), page.knowledge.catalogue.glossary
    mine, theirs = (glossary.get(entry.code) for entry in (side.entry, original))
    other_kind = mine and theirs and mine.kind != theirs.kind
    does = f"{text(f'kind_{mine.kind}')} " if mine and other_kind else ""
    official = page.quoted(next(iter(side.distinctive), side.entry.title), 130)
    covers = everyday_examples(side.entry, page, 4) or official
    return f"{bold(side.entry.code)} {does}{text('covers', covers=covers)}"


def _around(blocks: Sequence[Block], browsed: Browsed, page: Page) -> list[Block]:
    text, wanted = Phrases("browse", page.say), browsed.wanted
    facts = page.knowledge.facts
    notes = [
        browsed.searched and text("searched"),
        wanted.risk and text("risk_varies"),
        wanted.standing == "closed" and text("closed_without_code"),
        text("dated", as_of=str(facts.tables["restrictions"].as_of)),
    ]
    return [
        *section(bold(_headline(browsed, page)), _breakdown(browsed, page)),
        *blocks,
        *section(*_left_out(browsed, page)),
        *_folded(browsed, page),
        *context(" ".join(note for note in notes if note)),
    ]


def _headline(browsed: Browsed, page: Page) -> str:
    text, wanted, say = Phrases("browse", page.say), browsed.wanted, page.say
    subject, profile = shorten(wanted.subject, 60), wanted.profile
    kind = "of_prefix" if subject.replace(" ", "").isdigit() else "of_words"
    standing = "capped_at" if wanted.cap else wanted.standing
    filters = [
        wanted.risk and text(f"risk_{wanted.risk}"),
        standing and text(standing, who=who(profile, say), cap=f"{wanted.cap or 0:g}"),
    ]
    if not wanted.standing and (profile.foreign_owned or profile.scale):
        filters.append(text("for_who", who=who(profile, say)))
    total = len(browsed.kept) + len(browsed.left_out)
    head = text(
        "some" if wanted.risk or wanted.standing else "one" if total == 1 else "all",
        kept=_figure(len(browsed.kept), say),
        total=_figure(total, say),
        subject=f" {text(kind, subject=subject)}" if subject else "",
    )
    return ": ".join(filter(None, [head, ", ".join(each for each in filters if each)]))


def _breakdown(browsed: Browsed, page: Page) -> str:
    """So that "open" is never read as "without conditions"."""
    if not browsed.wanted.profile.foreign_owned or not browsed.kept:
        return ""
    text, counts = Phrases("browse", page.say), Counter(_status(each) for each in browsed.kept)
    said = (
        text(f"count_{status}", count=_figure(counts[status], page.say))
        for status in reversed(get_args(Status))
        if counts[status]
    )
    return f"{', '.join(said)}."


def _left_out(browsed: Browsed, page: Page) -> list[str]:
    """Those that a reader would look for, and those that could not be judged."""
    text, wanted, groups = Phrases("browse", page.say), browsed.wanted, dict[str, list[str]]()
    for each in browsed.left_out:
        why = ""
        if wanted.standing and _status(each) == "unknown":
            why = text("ownership_unknown")
        elif wanted.risk and not each.licence.rows:
            why = text("risk_unknown")
        elif wanted.standing == "open" and _status(each) not in ("open", "conditions"):
            capped = _status(each) == "capped"
            why = text("left_capped") if capped else ownership_cell(_ownership(each), page.say)
        elif wanted.standing in ("closed", "reserved", "capped") and _status(each) != "open":
            why = text("left_limited")
        if why:
            groups.setdefault(why, []).append(each.line.code)
    lines = [f"• {sentence(why)}: {listed(codes, _MOST_NAMED)}" for why, codes in groups.items()]
    return [bold(text("left_out")), *map(escape, lines)] if lines else []


def _folded(browsed: Browsed, page: Page) -> list[Block]:
    """What "part is restricted" and the like mean for each code of a short list."""
    if len(browsed.kept) > SHOWN or browsed.wanted.profile.foreign_owned is False:
        return []
    lines = [escape(said) for each in browsed.kept for said in _conditions(each, page)]
    shown = context(*lines[:_MOST_NOTES], page.more(len(lines) - _MOST_NOTES))
    return fold(Phrases("browse", page.say)("fold"), shown)


def _conditions(each: Verdict, page: Page) -> list[str]:
    findings = (f for f in each.if_foreign.findings if f.kind not in RISK_NOTES)
    return [f"{said.message} ({said.basis})" for said in map(page.worded, findings)]


def _by_division(verdicts: Sequence[Verdict], page: Page) -> list[list[str]]:
    text, catalogue = Phrases("browse", page.say), page.knowledge.catalogue
    digits = next((n for n in (2, 3) if len({v.line.code[:n] for v in verdicts}) > 1), 4)
    groups: dict[str, list[Entry]] = {}
    for each in verdicts:
        groups.setdefault(each.line.code[:digits], []).append(_entry(each))
    largest = sorted(sorted(groups, key=lambda prefix: -len(groups[prefix]))[:_MOST_DIVISIONS])
    rows = [[text("prefix"), text("holds"), text("codes")]]
    for prefix in largest:
        group, first = catalogue.get(prefix), groups[prefix][0]
        name = division_name(prefix) or text("such_as", name=activity_name(first, page))
        if group and page.say is Language.ID:
            name = shorten(group.title, 52)
        rows.append([prefix, name, str(len(groups[prefix]))])
    if rest := len(verdicts) - sum(len(groups[prefix]) for prefix in largest):
        rows.append(["…", text("other_groups"), _figure(rest, page.say)])
    return rows


def _sheet(browsed: Browsed, page: Page) -> tuple[list[str], Iterator[list[str]]]:
    """The rows are worded as they are written, which is off the event loop."""
    text, columns = Phrases("browse", page.say), Phrases("verdicts", page.say)
    header = [columns("code"), text("title"), text("english_name")]
    header += [columns("foreign_owners"), columns("licence"), text("limits")]
    rows = (
        [
            each.line.code,
            _entry(each).title,
            page.knowledge.catalogue.english_name(_entry(each)) or "",
            *_cells(each, page.say),
            " ".join(_conditions(each, page)),
        ]
        for each in browsed.kept
    )
    return header, rows


def _cells(each: Verdict, say: Language) -> list[str]:
    return [ownership_cell(_ownership(each), say), licence_cell(each.licence, say)]


def _ownership(each: Verdict) -> Ownership:
    return each.if_foreign.ownership or UNKNOWN


def _status(each: Verdict) -> Status:
    return _ownership(each).status


def _entry(each: Verdict) -> Entry:
    return each.line.options[0]


def _figure(count: int, say: Language) -> str:
    return say(f"{count:,}", f"{count:,}".replace(",", "."))
