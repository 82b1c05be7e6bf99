"""What every tool is made of: strict arguments, a context, and a result."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict

from db.engine import Database
from tools.base.language import Language, UserError
from tools.base.text import shorten
from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import GivenCode, Profile, Scale
from tools.reading.places import places_in
from tools.reference.knowledge import Knowledge


class Arguments(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, str_strip_whitespace=True)

    def prose(self) -> str:
        """The model's own words that people will read, which may name only returned codes."""
        return ""


class UngroundedError(UserError):
    kind = "ungrounded"

    def __init__(self, codes: Iterable[str]) -> None:
        named = shorten(", ".join(codes), 100)
        super().__init__(f"No tool has returned {named}. Search first, or leave the number out.")


class ProfileArguments(Arguments):
    business: str | None = None
    foreign_owned: bool | None = None
    scale: Scale | None = None
    province: str | None = None

    def prose(self) -> str:
        return f"{self.business or ''}\n{self.province or ''}"

    @property
    def profile(self) -> Profile:
        return Profile(
            self.foreign_owned, self.scale, places_in(self.province or ""), self.business
        )

    @classmethod
    def with_profile(cls, profile: Profile, **fields: Any) -> Self:
        return cls(
            business=profile.business,
            foreign_owned=profile.foreign_owned,
            scale=profile.scale,
            province=", ".join(profile.provinces) or None,
            **fields,
        )


class Result(ABC):
    """Facts that a tool found. Views draw them for people; `for_model` words them for the model."""

    @abstractmethod
    def entries(self) -> Sequence[Entry]:
        """The codes returned, in the order shown. Only these may be offered later."""

    def for_model(self) -> dict[str, Any]:
        return self.recap()

    def recap(self) -> dict[str, Any]:
        """What the next turn in the thread is told was shown."""
        return {"codes": [label(entry) for entry in self.entries()]}


def label(entry: Entry) -> str:
    edition = " (KBLI 2020)" if entry.edition == 2020 else ""
    return f"{entry.code}{edition} {shorten(entry.title, 90)}"


@dataclass
class Context:
    """One turn's view of the world."""

    db: Database
    knowledge: Knowledge
    say: Language
    user_id: str
    channel: str
    thread: str
    proposal_lifetime: timedelta
    message: str = ""
    profile: Profile = field(default_factory=Profile)
    """What the message itself says about the company."""
    typed: dict[str, GivenCode] = field(default_factory=dict)
    """Codes that people wrote in this thread."""
    returned: set[tuple[str, Edition]] = field(default_factory=set)
    """Codes that tools returned in this thread."""

    def note_returned(self, result: Result) -> None:
        self.returned.update((entry.code, entry.edition) for entry in result.entries())

    def grounded(self, code: str, edition: Edition | None = None) -> Entry:
        """The entry, provided that a tool has returned it."""
        editions: tuple[Edition, ...] = (edition,) if edition else (2025, 2020)
        for each in editions:
            if (code, each) in self.returned and (
                entry := self.knowledge.catalogue.get(code, each)
            ):
                return entry
        raise UngroundedError([code])

    def as_given(self, code: str, edition: Edition | None) -> GivenCode:
        """As a person wrote it. The model's edition for it counts only if the message names it."""
        if code not in self.typed:
            return GivenCode(code, edition=edition)
        named = edition if str(edition) in self.message else None
        return replace(self.typed[code], edition=named or self.typed[code].edition)

    def require_known(self, codes: Iterable[str]) -> None:
        """Each code came from a person or a tool, not from the model's memory."""
        for code in codes:
            if code not in self.typed:
                self.grounded(code)


ArgumentsType = TypeVar("ArgumentsType", bound=Arguments)


@dataclass(frozen=True)
class Tool(Generic[ArgumentsType]):
    name: str
    description: str
    arguments: type[ArgumentsType]
    run: Callable[[ArgumentsType, Context], Awaitable[Result]]
    ends_turn: bool = False
    shown: bool = False
    """Its result is shown with the answer that follows."""
    kind: str | None = None
    """Using it makes the turn more than a look-up: this is its name in `stats`."""
    result_limit: int = 2_000
