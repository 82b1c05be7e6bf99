"""The honest answer when the model chose no code: what our own tools make of the message."""

import re
from collections.abc import Sequence

from bot.routes.asked import Asked
from bot.routes.files import review_files
from bot.turn.first_look import Found
from tools.kbli.company import Company, GivenCode, Profile
from tools.menu.answer import Answer
from tools.menu.audit_codes import audit_company
from tools.menu.compare_codes import compare
from tools.menu.get_code import detail
from tools.menu.review_files import FileRequest
from tools.menu.search_codes import Candidates, with_cautions
from tools.menu.tool import Result
from tools.reading.codes import find_codes, stated_edition
from tools.reading.lists import by_company
from tools.reading.profile_words import read_profile

_COMPARES = re.compile(
    r"(?i)\b(compar\w*|differ\w*|vs|versus|which|or|\w*banding\w*|\w*beda\w*|mana|atau)\b"
)
_ASKS_TO_COMPARE = re.compile(r"(?i)\b(compar\w*|differ\w*|\w*banding\w*|\w*beda\w*)\b")
_AUDITS = re.compile(
    r"(?i)\b(audit|check|convert|right|correct|fit|pma|periksa|cek|konversi|tepat|benar|cocok)\b"
)
_COUNTS = {"two": 2, "dua": 2, "three": 3, "tiga": 3, "four": 4, "empat": 4}
_MOST_GROUPS = 8


async def fall_back(
    turn: Asked, found: Found, searched: Sequence[Candidates], answers: Sequence[Result]
) -> list[Result]:
    codes = list(dict.fromkeys(found.codes))
    knowledge = turn.knowledge
    if any(request.has_files for request in (turn.request, *(await turn.overhear() or ()))):
        return await review_files(
            FileRequest(None, stated_edition(turn.message), turn.profile), turn
        )
    if not codes and not answers and _ASKS_TO_COMPARE.search(found.words):
        count = next((n for word, n in _COUNTS.items() if word in found.words.lower().split()), 2)
        codes = [GivenCode(c, edition=e) for c, e in turn.state.on_screen[:count]]
    if not (codes or answers) and found.company != turn.state.company.profile:
        # The message only corrects the company, so the list above is checked again.
        shown = next((p.memory.saveable for p in reversed(turn.past) if p.memory.saveable), None)
        if shown and not knowledge.search.describes_business(turn.message):
            held = (GivenCode(each.code, "", each.edition, each.role) for each in shown.add)
            profile = turn.profile.over(Profile(business=shown.business))
            return [await audit_company(Company(tuple(held), profile), turn)]
    if named := by_company(found.subject):
        return [
            await audit_company(Company(tuple(find_codes(text)), read_profile(text), name), turn)
            for name, text in named
        ]
    known = all(knowledge.catalogue.find(given.code) for given in codes)
    if 2 <= len(codes) <= 4 and known and _COMPARES.search(found.words):
        return [compare(codes, turn.profile, knowledge)]
    if len(codes) == 1 and known and not _AUDITS.search(found.words):
        return [detail(codes[0].code, codes[0].edition, knowledge)]
    if codes:
        # Titles written beside the codes say nothing of what the business does.
        words = found.words
        for given in codes:
            words = words.replace(given.title, "")
        business = " ".join(words.split()) if knowledge.search.find(words, 1) else None
        company = Company(tuple(found.codes), turn.profile.over(Profile(business=business)))
        return [await audit_company(company, turn)]

    groups = {g.activity: g for each in (found.candidates, *searched) for g in each.groups}
    if answers and not groups:
        return []
    asked = any(isinstance(answer, Answer) and answer.question for answer in answers)
    question = None if asked else found.candidates.question
    return [with_cautions(Candidates(list(groups.values())[:_MOST_GROUPS], question), turn)]
