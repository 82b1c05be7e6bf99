"""Everything that a look-up or an audit reads, as one immutable value."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from tools.base.language import UserError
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
            raise UserError(
                f"{code} is not a five-digit KBLI 2025 code, and the official catalogue with "
                "KBLI 2020 and the higher levels is not loaded.",
                f"{code} bukan kode lima digit KBLI 2025, dan katalog resmi berisi KBLI 2020 "
                "serta tingkat di atasnya belum dimuat.",
            )
        if other := catalogue.find(code):
            raise UserError(
                f"{code} is not in KBLI {edition}, only in KBLI {other.edition}.",
                f"{code} tidak ada di KBLI {edition}, hanya di KBLI {other.edition}.",
            )
        raise UserError(
            f"{code} is not a code in KBLI 2025 or 2020.",
            f"{code} bukan kode di KBLI 2025 maupun 2020.",
        )
