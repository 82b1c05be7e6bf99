"""The model's structured reply: its words, around codes whose facts we supply."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from tools.base.text import shorten
from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import GivenCode, Profile
from tools.menu.get_code import Detail, detail
from tools.menu.tool import Arguments, Result, Tool
from tools.menu.turn_input import TurnInput
from tools.reference.knowledge import Knowledge
from tools.rules.audit import cautions
from tools.rules.findings import Finding
from tools.search.engine import Precedent

Prose = Annotated[str, AfterValidator(lambda text: shorten(text, 900))]
Confidence = Literal["high", "medium", "low"]


class CodeArguments(Arguments):
    code: str
    reason: Prose = ""
    edition: Edition | None = None


class AnswerArguments(Arguments):
    summary: Prose
    codes: list[CodeArguments] = Field(default=[], max_length=8)
    confidence: Confidence | None = None
    question: Prose = ""
    needs_review: bool = False
    show_details: bool = Field(
        default=False, description="Show the first code's full text, risk levels and rules"
    )

    def prose(self) -> str:
        return "\n".join([self.summary, self.question, *(code.reason for code in self.codes)])


@dataclass(frozen=True)
class Pick:
    entry: Entry
    reason: str
    evidence: str
    precedent: Precedent | None


@dataclass(frozen=True)
class Answer(Result):
    summary: str
    picks: Sequence[Pick] = ()
    confidence: Confidence | None = None
    question: str = ""
    needs_review: bool = False
    findings: Sequence[Finding] = ()
    detail: Detail | None = None
    query: str = ""
    profile: Profile | None = None

    def entries(self) -> list[Entry]:
        return [chosen.entry for chosen in self.picks]

    def assumed(self) -> Profile | None:
        return self.profile if self.picks else None

    def asks_back(self) -> bool:
        return bool(self.question)

    def recap(self) -> dict[str, Any]:
        return {"summary": self.summary, **super().recap(), "question": self.question}


def pick(entry: Entry, reason: str, query: str, knowledge: Knowledge) -> Pick:
    hits = knowledge.search.find(query) if knowledge.precedents else []
    precedent = next((hit.precedent for hit in hits if hit.entry == entry), None)
    return Pick(entry, reason, knowledge.search.evidence(entry, f"{query} {reason}"), precedent)


async def _run(arguments: AnswerArguments, turn: TurnInput) -> Answer:
    knowledge = turn.knowledge
    reasons: dict[Entry, str] = {}
    for chosen in arguments.codes:
        reasons.setdefault(turn.grounded(chosen.code, chosen.edition), chosen.reason)
    # A number that the user typed with no edition stays open, so that both meanings are shown.
    codes = [
        turn.as_given(entry.code, None)
        if entry.code in turn.typed and entry.edition == 2025
        else GivenCode(entry.code, edition=entry.edition)
        for entry in reasons
    ]
    first = next(iter(reasons), None) if arguments.show_details else None
    return Answer(
        arguments.summary,
        [pick(entry, reason, turn.message, knowledge) for entry, reason in reasons.items()],
        arguments.confidence,
        arguments.question,
        arguments.needs_review,
        cautions(codes, turn.profile, knowledge),
        detail(first.code, first.edition, knowledge) if first else None,
        turn.message,
        turn.profile,
    )


ANSWER = Tool(
    "answer",
    "Final reply. The best code first; others only if they are real alternatives.",
    AnswerArguments,
    _run,
    ends_turn=True,
)
