"""Everything that a look-up or an audit reads, as one immutable value."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from tools.base.remarks import Problem
from tools.base.text import shorten
from tools.kbli.catalogue import Catalogue, Edition, Entry
from tools.reference.facts import Facts
from tools.reference.rulebook import Note, Notes, Rulebook
from tools.search.engine import Precedent, Search


@dataclass(frozen=True)
class Knowledge:
    catalogue: Catalogue
    facts: Facts
    search: Search
    precedents: Sequence[Precedent] = ()
    notes: Notes = field(default_factory=Notes)

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook(self.facts, self.notes)

    def with_notes(self, notes: Sequence[Note]) -> "Knowledge":
        """Takes all the notes in force, and reads only the new ones."""
        return replace(self, notes=Notes(notes, self.notes))

    def require(self, code: str, edition: Edition | None = None) -> Entry:
        """The code in the stated edition, or with none stated in either, 2025 first."""
        catalogue = self.catalogue
        if entry := catalogue.get(code, edition) if edition else catalogue.find(code):
            return entry
        code = shorten(code, 20)
        if not catalogue.official:
            raise Problem("findings.not_loaded", code=code)
        if other := catalogue.find(code):
            raise Problem(
                "findings.other_edition", code=code, asked=edition or 2025, found=other.edition
            )
        raise Problem("findings.unknown_code", code=code)
