"""A set of codes for a business with several activities, grouped, checked and split if need be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from tools.kbli.catalogue import Entry
from tools.kbli.company import Company, GivenCode, Profile, Role
from tools.menu.answer import Confidence, Pick, Prose, pick
from tools.menu.search_codes import Candidate, search
from tools.menu.tool import Arguments, CompanyArguments, Result, Tool
from tools.menu.turn_input import CallError, TurnInput
from tools.rules.audit import Audit, audit
from tools.rules.combination import split_into_entities


class ActivityArguments(Arguments):
    activity: Prose
    codes: list[str] = Field(default=[], max_length=5)
    role: Role = "main"
    reason: Prose = ""
    clause: str = ""


class ComposeArguments(CompanyArguments):
    summary: Prose = ""
    activities: list[ActivityArguments] = Field(min_length=1, max_length=15)
    confidence: Confidence | None = None
    question: Prose = ""
    assumption: Prose = ""

    def prose(self) -> str:
        activities = (f"{each.activity}\n{each.reason}" for each in self.activities)
        said = (self.summary, self.question, self.assumption)
        return "\n".join([super().prose(), *said, *activities])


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
    summary: str
    parts: Sequence[Part]
    audit: Audit
    entities: Sequence[Sequence[Entry]]
    confidence: Confidence | None
    question: str
    assumption: str

    def entries(self) -> list[Entry]:
        return [each.entry for part in self.parts for each in part.picks or part.candidates]

    def assumed(self) -> Profile:
        return self.audit.profile

    def saveable(self) -> Audit | None:
        return self.audit if self.audit.lines else None

    def asks_back(self) -> bool:
        return bool(self.question)

    def recap(self) -> dict[str, Any]:
        serious = [finding for finding in self.audit.findings if finding.severity != "note"]
        return super().recap() | {"findings": serious, "question": self.question}


async def _run(arguments: ComposeArguments, turn: TurnInput) -> Composition:
    knowledge = turn.knowledge
    parts: list[Part] = []
    roles: dict[Entry, Role] = {}
    # Main activities go first, so that a code named twice keeps its main role.
    for each in sorted(arguments.activities, key=lambda activity: activity.role != "main"):
        entries = [turn.grounded(code, 2025) for code in dict.fromkeys(each.codes)]
        if higher := [entry.code for entry in entries if not entry.is_leaf]:
            raise CallError(f"{', '.join(higher)}: choose a five-digit code.")
        new = [entry for entry in entries if entry not in roles]
        picks = [pick(entry, "", each.clause, each.activity, knowledge) for entry in new]
        roles |= dict.fromkeys(new, each.role)
        groups = [] if entries else search(each.activity, 2025, knowledge).groups
        candidates = groups[0].candidates[:3] if groups else []
        if picks or not entries:
            parts.append(Part(each.activity, each.role, each.reason, picks, candidates))

    codes = tuple(GivenCode(entry.code, edition=2025, role=role) for entry, role in roles.items())
    profile = replace(arguments.over(turn.profile), business=turn.description or None)
    checked = audit(Company(codes, profile), knowledge, should_have=list(roles))
    if len(parts) >= len(knowledge.search.read(turn.description)[1]):
        # The model placed as many activities as search can see, and reads them better.
        kept = tuple(f for f in checked.findings if f.kind != "missing_activity")
        checked = replace(checked, findings=kept)
    return Composition(
        arguments.summary,
        parts,
        checked,
        split_into_entities(list(roles), knowledge.facts),
        arguments.confidence,
        arguments.question,
        arguments.assumption,
    )


COMPOSE_CODES = Tool(
    "compose_codes",
    "Final reply: codes for each activity, checked together. One that earns revenue is main.",
    ComposeArguments,
    _run,
    ends_turn=True,
    kind="compose",
)
