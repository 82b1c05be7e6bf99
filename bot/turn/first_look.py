"""What a textbook loop would spend its first calls on, looked up before the model is asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.agent.truncation import fit
from bot.base.request import Request
from bot.routes.asked import Asked
from bot.views.company import company_facts
from bot.views.for_model import in_words
from tools.base.language import Language
from tools.kbli.company import GivenCode, Profile
from tools.menu.get_code import detail
from tools.menu.search_codes import Candidates, search_message
from tools.menu.tool import label
from tools.reading.codes import find_codes, typed_codes
from tools.reading.markup import without_markup
from tools.reading.profile_words import read_premise, read_profile

CANDIDATE_CHARACTERS = 4_500
_DETAILED_CODES = 4
_DETAIL_CHARACTERS = 1_200
_OVERHEARD_CHARACTERS = 3_000
# A message of at most this many words leans on what was said before it.
_FOLLOW_UP_WORDS = 12


@dataclass(frozen=True)
class Found:
    subject: str
    """The message, after whatever it leans on."""
    overheard: str
    codes: Sequence[GivenCode]
    words: str
    """The subject without its codes."""
    candidates: Candidates
    company: Profile
    """The thread's, with what the message states and without what it only supposes."""


def find(turn: Asked, others: Sequence[Request]) -> tuple[Asked, Found]:
    """Also returns the turn with all that the message and the thread say of the company."""
    overheard = without_markup("\n".join(each.text for each in others)[-_OVERHEARD_CHARACTERS:])
    subject = turn.message
    if len(subject.split()) <= _FOLLOW_UP_WORDS:
        question = turn.past[-1].memory.words if turn.state.asked_back else ""
        subject = "\n".join(filter(None, [question, overheard, subject]))
    typed = typed_codes(overheard) | dict(turn.typed)
    codes = [typed.get(given.code, given) for given in find_codes(subject)]
    words = subject
    for code in {given.code for given in codes}:
        words = words.replace(code, "")
    company = read_profile(turn.message).over(read_profile(overheard)).over(turn.profile)
    turn = replace(turn, typed=typed, profile=read_premise(turn.message).over(company))
    candidates = search_message(words, turn.knowledge)
    return turn, Found(subject, overheard, codes, words, candidates, company)


def for_the_model(found: Found, files: Sequence[Request], turn: Asked) -> dict[str, Any]:
    turn.given.add(found.candidates.entries())
    names = [file.name for request in files for file in request.files]
    payload = fit(found.candidates.tapered().for_model(), CANDIDATE_CHARACTERS) | {
        "codes_in_request": _looked_up(found, turn),
        "company": company_facts(turn.profile, Language.EN),
        "reply_in": turn.language("English", "Indonesian"),
        "earlier_in_thread": found.overheard,
        "files": names + ["pasted cells" for request in files if request.pasted],
    }
    return {key: value for key, value in payload.items() if value}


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
            looked_up.append(fit(in_words(result.for_model(), knowledge), _DETAIL_CHARACTERS))
    return looked_up
