"""What a textbook loop would spend its first calls on, looked up before the model is asked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from bot.agent.truncation import fit
from bot.base.request import Request
from bot.routes.asked import Asked
from bot.views.company import company_facts
from bot.views.for_model import in_words
from bot.views.verdict_words import capital_for_model
from tools.base.language import Language
from tools.base.remarks import Problem
from tools.kbli.catalogue import Entry
from tools.kbli.company import GivenCode, Profile
from tools.menu.get_code import detail
from tools.menu.permits import asks_for_permits, permits_for
from tools.menu.search_codes import CANDIDATES
from tools.menu.shortlist import rule_for_model, shortlist
from tools.menu.tool import Result, label
from tools.reading.changes import supposed, updated, without_turning
from tools.reading.codes import find_codes, typed_codes
from tools.reading.markup import without_markup
from tools.reading.places import with_provinces
from tools.reading.profile_words import ADDS_A_CODE, own_words, read_profile
from tools.reading.scanner import spans_of
from tools.reading.spans import masked, plain
from tools.reference.rulebook import Note, Rule
from tools.rules.verdict import verdict
from tools.search.engine import Activity

CANDIDATE_CHARACTERS = 4_500
_DETAILED_CODES = 4
_DETAIL_CHARACTERS = 1_200
_OVERHEARD_CHARACTERS = 3_000
# A message of at most this many words leans on what was said before it.
_FOLLOW_UP_WORDS = 12
_RULES, _RULES_BESIDE_CODES = 6, 2
# For a message that seems to describe no business and matches nothing else, in case it does.
_CODES_IN_CASE = 8


@dataclass(frozen=True)
class Found:
    subject: str
    """The message, after whatever it leans on."""
    overheard: str
    codes: Sequence[GivenCode]
    words: str
    """The subject without its codes."""
    activities: Sequence[Activity]
    rules: Sequence[Rule | Note]
    """Those that are likely to answer it."""
    company: Profile
    """The thread's, with what the message states and without what it only supposes."""


def find(turn: Asked, others: Sequence[Request]) -> tuple[Asked, Found]:
    """Also returns the turn with all that the message and the thread say of the company."""
    search, rulebook = turn.knowledge.search, turn.knowledge.rulebook
    overheard = without_markup("\n".join(each.text for each in others)[-_OVERHEARD_CHARACTERS:])
    rules, subject = rulebook.find(with_provinces(turn.message)), turn.message
    if _is_short(subject):
        question = turn.past[-1].memory.words if turn.state.asked_back and not rules else ""
        subject = "\n".join(filter(None, [question, overheard, subject]))
    typed = typed_codes(overheard) | dict(turn.typed)
    codes = [typed.get(given.code, given) for given in find_codes(subject)]
    words = without_turning(subject)
    for code in {given.code for given in codes}:
        words = words.replace(code, "")
    company = updated(updated(turn.profile, overheard), turn.message)
    description = subject if _describes_business(words, bool(rules), turn) else ""
    is_follow_up = turn.state.asked_back or not (description or codes)
    turn = replace(
        turn, typed=typed, description=description, profile=_supposed(company, turn, is_follow_up)
    )
    activities = search.activities(_without_owners(words), CANDIDATES)
    return turn, Found(subject, overheard, codes, words, activities, rules, company)


def _supposed(company: Profile, turn: Asked, is_follow_up: bool) -> Profile:
    """After "can a foreigner…?", "what about Lombok?" is about a foreigner too."""
    if is_follow_up and turn.state.supposed:
        company = updated(turn.state.supposed.profile, turn.message)
    return supposed(company, turn.message)


def _describes_business(words: str, has_rules: bool, turn: Asked) -> bool:
    """Many words on owners and places can drown the trade."""
    search = turn.knowledge.search
    # Under an answer, a stray word in a correction is no new trade.
    corrects = turn.state.on_screen and not ADDS_A_CODE.search(words)
    states_facts = not (has_rules or corrects or "?" in words) and read_profile(words) != Profile()
    if search.describes_business(words):
        return True
    rest = own_words(words)
    return states_facts and (search.names_a_trade(rest) or search.describes_business(rest))


def _without_owners(words: str) -> str:
    """A "Singapore holding" that opens a laundry needs no code for holding."""
    owners = spans_of(words, "ownership", "foreign_share")
    return masked(plain(words), owners, "") if owners and own_words(words) else words


def for_the_model(found: Found, files: Sequence[Request], turn: Asked) -> dict[str, Any]:
    knowledge, activities = turn.knowledge, found.activities
    if not turn.description:
        answered = found.rules or found.codes or on_screen(found, turn)
        activities = [
            Activity(a.text, a.hits[:_CODES_IN_CASE]) for a in activities if not answered
        ][:1]
    candidates = fit(in_words(shortlist(activities, turn), knowledge), CANDIDATE_CHARACTERS)
    names = [file.name for request in files for file in request.files]
    payload = candidates | {
        "codes_in_request": _looked_up(found, turn),
        "on_screen": in_words([_with_verdict(e, turn) for e in on_screen(found, turn)], knowledge),
        "rules": [rule_for_model(rule, turn) for rule in _rules(found, turn)],
        "company": company_facts(turn.profile, Language.EN),
        "capital": turn.profile.foreign_owned and capital_for_model(knowledge),
        "reply_in": turn.language("English", "Indonesian"),
        "earlier_in_thread": found.overheard,
        "files": names + ["pasted cells" for request in files if request.pasted],
    }
    return {key: value for key, value in payload.items() if value}


async def permits_asked_for(
    entries: Sequence[Entry], turn: Asked, profile: Profile, brief: bool, wanted: bool = False
) -> list[Result]:
    """Those of the first code, if the message asks what licences it needs."""
    if entries and (wanted or asks_for_permits(turn.message)):
        with suppress(Problem):
            return [await permits_for(entries[0], profile, turn.description, turn, brief)]
    return []


def likeliest(found: Found, turn: Asked) -> list[Entry]:
    """What the message is about: the codes that it names, describes or follows on from."""
    named = (turn.knowledge.catalogue.find(given.code, given.edition) for given in found.codes)
    described = [each.hits[0].entry for each in found.activities] if turn.description else []
    return [*filter(None, named)] or described or on_screen(found, turn)


def on_screen(found: Found, turn: Asked) -> list[Entry]:
    """The codes that "it" can mean, in a message that brings none of its own."""
    if found.codes or turn.description:
        return []
    shown = (turn.knowledge.catalogue.get(*code) for code in turn.state.on_screen[:_DETAILED_CODES])
    return [entry for entry in shown if entry and entry.is_leaf]


def _is_short(message: str) -> bool:
    return len(message.split()) <= _FOLLOW_UP_WORDS


def _rules(found: Found, turn: Asked) -> list[Rule | Note]:
    find_rules = turn.knowledge.rulebook.find
    if turn.description:
        asks = found.rules or "?" in turn.message
        return find_rules(found.subject, _RULES_BESIDE_CODES, lenient=True) if asks else []
    rules = find_rules(found.subject, _RULES, lenient=True)
    if turn.past and _is_short(turn.message):
        # "How long does that take?" needs the question before it.
        both = f"{turn.past[-1].memory.asked} {turn.message}"
        rules = [*rules[: _RULES // 2], *find_rules(both, _RULES, lenient=True), *rules]
    return list({rule.key: rule for rule in rules}.values())[:_RULES]


def _with_verdict(entry: Entry, turn: Asked) -> dict[str, Any]:
    turn.given.add([entry])
    return {"code": label(entry), "verdict": verdict(entry, turn.profile, turn.knowledge)}


def _looked_up(found: Found, turn: Asked) -> list[Any]:
    knowledge, codes = turn.knowledge, list(dict.fromkeys(found.codes))
    looked_up: list[Any] = []
    for given in codes[:40]:
        entry = knowledge.catalogue.find(given.code, given.edition)
        if entry is None:
            looked_up.append(f"{given.code} is not a code")
        elif len(codes) > _DETAILED_CODES:
            turn.given.add([entry])
            looked_up.append(label(entry))
        else:
            edition = given.edition if given.edition == entry.edition else None
            result = detail(given.code, edition, knowledge)
            turn.given.add(result.entries())
            described = fit(in_words(result.for_model(), knowledge), _DETAIL_CHARACTERS)
            judged = _with_verdict(entry, turn)["verdict"] if entry.is_leaf else None
            looked_up.append(described | {"verdict": in_words(judged, knowledge)})
    return looked_up
