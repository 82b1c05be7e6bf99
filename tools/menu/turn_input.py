"""What a tool may know about its turn."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from db.engine import Database
from tools.base.language import Language
from tools.base.text import shorten
from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import GivenCode, Profile
from tools.reading.codes import stated_edition
from tools.reference.knowledge import Knowledge


class CallError(Exception):
    """A mistake in a call, explained to the model. People never read it."""

    kind = "bad_request"


class UngroundedError(CallError):
    kind = "ungrounded"

    def __init__(self, unknown: Iterable[str]) -> None:
        named = shorten(", ".join(unknown), 100)
        super().__init__(f"You were not given {named}. Search first, or leave it out.")


@dataclass
class Given:
    """What the model has been shown in this thread. It is all that a turn changes as it runs."""

    codes: set[tuple[str, Edition]] = field(default_factory=set)
    quoted: set[str] = field(default_factory=set)
    """Codes that a rule's text names. They may be repeated, but not chosen."""
    texts: list[str] = field(default_factory=list)
    """Where the figures in its prose must come from."""

    def add(self, entries: Iterable[Entry]) -> None:
        self.codes.update((entry.code, entry.edition) for entry in entries)


@dataclass(frozen=True, kw_only=True)
class TurnInput:
    db: Database
    knowledge: Knowledge
    id: int
    user_id: str
    channel: str
    thread: str
    language: Language
    proposal_lifetime: timedelta
    message: str = ""
    description: str = ""
    """The message, if it describes a business."""
    profile: Profile = field(default_factory=Profile)
    """The company to answer for: the thread's, under whatever this message says or supposes."""
    typed: Mapping[str, GivenCode] = field(default_factory=dict)
    """Codes that people wrote in this thread."""
    given: Given = field(default_factory=Given)

    async def apart(self, work: Callable[..., Awaitable[Any]], *arguments: Any) -> Any:
        """For work on the whole register, which the bot runs in its job process."""
        return await work(self, *arguments)

    def grounded(self, code: str, edition: Edition | None = None) -> Entry:
        """The entry, provided that the model has been given it."""
        editions: tuple[Edition, ...] = (edition,) if edition else (2025, 2020, 2017)
        for each in editions:
            if (code, each) in self.given.codes and (
                entry := self.knowledge.catalogue.get(code, each)
            ):
                return entry
        raise UngroundedError([code])

    def as_given(self, code: str, edition: Edition | None) -> GivenCode:
        """As a person wrote it. The model's edition for it counts only if the message states it."""
        if code not in self.typed:
            return GivenCode(code, edition=edition)
        typed = self.typed[code]
        stated = edition if edition == stated_edition(self.message) else None
        return replace(typed, edition=stated or typed.edition)

    def require_known(self, codes: Iterable[str]) -> None:
        """Each code came from a person or a tool, not from the model's memory."""
        for code in codes:
            if code not in self.typed:
                self.grounded(code)
