"""Works out what a finished turn leaves for the next."""

from dataclasses import replace

from bot.base.memory import KnownCompany, Memory, ThreadState
from bot.base.request import MAX_MESSAGE
from bot.routes.asked import Asked, Handled
from bot.views.for_model import in_words
from tools.base.text import shorten
from tools.clients.changes import Change, CodeChange
from tools.kbli.company import Profile
from tools.menu.find_clients import ClientCard
from tools.reading.codes import typed_codes
from tools.rules.audit import Audit

_CODES_REMEMBERED = 300
_CODES_ON_SCREEN = 20


def remember(handled: Handled, turn: Asked) -> Memory:
    if handled.ending == "bad_input":
        return Memory(state=turn.state.model_copy(update={"language": turn.language}))
    results, click = handled.results, turn.request.click
    offered = [(entry.code, entry.edition) for result in results for entry in result.entries()]
    earlier = {code for past in turn.past for code in past.memory.returned}
    overheard = {each.ts: shorten(each.text, MAX_MESSAGE) for each in handled.overheard or ()}
    company = _company_after(handled, turn)
    shown_list = only_list(handled)
    state = ThreadState(
        company=company,
        supposed=KnownCompany.of(handled.supposed) if handled.supposed else None,
        language=turn.language,
        on_screen=list(dict.fromkeys(offered))[:_CODES_ON_SCREEN] or turn.state.on_screen,
        list_turn=turn.id if shown_list else turn.state.list_turn,
        asked_back=any(result.asks_back() for result in results),
        heard_up_to=turn.state.heard_up_to if handled.overheard is None else turn.request.ts,
    )
    typed = typed_codes("\n".join([*overheard.values(), turn.message]))
    return Memory(
        state=state,
        asked=f"(pressed {click.name})" if click else turn.message,
        overheard=overheard,
        typed=list(typed.values())[:_CODES_REMEMBERED],
        shown=[in_words(result.recap(), turn.knowledge) for result in results],
        returned=list(dict.fromkeys([*offered, *turn.given.codes - earlier]))[:_CODES_REMEMBERED],
        proposals=[proposal for result in results if (proposal := result.proposal_id())],
        confidential=is_confidential(handled, turn),
        saveable=_saveable(shown_list, handled, company.profile) if shown_list else None,
    )


def _company_after(handled: Handled, turn: Asked) -> KnownCompany:
    cards = [result for result in handled.results if isinstance(result, ClientCard)]
    company = cards[0].audit.profile if len(cards) == 1 else handled.company
    return turn.state.company if company is None else KnownCompany.of(company)


def is_confidential(handled: Handled, turn: Asked) -> bool:
    """The model can repeat any client record that the thread has shown it."""
    may_repeat = handled.route == "model" and any(past.memory.confidential for past in turn.past)
    from_a_record = turn.state.names_a_client and any(each.entries() for each in handled.results)
    shown = any(result.confidential for result in handled.results)
    return may_repeat or from_a_record or handled.confidential or shown


def only_list(handled: Handled) -> Audit | None:
    lists = [shown for result in handled.results if (shown := result.saveable())]
    return lists[0] if len(lists) == 1 else None


def _saveable(shown: Audit, handled: Handled, company: Profile) -> Change:
    add = [CodeChange.of(line) for line in shown.lines if line.entry and line.entry.is_leaf]
    # What a question only supposed must not be saved as the client's.
    from_a_paper = shown.name or handled.kind == "file"
    profile = shown.profile if from_a_paper else replace(company, business=shown.profile.business)
    return Change.with_profile(profile, add=add, nib=shown.nib)
