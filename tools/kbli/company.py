"""A company's code list as someone gave it: the input of every audit."""

from dataclasses import dataclass
from typing import Literal

from tools.kbli.catalogue import Edition

Role = Literal["main", "supporting"]
Scale = Literal["micro", "small", "medium", "large"]
State = Literal["proposed", "in_deed", "on_nib"]


@dataclass(frozen=True, slots=True)
class GivenCode:
    code: str
    title: str = ""
    """The words written beside the code, which can betray its edition."""
    edition: Edition | None = None
    """Only when stated."""
    role: Role | None = None
    state: State | None = None
    scope: str = ""
    """The part of the code that an NIB licenses, which decides the permit."""
    licence_status: str = ""
    replaced_by: tuple[str, ...] = ()
    """The 2025 codes that a sheet puts beside this older one."""


@dataclass(frozen=True, slots=True, order=True)
class Place:
    province: str
    regency: str = ""
    """Such as "Kabupaten Badung" or "Kota Denpasar"; empty when only the province is known."""

    def __str__(self) -> str:
        return f"{self.regency}, {self.province}" if self.regency else self.province


@dataclass(frozen=True, slots=True)
class Profile:
    foreign_owned: bool | None = None
    scale: Scale | None = None
    locations: tuple[Place, ...] = ()
    business: str | None = None
    foreign_share: float | None = None
    """In percent."""
    existing: bool | None = None
    """It is licensed already, so an earlier approval may protect it."""
    outside: tuple[str, ...] = ()
    """Provinces that it is not in, while nobody has said where it is."""
    location_count: int | None = None
    """How many locations it has, when they are counted and not named."""

    @property
    def provinces(self) -> list[str]:
        return sorted({place.province for place in self.locations})

    def over(self, other: "Profile") -> "Profile":
        """This profile, with its gaps filled from the other."""
        same_owners = self.foreign_owned in (None, other.foreign_owned)
        share = other.foreign_share if same_owners else None
        return Profile(
            other.foreign_owned if self.foreign_owned is None else self.foreign_owned,
            self.scale or other.scale,
            self.locations or other.locations,
            self.business or other.business,
            share if self.foreign_share is None else self.foreign_share,
            other.existing if self.existing is None else self.existing,
            () if self.locations else self.outside or other.outside,
            self.location_count or other.location_count,
        )


@dataclass(frozen=True, slots=True)
class Company:
    codes: tuple[GivenCode, ...]
    profile: Profile = Profile()
    name: str | None = None
    nib: str | None = None
