"""A client's record, as it is stored at each version."""

from dataclasses import dataclass
from functools import lru_cache

from pydantic import Field, field_validator

from tools.base.stored import Stored
from tools.kbli.catalogue import Edition
from tools.kbli.company import Company, GivenCode, Place, Profile, Role, Scale, State
from tools.reading.places import places_in

places_named = lru_cache(maxsize=256)(places_in)


@dataclass(frozen=True, slots=True)
class HeldCode:
    """Not a model, which is ten times the size: a job may hold 200,000 of these."""

    code: str
    edition: Edition
    role: Role = "main"
    state: State = "proposed"
    note: str = ""
    scope: str = ""
    licence_status: str = ""
    licensed_as: str = ""
    """The KBLI 2020 number under which the NIB has this activity, since it was converted."""

    @property
    def key(self) -> str:
        return holding_key(self.code, self.edition)

    def as_given(self) -> GivenCode:
        state = "on_nib" if self.licensed_as else self.state
        return GivenCode(
            self.code, "", self.edition, self.role, state, self.scope, self.licence_status
        )


@lru_cache(maxsize=10_000)
def _first_alike(held: HeldCode) -> HeldCode:
    """Most clients hold the same few codes, which then share one object."""
    return held


class Client(Stored):
    name: str
    nib: str | None = None
    foreign_owned: bool | None = None
    foreign_share: float | None = None
    scale: Scale | None = None
    province: str | None = None
    """The provinces of `locations`, or the words given for a place that we do not know."""
    locations: tuple[Place, ...] = Field(
        default_factory=lambda record: places_named(record.get("province") or "")
    )
    business: str | None = None
    archived: bool = False
    codes: tuple[HeldCode, ...] = ()

    @field_validator("codes")
    @staticmethod
    def _shared(codes: tuple[HeldCode, ...]) -> tuple[HeldCode, ...]:
        return tuple(map(_first_alike, codes))

    @property
    def holdings(self) -> list[str]:
        return sorted({key for held in self.codes for key in (held.key, str(held.edition))})

    @property
    def profile(self) -> Profile:
        existing = any(held.state == "on_nib" or held.licensed_as for held in self.codes) or None
        return Profile(
            self.foreign_owned,
            self.scale,
            self.locations,
            self.business,
            self.foreign_share,
            existing,
        )

    def as_company(self) -> Company:
        codes = tuple(held.as_given() for held in self.codes)
        return Company(codes, self.profile, self.name, self.nib)


def holding_key(code: str, edition: Edition) -> str:
    return f"{edition}:{code}"
