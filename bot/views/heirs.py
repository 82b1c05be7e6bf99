"""What each old code of one client becomes, with a menu of heirs for each split."""

from collections.abc import Sequence

from bot.base.actions.clients import ChooseHeirs, PreviewDraft
from bot.base.reply import Block
from bot.views.blocks import actions, bold, button, context, escape, plain, section, size
from bot.views.page import Page
from bot.views.phrases import Phrases
from tools.base.language import Language
from tools.base.text import listed, shorten
from tools.clients.conversions import Conversion
from tools.clients.drafts import Draft
from tools.kbli.catalogue import Entry
from tools.rules.findings import Line, titled

_MOST_MENUS, _MOST_OPTIONS, _MOST_LINES = 20, 100, 25
_EXPLAINED = 4
# A choice adds to its message, which must still be one: this leaves room for ten heirs a menu.
_MESSAGE_BYTES, _ROOM_TO_CHOOSE, _MENUS_A_MESSAGE, _MOST_CHOSEN = 11_000, 850, 10, 10


def guide_messages(draft: Draft, page: Page) -> list[list[Block]]:
    """Which menus share a message does not depend on what is chosen in them."""
    text, name = Phrases("migration", page.say), draft.saved.client.name
    splits = draft.splits[:_MOST_MENUS]
    done = [conversion_line(each, page) for each in draft.conversions if each.line.sole_heir]
    kind = "guide_one" if len(draft.splits) == 1 else "guide"
    messages = [
        [
            *section(text(kind, name=bold(name), count=len(draft.splits))),
            *section(*done[:_MOST_LINES], page.more(len(done) - _MOST_LINES)),
        ]
    ]
    closing = _closing(draft, page)
    room, menus = _MESSAGE_BYTES - size([*messages[0], *closing]), 0
    for each in splits:
        needed = size(_split(Conversion(each.line, ()), draft, page)) + _ROOM_TO_CHOOSE
        if needed > room or menus == _MENUS_A_MESSAGE:
            messages.append([])
            room, menus = _MESSAGE_BYTES - size(closing), 0
        messages[-1] += _split(each, draft, page)
        room, menus = room - needed, menus + 1
    messages[-1] += closing
    return messages


def message_with_menu(draft: Draft, menu: ChooseHeirs, page: Page) -> list[Block]:
    messages = guide_messages(draft, page)
    return next((m for m in messages if any(b.get("block_id") == menu.value for b in m)), [])


def conversion_line(conversion: Conversion, page: Page) -> str:
    heirs = "; ".join(page.titled(heir, 90) for heir in conversion.heirs)
    return f"✅ {conversion.line.code} → {heirs}"


def why_first(line: Line, business: str | None, say: Language) -> str:
    """Plain text."""
    text = Phrases("migration", say)
    if line.ranked and business:
        return text("first_by_business", business=shorten(business, 100))
    keeps_number = line.options[0].code == line.code and line.change != "reused"
    return text("first_by_number" if keeps_number else "first_by_chance")


def _split(conversion: Conversion, draft: Draft, page: Page) -> list[Block]:
    text, line, client = Phrases("migration", page.say), conversion.line, draft.saved.client
    assert line.entry
    action = ChooseHeirs(owner=draft.owner, client_id=draft.saved.id, old_code=line.code, chosen=[])
    options = {heir: _option(heir) for heir in line.successors[:_MOST_OPTIONS]}
    chosen = [heir for heir in conversion.heirs if heir in options][:_MOST_CHOSEN]
    menu: Block = {
        "type": "multi_static_select",
        "action_id": action.action_id,
        "placeholder": plain(text("choose")),
        "options": list(options.values()),
        "max_selected_items": _MOST_CHOSEN,
    }
    if chosen:
        menu["initial_options"] = [options[heir] for heir in chosen]
    mark = "✅" if chosen else "❓"
    becomes = listed((bold(heir.code) for heir in chosen), _MOST_CHOSEN)
    (head,) = section(
        f"{mark} {page.titled(line.entry, 90)} → {becomes or text('heirs', count=len(options))}",
        accessory=menu,
    )
    explained = line.successors[:_EXPLAINED]
    return [
        head | {"block_id": action.value},
        *context(
            *(_told_apart(heir, line, client.business or "", page) for heir in explained),
            text("more_in_menu", count=len(options) - len(explained))
            if len(options) > len(explained)
            else "",
            escape(why_first(line, client.business, page.say)) if line.options else "",
        ),
    ]


def _option(heir: Entry) -> Block:
    return {"text": plain(titled(heir)), "value": heir.code}


def _told_apart(heir: Entry, line: Line, business: str, page: Page) -> str:
    text, search = Phrases("migration", page.say), page.knowledge.search
    if heir in line.brokerage:
        return f"• {page.titled(heir, 80)}: {text('for_middlemen')}"
    others: Sequence[Entry] = [other for other in line.successors if other != heir]
    covers = page.quoted(search.evidence(heir, business, 130))
    rival = next((x for x in search.contrast(heir, others, business) if x.see), None)
    but = rival and text("but_not", words=page.quoted(rival.text, 80), see=listed(rival.see, 2))
    return " ".join(filter(None, (f"• {page.titled(heir, 80)}", covers, but)))


def _closing(draft: Draft, page: Page) -> list[Block]:
    text, first = Phrases("migration", page.say), draft.splits[0].line
    later = len(draft.splits) - _MOST_MENUS
    example = f"{first.code} → {first.successors[0].code}" if first.successors else ""
    leads_on = PreviewDraft(owner=draft.owner, client_id=draft.saved.id)
    return [
        *context(
            text("later_splits", count=later) if later > 0 else "",
            text("or_type", name=escape(draft.saved.client.name), example=example),
        ),
        *actions(button(text("preview"), leads_on, primary=True)),
    ]
