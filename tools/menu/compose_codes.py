"""A set of codes for a business with several activities, grouped, checked and split if need be."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from tools.kbli.catalogue import Entry
from tools.kbli.company import Company, GivenCode, Profile, Role
from tools.menu.answer import Pick, Prose, pick
from tools.menu.search_codes import Candidate, search
from tools.menu.tool import Arguments, ProfileArguments, Result, Tool
from tools.menu.turn_input import CallError, TurnInput
from tools.rules.audit import Audit, audit
from tools.rules.combination import split_into_entities


class ActivityArguments(Arguments):
    activity: Prose
    codes: list[str] = Field(default=[], max_length=5)
    role: Role = "main"
    reason: Prose = ""


class ComposeArguments(ProfileArguments):
    activities: list[ActivityArguments] = Field(min_length=1, max_length=15)
    question: Prose = ""

    def prose(self) -> str:
        activities = (f"{each.activity}\n{each.reason}" for each in self.activities)
        return "\n".join([super().prose(), self.question, *activities])


@dataclass(frozen=True)
class Part:
    activity: str
    role: Role
    reason: str
    picks: Sequence[Pick]
    candidates: Sequence[Candidate]
    """Offered, but not counted in the list, when no code was chosen for the activity."""


@dataclass(frozen=True)
class Composition(Result):
    parts: Sequence[Part]
    audit: Audit
    entities: Sequence[Sequence[Entry]]
    question: str

    def entries(self) -> list[Entry]:
        return [each.entry for part in self.parts for each in part.picks or part.candidates]

    def assumed(self) -> Profile:
        return self.audit.profile

    def saveable(self) -> Audit:
        return self.audit

    def asks_back(self) -> bool:
        return bool(self.question)

    def recap(self) -> dict[str, Any]:
        return super().recap() | {"question": self.question}


async def _run(arguments: ComposeArguments, turn: TurnInput) -> Composition:
    knowledge = turn.knowledge
    parts: list[Part] = []
    roles: dict[Entry, Role] = {}
    # Main activities go first, so that a code named twice keeps its main role.
    for each in sorted(arguments.activities, key=lambda activity: activity.role != "main"):
        entries = [turn.grounded(code, 2025) for code in dict.fromkeys(each.codes)]
        if higher := [entry.code for entry in entries if not entry.is_leaf]:
            raise CallError(f"{', '.join(higher)}: choose a five-digit code.")
        picks = [pick(e, "", each.activity, knowledge) for e in entries if e not in roles]
        roles |= {chosen.entry: each.role for chosen in picks}
        groups = [] if entries else search(each.activity, 2025, knowledge).groups
        candidates = groups[0].candidates[:3] if groups else []
        if picks or not entries:
            parts.append(Part(each.activity, each.role, each.reason, picks, candidates))

    stated = arguments.over(turn.profile)
    codes = tuple(GivenCode(entry.code, edition=2025, role=role) for entry, role in roles.items())
    company = Company(codes, stated.over(Profile(business=turn.message)))
    checked = audit(company, knowledge, should_have=list(roles))
    entities = split_into_entities(list(roles), knowledge.facts)
    return Composition(parts, checked, entities, arguments.question)


COMPOSE_CODES = Tool(
    "compose_codes",
    "Final reply for a business with several activities: your choice of codes for each. "
    "Checks the rules and splits entities. An activity that earns revenue is main.",
    ComposeArguments,
    _run,
    ends_turn=True,
    kind="compose",
)
