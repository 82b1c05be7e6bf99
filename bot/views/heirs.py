"""What each old code of one client becomes, with a menu of heirs for each split."""

from bot.base.actions.clients import ChooseHeirs, PreviewDraft
from bot.base.reply import Block
from bot.views.blocks import actions, bold, button, context, escape, plain, section, size
from bot.views.conversions import deed_words, heir_hint, heir_name, why_first
from bot.views.page import Page
from bot.views.phrases import Phrases, sentence
from tools.base.language import Language
from tools.base.text import listed
from tools.clients.conversions import Conversion
from tools.clients.drafts import Draft
from tools.kbli.catalogue import Entry
from tools.rules.deed import DeedAdvice, deed_advice
from tools.rules.findings import Line, titled

_MOST_MENUS, _MOST_OPTIONS, _MOST_LINES = 20, 100, 20
_EXPLAINED, _HINTED = 4, 12
_MENUS_A_MESSAGE, _MOST_CHOSEN = 10, 10
# Choices add to a message, which must still be one, and so must the last with its closing lines.
_MESSAGE_BYTES, _ROOM_TO_CHOOSE = 9_300, 1_000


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
    room, menus = _MESSAGE_BYTES - size(messages[0]), 0
    for each in splits:
        needed = size(_split(Conversion(each.line, ()), draft, page)) + _ROOM_TO_CHOOSE
        if needed > room or menus == _MENUS_A_MESSAGE:
            messages.append([])
            room, menus = _MESSAGE_BYTES, 0
        messages[-1] += _split(each, draft, page)
        room, menus = room - needed, menus + 1
    messages[-1] += _closing(draft, page)
    return messages


def message_with_menu(draft: Draft, menu: ChooseHeirs, page: Page) -> list[Block]:
    messages = guide_messages(draft, page)
    return next((m for m in messages if any(b.get("block_id") == menu.value for b in m)), [])


def conversion_line(conversion: Conversion, page: Page) -> str:
    heirs = "; ".join(page.titled(heir, 90) for heir in conversion.heirs)
    return f"✅ {conversion.line.code} → {heirs}"


def reason(line: Line, say: Language) -> str:
    """Why an heir is proposed, or none is."""
    return sentence(why_first(line, say)).rstrip(".") + "."


def _split(conversion: Conversion, draft: Draft, page: Page) -> list[Block]:
    text, line, client = Phrases("migration", page.say), conversion.line, draft.saved.client
    assert line.entry
    action = ChooseHeirs(owner=draft.owner, client_id=draft.saved.id, old_code=line.code, chosen=[])
    options = {
        heir: _option(line, heir, rank, page)
        for rank, heir in enumerate(line.successors[:_MOST_OPTIONS])
    }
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
    proposed = f"{text('proposed', code=line.proposed.code)} " if line.proposed else ""
    return [
        head | {"block_id": action.value},
        *context(
            escape(proposed + reason(line, page.say)),
            *(_told_apart(heir, line, client.business or "", page) for heir in explained),
            text("more_in_menu", count=len(options) - len(explained))
            if len(options) > len(explained)
            else "",
        ),
    ]


def _option(line: Line, heir: Entry, rank: int, page: Page) -> Block:
    option = {"text": plain(titled(heir)), "value": heir.code}
    if rank >= _HINTED:
        return option
    return option | {"description": plain(heir_hint(line, heir, page.knowledge, page.say))}


def _told_apart(heir: Entry, line: Line, business: str, page: Page) -> str:
    """Our short name, the official words, and any of those that point to a sister code."""
    text, search = Phrases("migration", page.say), page.knowledge.search
    name = f"• {bold(heir.code)} {escape(heir_name(line, heir, page.knowledge, page.say))}"
    if heir in line.brokerage:
        return f"{name}: {text('for_middlemen')}"
    others = [other for other in line.successors if other != heir]
    contrasts = search.contrast(heir, others, business)
    rival = next((x for x in contrasts if any(o.code.startswith(x.see) for o in others)), None)
    but = rival and text("but_not", words=page.quoted(rival.text, 80), see=listed(rival.see, 2))
    return f"{name}: {page.quoted(search.evidence(heir, business, 130))} {but or ''}".rstrip()


def deed_blocks(advice: DeedAdvice | None, page: Page) -> list[Block]:
    """Whether the deed must be amended, why, and what to do next."""
    if advice is None:
        return []
    words = deed_words(advice, page.knowledge, page.say)
    steps = (f"{number}. {escape(step)}" for number, step in enumerate(words.steps, start=1))
    return [
        *section(f"{bold(words.answer)} {escape(words.why)}"),
        *context(*steps, page.basis(words.basis)),
    ]


def _closing(draft: Draft, page: Page) -> list[Block]:
    text, first = Phrases("migration", page.say), draft.splits[0].line
    later = len(draft.splits) - _MOST_MENUS
    example = f"{first.code} → {first.successors[0].code}" if first.successors else ""
    leads_on = PreviewDraft(owner=draft.owner, client_id=draft.saved.id)
    return [
        *deed_blocks(deed_advice([each.line for each in draft.conversions], draft.chosen), page),
        *context(
            text("later_splits", count=later) if later > 0 else "",
            text("or_type", name=escape(draft.saved.client.name), example=example),
        ),
        *actions(button(text("preview"), leads_on, primary=True)),
    ]
