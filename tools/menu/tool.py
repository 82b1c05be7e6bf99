"""What every tool is made of: strict arguments, and a result that holds facts and no sentences."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from tools.base.text import shorten
from tools.kbli.catalogue import Entry
from tools.kbli.company import Profile, Scale
from tools.menu.turn_input import TurnInput
from tools.reading.places import places_in
from tools.rules.audit import Audit


class Arguments(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, str_strip_whitespace=True)

    def prose(self) -> str:
        """The model's own words that people will read, which may name only what it was given."""
        return ""


class CompanyArguments(Arguments):
    foreign_owned: bool | None = None
    province: str | None = Field(default=None, description="Or towns")

    def prose(self) -> str:
        return self.province or ""

    def over(self, known: Profile) -> Profile:
        """The model's "Bali" must not replace the three regencies that a person named there."""
        places = places_in(self.province or "")
        adds_nothing = all(
            place in known.locations or (not place.regency and place.province in known.provinces)
            for place in places
        )
        locations = () if adds_nothing else places
        return Profile(self.foreign_owned, None, locations).over(known)


class ProfileArguments(CompanyArguments):
    business: str | None = None
    scale: Scale | None = None

    def prose(self) -> str:
        return f"{super().prose()}\n{self.business or ''}"

    def over(self, known: Profile) -> Profile:
        return Profile(scale=self.scale, business=self.business).over(super().over(known))


class Result:
    """Facts that a tool or a command found. A view in `bot/views/` draws them."""

    confidential: bool = False
    """It holds client records."""

    def entries(self) -> Sequence[Entry]:
        """The codes returned, in the order shown. Only these may be offered later."""
        return []

    def for_model(self) -> dict[str, Any]:
        """It may hold findings, verdicts and remarks, which are worded on the way."""
        return self.recap()

    def recap(self) -> dict[str, Any]:
        """What the next turn in the thread is told was shown."""
        return {"codes": [label(entry) for entry in self.entries()]}

    def assumed(self) -> Profile | None:
        """The unnamed company that it holds for, which the reply then states."""
        return None

    def saveable(self) -> Audit | None:
        """A list that can be saved for a client."""
        return None

    def asks_back(self) -> bool:
        return False

    def proposal_id(self) -> str | None:
        return None

    def people(self) -> set[str]:
        """Slack users whose names the view needs."""
        return set()


def label(entry: Entry) -> str:
    edition = "" if entry.edition == 2025 else f" (KBLI {entry.edition})"
    return f"{entry.code}{edition} {shorten(entry.title, 90)}"


ArgumentsType = TypeVar("ArgumentsType", bound=Arguments)


@dataclass(frozen=True)
class Tool(Generic[ArgumentsType]):
    name: str
    description: str
    arguments: type[ArgumentsType]
    run: Callable[[ArgumentsType, TurnInput], Awaitable[Result]]
    ends_turn: bool = False
    shown: bool = False
    """Its result is shown with the answer that follows."""
    kind: str | None = None
    """Using it makes the turn more than a look-up: this is its name in `stats`."""
    result_limit: int = 2_000


def assumed_by(results: Sequence[Result]) -> Profile | None:
    return next(filter(None, (result.assumed() for result in results)), None)
