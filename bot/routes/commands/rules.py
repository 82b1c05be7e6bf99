"""The commands that search the rulebook and keep the firm's notes."""

import re
from collections.abc import Sequence

from bot.base.reply import Remarked, Rendered
from bot.routes.asked import Asked, Handled
from bot.routes.commands.grammar import Command
from bot.routes.files import fetched
from bot.routes.note_sheets import read_notes
from bot.routes.review import Stated
from bot.views.rules import contents_view, notes_view
from tools.base.remarks import Problem, Remark
from tools.clients.notes import note, plan_notes
from tools.menu.propose_change import propose
from tools.menu.rules import Rules
from tools.menu.tool import Result
from tools.reference.rulebook import Note, answers

_QUESTION_AND_ANSWER = re.compile(r"(?s)(.+?\?+|.+?(?= = |\n))(?:\s*=)?\s*(\S.*)")
_OF = re.compile(r"(?i)(of|and|dan|&) ")
_MOST_WORDS_OF_A_FILTER = 3


async def _look_up(turn: Asked, rest: str | None) -> Result | Handled | None:
    if not rest:
        return Rendered(contents_view(turn.page))
    # The grammar takes off the question mark, which is evidence.
    found = turn.knowledge.rulebook.find(rest + "?" * turn.message.endswith("?"))
    if not found and _OF.match(rest) and turn.knowledge.search.describes_business(turn.message):
        return None  # "rules of origin consultancy"
    result = Rules(found) if found else Remarked(Remark("notes.nothing_found"))
    return Handled([result], "rules" if answers(found) else "unanswered")


async def _list(turn: Asked, words: str | None) -> Result | None:
    wanted = (words or "").casefold().split()
    found = [
        each
        for each in turn.knowledge.rulebook.notes
        if all(word in f"{each.question} {each.answer}".casefold() for word in wanted)
    ]
    if not found and len(wanted) > _MOST_WORDS_OF_A_FILTER:
        return None
    return Rendered(notes_view(found, turn.page), confidential=True)


async def _show(turn: Asked, number: str) -> Result:
    return Rules([_numbered(number, turn)])


async def _add(turn: Asked, text: str | None) -> Result:
    if not (parts := _QUESTION_AND_ANSWER.fullmatch(text or "")):
        raise Problem("notes.how_to_add")
    return await _write(parts[1], parts[2], turn)


async def _replace(turn: Asked, number: str, answer: str) -> Result:
    return await _write(_numbered(number, turn).question, answer, turn)


async def _write(question: str, answer: str, turn: Asked) -> Result:
    step = note(question, answer, await turn.surface.name_of(turn.user_id))
    return await propose(await plan_notes(turn.db, [step]), turn)


async def _withdraw(turn: Asked, numbers: str) -> Result:
    wanted = map(int, re.findall(r"\d+", numbers))
    return await propose(await plan_notes(turn.db, withdraw=wanted), turn)


async def _import(turn: Asked) -> Result:
    author = await turn.surface.name_of(turn.user_id)
    async with fetched(turn, Stated(None, turn.profile)) as job:
        steps, remarks = await turn.run_in_process(read_notes, job, author)
    return await propose(await plan_notes(turn.db, steps, remarks=remarks), turn)


def _numbered(number: str, turn: Asked) -> Note:
    found = turn.knowledge.rulebook.get(f"note-{int(number)}")
    if not isinstance(found, Note):
        raise Problem("notes.unknown", number=int(number))
    return found


_NUMBER = r"[ -]#?(?P<number>\d{{1,9}})"
_NUMBERS = r"[ -](?P<numbers>#?\d{{1,9}}(?:(?:, ?| | and | dan )#?\d{{1,9}})*)"

# fmt: off
WITH_FILES: Sequence[Command] = (
    Command("write", _import,
            "(?:import{THIS}(?: as)? notes|notes import)", "impor{INI}(?: sebagai)? catatan{INI}"),
)
COMMANDS = (
    *WITH_FILES,
    Command("rules", _look_up, "(?:rules|rulebook){REST}", "aturan{REST}"),
    Command("write", _add,
            "(?:add|new)(?: a)? note(?:{_}(?P<text>.+))?",
            "tambah(?:kan)? catatan(?:{_}(?P<text>.+))?"),
    Command("write", _replace,
            "(?:replace|change) note" + _NUMBER + "(?: with)?{_}(?P<answer>.+)",
            "(?:ganti|ubah) catatan" + _NUMBER + "(?: dengan| menjadi)?{_}(?P<answer>.+)"),
    Command("write", _withdraw,
            "(?:withdraw|forget|remove|delete) notes?" + _NUMBERS,
            "(?:tarik|lupakan|hapus) catatan" + _NUMBERS),
    Command("rules", _show, "note" + _NUMBER, "catatan" + _NUMBER),
    Command("rules", _list,
            "(?:list )?notes(?: (?P<words>[^?]+?))?", "(?:daftar )?catatan(?: (?P<words>[^?]+?))?"),
)
# fmt: on
