"""The model's structured reply: its words, around codes and rules whose facts we supply."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from tools.base.text import shorten
from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import GivenCode, Profile
from tools.menu.get_code import Detail, detail
from tools.menu.tool import Arguments, CompanyArguments, Result, Tool, label
from tools.menu.turn_input import TurnInput, UngroundedError
from tools.reading.codes import find_codes
from tools.reading.markup import without_markup
from tools.reference.knowledge import Knowledge
from tools.reference.rulebook import Note, Rule
from tools.rules.audit import Audit, offered
from tools.search.engine import Precedent

Prose = Annotated[str, AfterValidator(lambda text: shorten(without_markup(text), 900))]
Confidence = Literal["high", "medium", "low"]
_MOST_CODES = 8


class CodeArguments(Arguments):
    code: str
    reason: Prose = ""
    clause: str = Field(default="", description="A few words copied from its text that prove it")
    edition: Edition | None = None


class AnswerArguments(CompanyArguments):
    summary: Prose
    codes: list[CodeArguments] = Field(default=[], max_length=_MOST_CODES)
    rules: list[str] = Field(default=[], max_length=6, description="Ids that you rely on")
    confidence: Confidence | None = None
    question: Prose = ""
    assumption: Prose = ""
    needs_review: bool = False
    show_details: bool = Field(default=False, description="The first code's full text")
    show_permits: bool = False

    def prose(self) -> str:
        reasons = (code.reason for code in self.codes)
        return "\n".join([super().prose(), self.summary, self.question, self.assumption, *reasons])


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
    verdicts: Audit | None = None
    """On the five-digit picks."""
    rules: Sequence[Rule | Note] = ()
    confidence: Confidence | None = None
    question: str = ""
    assumption: str = ""
    detail: Detail | None = None
    description: str = ""
    """The business that was described, if one was."""
    show_permits: bool = False
    confidential: bool = False

    def entries(self) -> list[Entry]:
        return [chosen.entry for chosen in self.picks]

    def assumed(self) -> Profile | None:
        return self.verdicts.profile if self.verdicts else None

    def asks_back(self) -> bool:
        return bool(self.question)

    def recap(self) -> dict[str, Any]:
        said = {
            "summary": self.summary,
            "codes": [label(entry) for entry in self.entries()],
            "rules": [rule.key for rule in self.rules],
            "question": self.question,
        }
        return {key: value for key, value in said.items() if value}


def pick(entry: Entry, reason: str, clause: str, query: str, knowledge: Knowledge) -> Pick:
    """The clause that the model named is quoted only if the official text holds its words."""
    search, subject = knowledge.search, f"{query} {reason}"
    hits = search.find(query) if knowledge.precedents else []
    precedent = next((hit.precedent for hit in hits if hit.entry == entry), None)
    named = search.quotation(entry, clause, subject) if clause else None
    return Pick(entry, reason, named or search.evidence(entry, subject), precedent)


async def answer(arguments: AnswerArguments, turn: TurnInput) -> Answer:
    knowledge, rules = turn.knowledge, _rules(arguments.rules, turn.knowledge)
    chosen: dict[Entry, CodeArguments] = {}
    for each in arguments.codes or ([] if rules else _named_in(arguments.summary, turn)):
        chosen.setdefault(turn.grounded(each.code, each.edition), each)
    # A number that the user typed with no edition stays open, so that both meanings are shown.
    codes = [
        turn.as_given(entry.code, None)
        if entry.code in turn.typed and entry.edition == 2025
        else GivenCode(entry.code, edition=entry.edition)
        for entry in chosen
        if entry.is_leaf
    ]
    profile = arguments.over(turn.profile)
    first = next(iter(chosen), None) if arguments.show_details else None
    return Answer(
        arguments.summary,
        [pick(entry, c.reason, c.clause, turn.message, knowledge) for entry, c in chosen.items()],
        offered(codes, profile, knowledge, True, turn.description) if codes else None,
        rules,
        "low" if arguments.needs_review else arguments.confidence,
        arguments.question,
        arguments.assumption,
        detail(first.code, first.edition, knowledge, profile) if first else None,
        turn.description,
        arguments.show_permits,
        confidential=any(isinstance(rule, Note) for rule in rules),
    )


def _rules(ids: Iterable[str], knowledge: Knowledge) -> list[Rule | Note]:
    found = {key: knowledge.rulebook.get(key) for key in ids}
    if unknown := [key for key, rule in found.items() if rule is None]:
        raise UngroundedError(unknown)
    return [rule for rule in found.values() if rule]


def _named_in(summary: str, turn: TurnInput) -> list[CodeArguments]:
    """What the model says of a code must not stand without the verdict on it."""
    given = {code for code, _ in turn.given.codes}
    named = [each.code for each in find_codes(summary) if each.code in given]
    return [CodeArguments(code=code) for code in named[:_MOST_CODES]]


ANSWER = Tool(
    "answer",
    "Final reply. The best code first; others only if they are real alternatives.",
    AnswerArguments,
    answer,
    ends_turn=True,
)
