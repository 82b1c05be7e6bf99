"""The editions of KBLI and the conversion between them, in memory."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from tools.kbli.glossary import Gloss
from tools.kbli.history import Move, load_history

Edition = Literal[2017, 2020, 2025]

_BROKERAGE = re.compile(r"(?i)intermediasi|jasa perantara|broker dan agen")


@dataclass(frozen=True, slots=True)
class Entry:
    """One code at any level: a category letter, or two to five digits."""

    edition: Edition
    code: str
    title: str
    """KBLI 2017's are not on file, so its codes go by those of the 2020 codes that they became."""
    description: str
    parent: str | None

    @property
    def is_leaf(self) -> bool:
        return len(self.code) == 5

    @property
    def is_brokerage(self) -> bool:
        return bool(_BROKERAGE.search(self.title))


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
        history = load_history()
        self.holders = history.holders
        self._moves: dict[str, list[Move]] = defaultdict(list)
        for move in history.moves:
            self._moves[move.old].append(move)
        self._from_2017: dict[str, list[Entry]] = defaultdict(list)
        for old, new in history.from_2017:
            if later := self.get(new, 2020):
                self._from_2017[old].append(later)
        for code, became in self._from_2017.items():
            titles = [e.title for e in became if e.code == code] or [e.title for e in became]
            self._entries[code, 2017] = Entry(2017, code, " / ".join(titles[:3]), "", None)

    def get(self, code: str, edition: Edition = 2025) -> Entry | None:
        return self._entries.get((code, edition))

    def find(self, code: str, preferred: Edition | None = None) -> Entry | None:
        """The code in the preferred edition, or else in the nearest that has it."""
        order: tuple[Edition, ...] = (
            (2017, 2020, 2025) if preferred == 2017 else (preferred or 2025, 2025, 2020, 2017)
        )
        return next(filter(None, (self._entries.get((code, year)) for year in order)), None)

    def leaves(self, edition: Edition = 2025) -> list[Entry]:
        """The five-digit codes that have official text, which KBLI 2017's do not."""
        found = (e for e in self._entries.values() if e.edition == edition != 2017 and e.is_leaf)
        return sorted(found, key=lambda entry: entry.code)

    def children(self, entry: Entry) -> list[Entry]:
        return self._children.get((entry.code, entry.edition), [])

    def parents(self, entry: Entry) -> list[Entry]:
        """From the category down to the entry's own parent."""
        parent = self.get(entry.parent, entry.edition) if entry.parent else None
        return [*self.parents(parent), parent] if parent else []

    def in_2020(self, old: Entry) -> list[Entry]:
        """The 2020 codes that a 2017 code became. A 2020 code is itself, and a 2025 one is none."""
        if old.edition == 2017:
            return self._from_2017[old.code]
        return [old] if old.edition == 2020 else []

    def heirs(self, code: str, edition: Edition = 2020) -> list[Entry]:
        """Its 2025 codes by the official tables."""
        if edition == 2020:
            return self._heirs.get(code, [])
        through = self._from_2017.get(code, []) if edition == 2017 else []
        return list(dict.fromkeys(heir for later in through for heir in self.heirs(later.code)))

    def moves(self, code: str, edition: Edition = 2020) -> list[Move]:
        """Its activities that the 2025 text puts under a code that is not among its heirs."""
        old, heirs = self.get(code, edition), {heir.code for heir in self.heirs(code, edition)}
        through = self.in_2020(old) if old else []
        return [m for e in through for m in self._moves.get(e.code, ()) if m.new not in heirs]

    def predecessors(self, code_2025: str) -> list[Entry]:
        return self._predecessors.get(code_2025, [])

    def english_name(self, entry: Entry) -> str | None:
        gloss = self.glossary.get(entry.code) if entry.edition == 2025 else None
        return gloss.english if gloss else None

    def is_reused(self, code: str, edition: Edition = 2020) -> bool:
        """The number is in that edition and in 2025, for different activities."""
        heirs = [heir.code for heir in self.heirs(code, edition)]
        if not (heirs and self.get(code, 2025)):
            return False
        return code not in heirs or any(
            move.share in ("most", "all") for move in self._moves.get(code, ())
        )

    def is_narrowed(self, code: str) -> bool:
        """The number is kept, but part of its 2020 activity went to other codes."""
        heirs = [heir.code for heir in self.heirs(code) if not heir.is_brokerage]
        heirs += [move.new for move in self._moves.get(code, ()) if move.share == "part"]
        return code in heirs and len(heirs) > 1 and not self.is_reused(code)

    def changed_meaning(self, code: str) -> bool:
        """Reading the number in the wrong edition would misstate the activity."""
        return self.is_reused(code) or self.is_narrowed(code)
