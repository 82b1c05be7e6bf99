"""Two to four codes, by what tells them apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from tools.base.remarks import Problem, Remark
from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import GivenCode, Profile
from tools.kbli.notes import parse_notes
from tools.menu.get_code import Excluded, exclusions
from tools.menu.search_codes import deciding_question
from tools.menu.tool import Arguments, Result, Tool, label
from tools.menu.turn_input import TurnInput
from tools.reading.codes import normalise_code
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, offered
from tools.rules.editions import read_editions


class CompareArguments(Arguments):
    codes: list[str] = Field(min_length=2, max_length=4)
    edition: Edition | None = None


@dataclass(frozen=True)
class Side:
    entry: Entry
    distinctive: Sequence[str]
    """Its official clauses that have least in common with the other codes."""
    sends_away: Sequence[Excluded]
    """Its exclusions that point at one of the other codes."""


@dataclass(frozen=True)
class Comparison(Result):
    sides: Sequence[Side]
    question: Remark | None
    checked: Audit | None
    """The verdicts on those that have five digits."""

    def assumed(self) -> Profile | None:
        return self.checked.profile if self.checked else None

    def entries(self) -> list[Entry]:
        return [side.entry for side in self.sides]

    def for_model(self) -> dict[str, Any]:
        return {
            "codes": [
                {
                    "code": label(side.entry),
                    "only_it_covers": list(side.distinctive),
                    "excludes": [excluded.text for excluded in side.sends_away],
                }
                for side in self.sides
            ],
            "verdicts": {v.line.code: v for v in self.checked.verdicts} if self.checked else {},
            "deciding_question": self.question,
        }


def compare(codes: Sequence[GivenCode], profile: Profile, knowledge: Knowledge) -> Comparison:
    for given in codes:
        knowledge.require(given.code, given.edition)
    # The two meanings of one number can be compared, so only the edition tells codes apart.
    readings, _ = read_editions(codes, knowledge)
    entries = list(dict.fromkeys(reading.entry for reading in readings if reading.entry))
    if not 2 <= len(entries) <= 4:
        raise Problem("general.two_to_four")
    sides = [
        side_of(entry, [other for other in entries if other != entry], knowledge)
        for entry in entries
    ]
    question = deciding_question(entries, knowledge)
    leaves = [reading.given for reading in readings if reading.entry and reading.entry.is_leaf]
    checked = offered(leaves, profile, knowledge, rivals=True)
    return Comparison(sides, question, checked if leaves else None)


def side_of(entry: Entry, others: Sequence[Entry], knowledge: Knowledge) -> Side:
    theirs = set().union(
        *(_words(" ".join((o.title, *parse_notes(o.description).covers))) for o in others)
    )
    covers = parse_notes(entry.description).covers
    novelty = {clause: len(_words(clause) - theirs) for clause in covers}
    # The first clause defines the code, so it stays unless the others say the same.
    ranked = sorted(covers, key=lambda clause: (clause != covers[0], -novelty[clause]))
    distinctive = [clause for clause in ranked if novelty[clause]][:2] or ranked[:1]
    sends_away = [
        excluded
        for excluded in exclusions(entry, knowledge.catalogue)
        if any(
            other.edition == target.edition and other.code.startswith(target.code)
            for other in others
            for target in excluded.see
        )
    ]
    return Side(entry, distinctive, sends_away[:2])


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{4,}", text.lower()))


async def _run(arguments: CompareArguments, turn: TurnInput) -> Comparison:
    codes = [turn.as_given(normalise_code(c) or c, arguments.edition) for c in arguments.codes]
    return compare(codes, turn.profile, turn.knowledge)


COMPARE_CODES = Tool(
    "compare_codes",
    "What tells two to four codes apart. It is shown with your answer, so do not restate it.",
    CompareArguments,
    _run,
    shown=True,
    kind="compare",
)
