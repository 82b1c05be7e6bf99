"""What a turn leaves for later ones in its thread."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import Field

from tools.base.language import Language
from tools.base.stored import Stored
from tools.clients.changes import Change
from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode, Profile, Scale
from tools.reading.places import places_in


class KnownCompany(Stored):
    foreign_owned: bool | None = None
    foreign_share: float | None = None
    scale: Scale | None = None
    places: str = ""
    existing: bool | None = None
    outside: tuple[str, ...] = ()
    location_count: int | None = None

    @classmethod
    def of(cls, profile: Profile) -> Self:
        return cls(
            foreign_owned=profile.foreign_owned,
            foreign_share=profile.foreign_share,
            # A PMA is large by law, which must not outlast a correction to local.
            scale=None if profile.foreign_owned else profile.scale,
            places="; ".join(map(str, profile.locations)),
            existing=profile.existing,
            outside=profile.outside,
            location_count=profile.location_count,
        )

    @property
    def profile(self) -> Profile:
        places = places_in(self.places) if self.places else ()
        return Profile(locations=places, **self.model_dump(exclude={"places"}))


class ThreadState(Stored):
    """Each turn copies it forward, so it holds none of anybody's words: those must be erasable."""

    company: KnownCompany = KnownCompany()
    supposed: KnownCompany | None = None
    """What the last question supposed. It holds for a follow-up, and for nothing else."""
    language: Language | None = None
    on_screen: Sequence[tuple[str, Edition]] = ()
    list_turn: int | None = None
    """The latest turn that showed a list which can be saved."""
    asked_back: bool = False
    names_a_client: bool = False
    """This turn's message names a saved client, whose record the answer draws on."""
    heard_up_to: str = ""
    """The message up to which we have read what others said in the thread."""


class Memory(Stored):
    state: ThreadState = ThreadState()
    asked: str = ""
    overheard: Mapping[str, str] = Field(default_factory=dict)
    """What others had said in the thread, by message."""
    typed: Sequence[GivenCode] = ()
    shown: Sequence[dict[str, Any]] = ()
    returned: Sequence[tuple[str, Edition]] = ()
    proposals: Sequence[str] = ()
    confidential: bool = False
    """What was shown holds client records."""
    saveable: Change | None = None
    """The composed or audited list, as a change that lacks only a client."""

    @property
    def words(self) -> str:
        return "\n".join([*self.overheard.values(), self.asked])
