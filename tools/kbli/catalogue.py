"""Both editions of KBLI and the conversion between them, in memory."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from tools.kbli.glossary import Gloss

Edition = Literal[2020, 2025]

# The conversion table links these numbers to themselves although their meaning changed.
SELF_LINKED_WITH_NEW_MEANING = frozenset({"58120", "58130", "60102"})


@dataclass(frozen=True, slots=True)
class Entry:
    """One code at any level: a category letter, or two to five digits."""

    edition: Edition
    code: str
    title: str
    description: str
    parent: str | None

    @property
    def is_leaf(self) -> bool:
        return len(self.code) == 5

    @property
    def is_brokerage(self) -> bool:
        return "intermediasi" in self.title.lower()


class Catalogue:
    """Without official entries it holds the glossary's 2025 codes, under their plain names."""

    def __init__(
        self,
        entries: Iterable[Entry],
        conversions: Iterable[tuple[str, str]],
        glossary: Mapping[str, Gloss],
    ) -> None:
        self.glossary = glossary
        self._entries = {(entry.code, entry.edition): entry for entry in entries}
        self.official = bool(self._entries)
        if not self.official:
            self._entries = {
                (code, 2025): Entry(2025, code, gloss.indonesian, "", None)
                for code, gloss in glossary.items()
            }
        self._children: dict[tuple[str | None, Edition], list[Entry]] = defaultdict(list)
        for _, entry in sorted(self._entries.items()):
            self._children[entry.parent, entry.edition].append(entry)
        self._heirs: dict[str, list[Entry]] = defaultdict(list)
        self._predecessors: dict[str, list[Entry]] = defaultdict(list)
        for old, new in sorted(conversions):
            self._heirs[old].append(self._entries[new, 2025])
            self._predecessors[new].append(self._entries[old, 2020])

    def get(self, code: str, edition: Edition = 2025) -> Entry | None:
        return self._entries.get((code, edition))

    def find(self, code: str, preferred: Edition | None = None) -> Entry | None:
        """The code in the preferred edition, or else in whichever has it, 2025 first."""
        return self.get(code, preferred or 2025) or self.get(code, 2025) or self.get(code, 2020)

    def leaves(self, edition: Edition = 2025) -> list[Entry]:
        found = (e for e in self._entries.values() if e.edition == edition and e.is_leaf)
        return sorted(found, key=lambda entry: entry.code)

    def children(self, entry: Entry) -> list[Entry]:
        return self._children.get((entry.code, entry.edition), [])

    def parents(self, entry: Entry) -> list[Entry]:
        """From the category down to the entry's own parent."""
        parent = self.get(entry.parent, entry.edition) if entry.parent else None
        return [*self.parents(parent), parent] if parent else []

    def heirs(self, code_2020: str) -> list[Entry]:
        return self._heirs.get(code_2020, [])

    def predecessors(self, code_2025: str) -> list[Entry]:
        return self._predecessors.get(code_2025, [])

    def english_name(self, entry: Entry) -> str | None:
        gloss = self.glossary.get(entry.code) if entry.edition == 2025 else None
        return gloss.english if gloss else None

    def is_reused(self, code: str) -> bool:
        """The number is in both editions, for different activities."""
        heirs = [heir.code for heir in self.heirs(code)]
        moved = code not in heirs or code in SELF_LINKED_WITH_NEW_MEANING
        return bool(heirs) and moved and self.get(code, 2025) is not None

    def is_narrowed(self, code: str) -> bool:
        """The number is kept, but part of its 2020 activity went to other codes."""
        heirs = [heir.code for heir in self.heirs(code) if not heir.is_brokerage]
        return code in heirs and len(heirs) > 1 and not self.is_reused(code)

    def changed_meaning(self, code: str) -> bool:
        """Reading the number in the wrong edition would misstate the activity."""
        return self.is_reused(code) or self.is_narrowed(code)
