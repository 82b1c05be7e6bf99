"""One code in full: its place, what it covers and excludes, its other edition, and its rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tools.kbli.catalogue import Catalogue, Edition, Entry
from tools.kbli.company import GivenCode, Profile
from tools.kbli.notes import parse_notes
from tools.menu.tool import Arguments, Result, Tool, label
from tools.menu.turn_input import TurnInput
from tools.reading.codes import normalise_code
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, offered

_ABOUT_EDITIONS = ("retired", "reused_number", "narrowed", "split")


class GetCodeArguments(Arguments):
    code: str
    edition: Edition | None = None


@dataclass(frozen=True)
class Excluded:
    text: str
    see: Sequence[Entry]


@dataclass(frozen=True)
class Detail(Result):
    entry: Entry
    parents: Sequence[Entry]
    children: Sequence[Entry]
    covers: Sequence[str]
    excluded: Sequence[Excluded]
    predecessors: Sequence[Entry]
    successors: Sequence[Entry]
    checked: Audit | None
    """The verdict on it; None for a level above five digits."""
    query: str = ""
    """The description that led here, if any, which the team can keep as a precedent."""

    def entries(self) -> list[Entry]:
        pointed = [entry for excluded in self.excluded for entry in excluded.see]
        return [self.entry, *self.children, *self.successors, *self.predecessors, *pointed]

    def assumed(self) -> Profile | None:
        return self.checked.profile if self.checked else None

    def for_model(self) -> dict[str, Any]:
        findings = self.checked.findings if self.checked else ()
        described = {
            "code": self.entry.code,
            "edition": self.entry.edition,
            "title": self.entry.title,
            "verdict": self.checked and self.checked.verdicts[0],
            "warnings": [f for f in findings if f.kind in _ABOUT_EDITIONS],
            "covers": list(self.covers),
            "excludes": [
                f"{excluded.text} -> {' '.join(entry.code for entry in excluded.see)}"
                for excluded in self.excluded
            ],
            "children": [label(entry) for entry in self.children],
            "was_in_2020": [entry.code for entry in self.predecessors],
            "becomes_in_2025": [label(entry) for entry in self.successors],
        }
        return {key: value for key, value in described.items() if value}

    def recap(self) -> dict[str, Any]:
        return {"codes": [label(e) for e in (self.entry, *self.children, *self.successors)]}


def detail(
    code: str, edition: Edition | None, knowledge: Knowledge, profile: Profile | None = None
) -> Detail:
    catalogue = knowledge.catalogue
    entry = knowledge.require(normalise_code(code) or code, edition)
    checked = offered([GivenCode(entry.code, edition=edition)], profile or Profile(), knowledge)
    return Detail(
        entry,
        catalogue.parents(entry),
        catalogue.children(entry),
        parse_notes(entry.description).covers,
        exclusions(entry, catalogue),
        catalogue.predecessors(entry.code) if entry.edition == 2025 else [],
        checked.lines[0].successors,
        checked if entry.is_leaf else None,
    )


def exclusions(entry: Entry, catalogue: Catalogue) -> list[Excluded]:
    """Its own and, for a five-digit code, its class's, which bind it too."""
    sources = [entry, *catalogue.parents(entry)[-1:]] if entry.is_leaf else [entry]
    found: dict[str, Excluded] = {}
    for source in sources:
        for exclusion in parse_notes(source.description).exclusions:
            see = [e for code in exclusion.see if (e := catalogue.get(code, entry.edition))]
            if entry not in see:
                found.setdefault(exclusion.text.lower(), Excluded(exclusion.text, see))
    return list(found.values())


async def _run(arguments: GetCodeArguments, turn: TurnInput) -> Detail:
    return detail(arguments.code, arguments.edition, turn.knowledge, turn.profile)


GET_CODE = Tool(
    "get_code",
    "Full official text of one code at any level: covers, excludes, children, other edition.",
    GetCodeArguments,
    _run,
)
