"""A code's permits: one scope at one scale, with menus for the others."""

import re
from collections.abc import Sequence
from math import inf
from typing import Literal

from bot.base.actions.permits import PickPermits
from bot.base.reply import Block
from bot.views.blocks import bold, context, escape, fold, plain, section
from bot.views.drawn import view
from bot.views.page import Page
from bot.views.permit_lists import Lists
from bot.views.phrases import Phrases, sentence
from bot.views.verdicts import verdict_blocks
from bot.views.wording import word
from tools.base.language import Language
from tools.base.text import listed, shorten
from tools.menu.permits import Permits, SupportingPermit
from tools.reference.permit_scopes import is_whole
from tools.reference.permits import (
    SCALES,
    Authority,
    Listing,
    Row,
    Scope,
)

_SHOWN = 330
_MOST_OPTIONS, _MOST_ROWS, _MOST_ISSUERS, _MOST_SUPPORTING = 100, 3, 5, 10
_ONLY_THE_NIB = re.compile(r"(?i)OSS hanya menerbitkan NIB")
_COPIED_DESCRIPTION = re.compile(r":\s*Kelompok ini mencakup.*")
_AT_PORTS = re.compile(r"(?i)\b(?:pelabuhan|bandar udara)\b")
_ENGLISH_ISSUERS = {
    "Menteri/Kepala Badan": "minister",
    "Gubernur": "governor",
    "Bupati/Walikota": "regent",
}


@view.register
def _permits(permits: Permits, page: Page) -> list[Block]:
    return permit_blocks(permits, page)


def permit_blocks(
    permits: Permits, page: Page, other_scopes: Sequence[Permits] | None = None
) -> list[Block]:
    """`other_scopes` is for the terminal, which has no menus or folds and so gets everything."""
    text, listing = Phrases("permits", page.say), permits.listing
    unabridged = other_scopes is not None
    lists = Lists(page, inf if unabridged else _SHOWN)
    head = f"*{text('button')}:* {page.titled(permits.entry, 90)}"
    for each in (permits, *(other_scopes or ())):
        lists.shown += section(head if each is permits else "", *_scope_lines(each, page))
        for row in each.rows if unabridged else each.rows[:_MOST_ROWS]:
            lists.shown += section(*_row_lines(row, each, page))
            if not each.missing:
                lists.add(row)
        lists.shown += section(*_other_scales(each, page))
    hidden = 0 if unabridged else len(permits.rows) - _MOST_ROWS
    notes = [
        text("more_rows", count=hidden) if hidden > 0 else "",
        f"❔ {word(permits.missing, page.say)}" if permits.missing else "",
        f"⚠️ {text('disputed')}" if permits.disputed else "",
        _supporting_line(listing, text),
    ]
    lists.folded += _supporting_list(listing, text, inf if unabridged else _MOST_SUPPORTING)
    drawn = permits.checked and verdict_blocks(permits.checked, page, unabridged=unabridged)
    return [
        *(drawn.top if drawn else ()),
        *lists.shown,
        *section(*notes),
        *fold(text("fold"), section(*lists.folded)),
        *_menus(permits, page),
        *context(_source(listing, page)),
        *(drawn.fold if drawn else ()),
    ]


@view.register
def _supporting_permit(result: SupportingPermit, page: Page) -> list[Block]:
    text, permit = Phrases("permits", page.say), result.listing.supporting[result.at]
    lists = Lists(page, _SHOWN * 2)
    lists.add(permit)
    issuers = _issuers(permit.issuers(None), permit.sector, page.say)
    return [
        *section(bold(shorten(permit.name, 200)), text("may_apply", code=result.entry.code)),
        *section(issuers),
        *lists.shown,
        *fold(text("fold"), section(*lists.folded)),
        *context(_source(result.listing, page)),
    ]


def _scope_lines(permits: Permits, page: Page) -> list[str]:
    text, scope, scopes = Phrases("permits", page.say), permits.scope, permits.listing.scopes
    if scope is None:
        return []
    name, lines = escape(_scope_name(scope, scopes, text, 140)), []
    if len(scopes) > 1:
        which = "scope_guessed" if permits.guessed else "scope_of"
        lines.append(text(which, name=name, number=permits.at + 1, count=len(scopes)))
    elif scope.name and not is_whole(scope):
        lines.append(text("only_scope", name=name))
    if not permits.rows:
        others = [_scope_name(s, scopes, text, 70) for s in scopes if s.at(permits.scale)]
        scale = _scale_name(permits.scale or "", page.say)
        lines.append(f"⚠️ {text('no_row' if len(scopes) == 1 else 'no_row_here', scale=scale)}")
        lines += [text("rows_elsewhere", scopes=escape(listed(others, 2)))] if others else []
    return lines


def _scope_name(scope: Scope, scopes: Sequence[Scope], text: Phrases, longest: int) -> str:
    name = text("whole_code") if is_whole(scope) else _COPIED_DESCRIPTION.sub("", scope.name)
    if sum(other.name == scope.name for other in scopes) > 1 and scope.rows:
        issuers = (each.name for each in scope.rows[0].issuers(False))
        name = f"{name} ({listed(dict.fromkeys(issuers), 2) or scope.ministry})".removesuffix(" ()")
    return shorten(name.strip() or text("unnamed_scope"), longest)


def _row_lines(row: Row, permits: Permits, page: Page) -> list[str]:
    text, say = Phrases("permits", page.say), page.say
    scale = escape(sentence(text("at_scale", scale=_scale_name(row.scale, say))))
    lines = [f"*{scale}:* {escape(_licence(row, say))}"]
    if permits.missing:
        return lines
    facts = {
        "document": listed(row.documents, 3),
        "land_area": row.land_area,
        "time": _time(row, text) or text("not_given"),
        "validity": row.validity,
    }
    lines += [f"*{text(name)}:* {escape(shorten(v, 200))}" for name, v in facts.items() if v]
    ministry = permits.scope.ministry if permits.scope else ""
    lines.append(_issuers(row.issuers(permits.profile.foreign_owned), ministry, say))
    if any(map(_ONLY_THE_NIB.search, row.requirements)):
        lines.append(f"⚠️ {text('only_the_nib')}")
    return lines


def _licence(row: Row, say: Language) -> str:
    """In the verdict's words, unless OSS names a licence that the level does not imply."""
    named = " + ".join(["NIB", *(name for name in row.licences if name != "NIB")])
    usual = Phrases("licences", say)(row.level) if row.level else ""
    if usual and all(name in usual for name in row.licences) and ("+" in usual) == ("+" in named):
        return usual
    return Phrases("permits", say)("risk_as_listed", risk=row.risk or "?", licences=named)


def _time(row: Row, text: Phrases) -> str:
    if days := re.fullmatch(r"(?i)(\d+) hari", row.time):
        return text("one_day" if days[1] == "1" else "days", count=days[1])
    return row.time


def _issuers(authorities: Sequence[Authority], ministry: str, say: Language) -> str:
    text, cases = Phrases("permits", say), dict[str, list[str]]()
    if len({each.name for each in authorities}) == 1 and not all(a.when for a in authorities):
        authorities = [Authority(name=authorities[0].name)]
    for each in sorted(authorities, key=lambda each: (not each.when, each.when != "PMA")):
        otherwise = text("otherwise") if len(authorities) > 1 else ""
        cases.setdefault(shorten(each.when, 110) or otherwise, []).append(each.name)

    def named(name: str) -> str:
        return text(_ENGLISH_ISSUERS[name]) if name in _ENGLISH_ISSUERS else shorten(name, 80)

    said = [
        escape(" / ".join(map(named, names)) + (when and f" ({when})"))
        for when, names in list(cases.items())[:_MOST_ISSUERS]
    ]
    if len(cases) > _MOST_ISSUERS:
        said.append(text("more_on_oss", count=len(cases) - _MOST_ISSUERS))
    sector = f" · {text('sector')}: {escape(shorten(ministry, 80))}" if ministry else ""
    return f"*{text('issued_by')}:* {'; '.join(said) or text('not_given')}{sector}"


def _other_scales(permits: Permits, page: Page) -> list[str]:
    """When nobody has said which it is."""
    if permits.profile.scale or permits.scope is None or permits.scale is None:
        return []
    text, alike = Phrases("permits", page.say), dict[str, dict[str, None]]()
    unusual = dict.fromkeys(row.scale for row in permits.scope.rows if row.scale not in SCALES)
    for scale in (scale for scale in (*SCALES, *unusual) if scale != permits.scale):
        said = [
            ", ".join(filter(None, [_licence(row, page.say), _time(row, text)]))
            for row in permits.scope.at(scale)
        ]
        for each in said or [Phrases("licences", page.say)("not_offered")]:
            alike.setdefault(each, {})[_scale_choice(scale, permits, page.say)] = None
    return [
        f"*{escape(sentence(', '.join(scales)))}:* {escape(said)}" for said, scales in alike.items()
    ]


def _scale_name(scale: str, say: Language) -> str:
    return Phrases("licences", say)(scale) if scale in SCALES else shorten(scale, 40) or "?"


def _scale_choice(scale: str, permits: Permits, say: Language) -> str:
    if scale == "large" and permits.profile.foreign_owned is None:
        return Phrases("permits", say)("large_or_pma")
    return _scale_name(scale, say)


def _supporting_line(listing: Listing, text: Phrases) -> str:
    if not listing.supporting:
        return f"*{text('supporting')}:* {text('none_listed')}" if listing.as_of else ""
    return f"*{text('supporting')}:* {text('may_apply_count', count=len(listing.supporting))}"


def _supporting_list(listing: Listing, text: Phrases, most: float) -> list[str]:
    if not (permits := listing.supporting):
        return []
    lines = [f"• {escape(shorten(p.name, 160))}" for at, p in enumerate(permits) if at < most]
    more = text("more_in_menu", count=len(permits) - len(lines))
    in_regencies = any(
        _AT_PORTS.search(permit.name) and any("Bupati" in a.name for a in permit.authorities)
        for permit in permits
    )
    return [
        bold(text("supporting")),
        *lines,
        more if len(permits) > len(lines) else "",
        text("listed_for_code") + (f" {text('not_only_ports')}" if in_regencies else ""),
    ]


def _menus(permits: Permits, page: Page) -> list[Block]:
    text, scopes = Phrases("permits", page.say), permits.listing.scopes
    scope_names = {
        at: f"{at + 1}. {_scope_name(scope, scopes, text, 65)}" for at, scope in enumerate(scopes)
    }
    scales = {
        at: sentence(_scale_choice(scale, permits, page.say))
        for at, scale in enumerate(SCALES)
        if scale != permits.scale and permits.scope and permits.scope.at(scale)
    }
    supporting = dict(enumerate(each.name for each in permits.listing.supporting))
    fixed_scale = permits.profile.foreign_owned or permits.missing
    return [
        *_menu("scope", scope_names if len(scopes) > 1 else {}, permits, page),
        *_menu("scale", {} if fixed_scale else scales, permits, page),
        *_menu("supporting", supporting, permits, page),
    ]


def _menu(
    name: Literal["scope", "scale", "supporting"],
    labels: dict[int, str],
    permits: Permits,
    page: Page,
) -> list[Block]:
    foreign = permits.profile.foreign_owned
    action = PickPermits(
        menu=name,
        code=permits.entry.code,
        scope=permits.at,
        owners="unknown" if foreign is None else "foreign" if foreign else "local",
        scale=permits.profile.scale or "unknown",
        language=page.say,
    )
    options = [{"text": plain(label), "value": str(at)} for at, label in labels.items()]
    menu = {
        "type": "static_select",
        "action_id": action.action_id,
        "placeholder": plain(Phrases("permits", page.say)(f"pick_{name}")),
        "options": options[:_MOST_OPTIONS],
    }
    return [{"type": "actions", "block_id": action.value, "elements": [menu]}] if options else []


def _source(listing: Listing, page: Page) -> str:
    text = Phrases("permits", page.say)
    as_of = listing.as_of or page.knowledge.facts.risk_source.as_of
    link = f"<{listing.url}|{text('link')}>"
    return f"{link} · {text('as_listed' if listing.as_of else 'levels_as_of', as_of=str(as_of))}"
