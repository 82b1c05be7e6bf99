"""The honest answer when the model is absent or fails: what our own tools make of the message."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.base.reply import Remarked
from bot.routes.asked import Asked, Handled
from bot.routes.commands.codes import audit_each
from bot.routes.files import review_files, review_or_answer
from bot.turn.first_look import Found, likeliest, on_screen, permits_asked_for
from tools.base.remarks import Problem, Remark
from tools.kbli.company import Company, GivenCode, Profile
from tools.menu.audit_codes import audit_company
from tools.menu.compare_codes import compare
from tools.menu.get_code import detail
from tools.menu.permits import asks_for_permits
from tools.menu.review_files import FileRequest
from tools.menu.rules import Rules
from tools.menu.search_codes import candidates, with_cautions
from tools.menu.tool import Result, assumed_by
from tools.reading.changes import turns_to_another_company, updated
from tools.reading.codes import codes_in, stated_edition
from tools.reading.lists import by_company
from tools.reading.profile_words import own_words
from tools.search.engine import Activity
from tools.search.questions_concepts import is_question, turns_on_a_code

NOT_IN_SOURCES = Remarked(Remark("turn.not_in_sources"))

_ASKS_TO_COMPARE = re.compile(r"(?i)\b(compar\w*|differ\w*|\w*banding\w*|\w*beda\w*)\b")
_OFFERS_A_CHOICE = re.compile(r"(?i)\b(vs|versus|which|or|mana|atau)\b")
_AUDITS = re.compile(
    r"(?i)\b(audit|check|convert|right|correct|fit|periksa|cek|konversi|tepat|benar|cocok)\b"
)
_THOSE = re.compile(
    r"(?i)\b(first|top|two|three|four|them|these|those|both|\w*dua\w*|\w*tiga\w*|pertama|tadi)\b"
    r"|^\w+\W*$"
)
_COUNTS = {"two": 2, "dua": 2, "three": 3, "tiga": 3, "four": 4, "empat": 4}
_MOST_GROUPS = 8


async def fall_back(turn: Asked, found: Found, searched: Sequence[Activity]) -> list[Result]:
    if not any(request.has_files for request in (turn.request, *(await turn.overhear() or ()))):
        return await _from_the_words(turn, found, searched) or [NOT_IN_SOURCES]
    return await files_or_words(_any_files(turn), turn, found)


async def files_or_words(wanted: FileRequest, turn: Asked, found: Found) -> list[Result]:
    asks = found.codes or found.rules or turn.description
    answer = partial(_from_the_words, turn, found, ()) if asks else None
    return await review_or_answer(wanted, turn, answer)


async def audit_message(turn: Asked) -> Handled:
    """For the shortcut, whose message is somebody's words to somebody else."""
    turn = replace(turn, profile=updated(Profile(), turn.message))
    if turn.request.has_files:
        return Handled(await review_files(_any_files(turn), turn), "file")
    results = await audit_each(by_company(turn.message), turn)
    if not results and (codes := codes_in(turn.message)):
        results = [await audit_company(Company(codes, turn.profile), turn)]
    if not results:
        raise Problem("turn.no_codes_there")
    return Handled(results, "audit", company=assumed_by(results))


def _any_files(turn: Asked) -> FileRequest:
    return FileRequest(None, stated_edition(turn.message), turn.profile)


async def _from_the_words(turn: Asked, found: Found, searched: Sequence[Activity]) -> list[Result]:
    asks_a_rule = found.rules and is_question(turn.message)
    if asks_a_rule and not (turns_on_a_code(turn.message) or asks_for_permits(turn.message)):
        # In "does a shrimp farm's land count?" the business is only the setting.
        turn = replace(turn, description="")
    aside = bool(turn.description or found.codes)
    rules: list[Result] = [Rules(found.rules, aside)] if found.rules else []
    # A rule question, "do I need an NIB first?", is not about whatever is on the screen.
    subjects = likeliest(found, turn) if aside or not rules else []
    permits = await permits_asked_for(
        subjects, turn, turn.profile, brief=bool(turn.description and not found.codes)
    )
    if permits and (len(found.codes) == 1 or not aside):
        return permits
    if found.codes:
        named = await audit_each(by_company(found.subject), turn)
        return named or [await _on_codes(turn, found), *rules]
    if turn.description:
        activities = {each.text: each for each in (*found.activities, *searched)}
        offer = candidates(list(activities.values())[:_MOST_GROUPS], turn.knowledge)
        return [with_cautions(offer, turn), *(permits or rules)]
    shown = [GivenCode(entry.code, edition=entry.edition) for entry in on_screen(found, turn)]
    if len(shown) > 1 and _ASKS_TO_COMPARE.search(found.words) and _THOSE.search(found.words):
        count = next((n for word, n in _COUNTS.items() if word in found.words.lower().split()), 2)
        return [compare(shown[:count], turn.profile, turn.knowledge)]
    corrects = shown and found.company != turn.state.company.profile and not asks_a_rule
    return await _checked_again(turn, found, shown) if corrects or not rules else rules


async def _on_codes(turn: Asked, found: Found) -> Result:
    knowledge, codes, words = turn.knowledge, list(dict.fromkeys(found.codes)), found.words
    known = all(knowledge.catalogue.find(given.code) for given in codes)
    chooses = _ASKS_TO_COMPARE.search(words) or _OFFERS_A_CHOICE.search(words)
    if 2 <= len(codes) <= 4 and known and chooses:
        return compare(codes, turn.profile, knowledge)
    # Titles written beside the codes say nothing of what the business does.
    for given in codes:
        words = words.replace(given.title, "")
    describes = knowledge.search.describes_business
    is_described = describes(words) and describes(own_words(words))
    business = " ".join(words.split()) if is_described else None
    just_asks = not (describes(words) or _AUDITS.search(words))
    if len(codes) == 1 and known and just_asks:
        return detail(codes[0].code, codes[0].edition, knowledge, turn.profile)
    profile = turn.profile.over(Profile(business=business))
    return await audit_company(Company(tuple(found.codes), profile), turn)


async def _checked_again(turn: Asked, found: Found, shown: Sequence[GivenCode]) -> list[Result]:
    """For a correction, such as "sorry, it is in Lombok"."""
    if turn.profile == turn.state.company.profile:
        is_cleared = turns_to_another_company(turn.message)
        return [Remarked(Remark("turn.company_cleared"))] if is_cleared else []
    last = next((past.memory for past in reversed(turn.past) if past.memory.returned), None)
    held = last.saveable if last and turn.state.on_screen else None
    if held:
        shown = [GivenCode(each.code, "", each.edition, each.role) for each in held.add]
    if codes := shown if held else shown[:1]:
        profile = turn.profile.over(Profile(business=held.business if held else None))
        return [await audit_company(Company(tuple(codes), profile), turn)]
    return [Remarked(Remark("turn.company_noted"))] if turn.profile == found.company else []
