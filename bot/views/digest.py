"""What a change of the fact tables did to the clients, worded once and kept.

Findings cannot be stored, and the tables that gave the earlier ones are not kept.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Self

from bot.views.findings import worded
from tools.base.cores import on_two_cores
from tools.base.language import Language
from tools.base.stored import Stored
from tools.clients.impact import Impact, Shift
from tools.clients.records import Client
from tools.reference.knowledge import Knowledge
from tools.reference.snapshot import TableChange
from tools.rules.findings import SEVERITIES, Severity
from tools.rules.investment import Capital

_MOST_CHANGES = 6
_MOST_NAMES = 15


class Words(Stored):
    now: str
    was: str
    action: str
    basis: str


class Hit(Stored):
    """One change, and the clients for which it reads the same."""

    severity: Severity | None
    """None when the finding is gone."""
    codes: tuple[str, ...]
    words: dict[Language, Words]
    count: int
    clients: Sequence[str]


class Digest(Stored):
    tables: Sequence[TableChange]
    not_compared: Sequence[str]
    clients_hit: int
    changes: int
    hits: Sequence[Hit]

    def abridged(self) -> Self:
        hits = [
            hit.model_copy(update={"clients": hit.clients[:_MOST_NAMES]})
            for hit in self.hits[:_MOST_CHANGES]
        ]
        return self.model_copy(update={"hits": hits})

    @property
    def is_whole(self) -> bool:
        return len(self.hits) == self.changes and all(len(h.clients) == h.count for h in self.hits)


def digest(
    tables: Sequence[TableChange],
    not_compared: Sequence[str],
    records: Sequence[str],
    impact: Impact,
    knowledge: Knowledge,
) -> Digest:
    """`records` are the clients, as stored."""

    @lru_cache(maxsize=4096)
    def as_hit(shift: Shift) -> Hit:
        return Hit(
            severity=shift.now and shift.now.severity,
            codes=next(filter(None, (shift.now, shift.was))).codes,
            words={say: _words(shift, knowledge, say) for say in Language},
            count=0,
            clients=(),
        )

    def hits_on(record: str) -> tuple[str, list[Hit]]:
        client = Client.model_validate_json(record)
        return client.name, [as_hit(_without_the_list(shift)) for shift in impact.on(client)]

    alike: dict[Words, tuple[Hit, dict[str, None]]] = {}
    clients_hit = 0
    for name, own in on_two_cores(hits_on, records):
        clients_hit += bool(own)
        for hit in own:
            alike.setdefault(hit.words[Language.EN], (hit, {}))[1][name] = None
    hits = [
        hit.model_copy(update={"count": len(names), "clients": list(names)})
        for hit, names in alike.values()
    ]
    hits.sort(key=lambda hit: ((*SEVERITIES, None).index(hit.severity), -hit.count, hit.codes))
    return Digest(
        tables=tables,
        not_compared=not_compared,
        clients_hit=clients_hit,
        changes=len(hits),
        hits=hits,
    )


def _without_the_list(shift: Shift) -> Shift:
    """Capital is the same news for two clients whose codes differ."""
    if shift.was and shift.now and isinstance(shift.now.detail, Capital):
        return Shift(replace(shift.was, codes=()), replace(shift.now, codes=()))
    return shift


def _words(shift: Shift, knowledge: Knowledge, say: Language) -> Words:
    was, now = (finding and worded(finding, knowledge, say) for finding in (shift.was, shift.now))
    is_serious = shift.now and shift.now.severity != "note"
    return Words(
        now=now.message if now else "",
        was=was.message if was else "",
        action=now.action if now and is_serious else "",
        basis=now.basis if now else "",
    )
