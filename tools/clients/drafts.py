"""One client's migration as far as a person has chosen it."""

from collections.abc import Sequence
from dataclasses import dataclass

from db import drafts as stored
from db.engine import Database
from tools.clients.changes import Change
from tools.clients.conversions import Conversion, Heirs, conversions, old_lines
from tools.clients.lookup import Saved
from tools.reference.knowledge import Knowledge


@dataclass(frozen=True)
class Draft:
    owner: str
    saved: Saved
    chosen: Heirs
    conversions: Sequence[Conversion]

    @property
    def splits(self) -> list[Conversion]:
        return [each for each in self.conversions if each.line.sole_heir is None]

    @property
    def change(self) -> Change:
        return Change(client=self.saved.client.name, action="migrate", heirs=self.chosen)


async def open_draft(saved: Saved, owner: str, db: Database, knowledge: Knowledge) -> Draft:
    """Choices count only for codes that the client still holds, and only if they are heirs."""
    lines, picked = old_lines(saved.client, knowledge), await stored.chosen(db, owner, saved.id)
    chosen = {
        line.code: heirs
        for line in lines
        if (heirs := [h.code for h in line.successors if h.code in picked.get(line.code, ())])
    }
    return Draft(owner, saved, chosen, conversions(lines, chosen))
