"""The routes that need no model. A message that says more than its command goes to the model."""

from collections.abc import Sequence
from dataclasses import replace

from bot.base.request import Request
from bot.routes.asked import Asked, Handled, refused
from bot.routes.commands import (
    browse,
    clients,
    codes,
    files,
    general,
    migration,
    names,
    papers_for_clients,
    permits,
    precedents,
    register,
    rules,
)
from bot.routes.commands.grammar import Command
from bot.routes.files import merely_illustrate
from tools.base.remarks import Problem
from tools.menu.tool import Result, assumed_by

# The first that accepts a message answers it.
_COMMANDS = (
    *general.COMMANDS,
    *rules.COMMANDS,
    *permits.COMMANDS,
    *codes.COMMANDS,
    *browse.COMMANDS,
    *precedents.COMMANDS,
    *migration.COMMANDS,
    *register.COMMANDS,
    *clients.COMMANDS,
    *papers_for_clients.COMMANDS,
    *files.COMMANDS,
    codes.LOOK_UP,
)
_WITH_FILES = (*rules.WITH_FILES, *migration.WITH_FILES, *files.WITH_FILES)


async def run(turn: Asked) -> Handled | None:
    for command in _applicable(turn.request):
        if not (matches := command.match(turn.message)):
            continue
        # "Pasal 3 untuk PT Alfa" also fits the English wording, which explains less of it.
        left = {say: sum(map(len, each.groupdict("").values())) for say, each in matches.items()}
        best = [say for say in matches if left[say] == min(left.values())]
        language = turn.language if len(best) > 1 else best[0]
        found = matches[best[0]].groupdict()
        groups = {name: value and value.strip(' \n"“”') for name, value in found.items()}
        try:
            if handled := await _attempt(command, groups, replace(turn, language=language)):
                return replace(handled, language=language)
        except Problem as problem:
            return refused(problem.remark, language)
    return None


def _applicable(request: Request) -> Sequence[Command]:
    if merely_illustrate(request):
        return [*(each for each in _COMMANDS if each not in files.COMMANDS), *_WITH_FILES]
    return _WITH_FILES if request.has_files else _COMMANDS


async def _attempt(command: Command, groups: dict[str, str | None], turn: Asked) -> Handled | None:
    accepts = names.is_client if "client" in groups else names.is_name
    if name := groups.pop("client", None) or groups.get("name"):
        name = groups["name"] = await names.bare_name(name, turn)
        if groups.get("codes") and not await accepts(name, turn):
            name, facts = names.without_facts(name)
            groups |= {"name": name, "codes": f"{groups['codes']} {facts}"}
        if not await accepts(name, turn):
            return None
    answer = await command.handler(turn, **groups)
    if answer is None or isinstance(answer, Handled):
        return answer
    results = [answer] if isinstance(answer, Result) else answer
    company = assumed_by(results) if command.describes_company else None
    return Handled(results, command.kind, company=company)
