"""A company's code list as someone gave it: the input of every audit."""

from dataclasses import dataclass
from typing import Literal

from tools.kbli.catalogue import Edition

Role = Literal["main", "supporting"]
Scale = Literal["micro", "small", "medium", "large"]


@dataclass(frozen=True, slots=True)
class GivenCode:
    code: str
    title: str = ""
    """The words written beside the code, which can betray its edition."""
    edition: Edition | None = None
    """Only when stated."""
    role: Role | None = None


@dataclass(frozen=True, slots=True)
class Profile:
    foreign_owned: bool | None = None
    scale: Scale | None = None
    province: str | None = None
    business: str | None = None

    def over(self, other: "Profile") -> "Profile":
        """This profile, with its gaps filled from the other."""
        return Profile(
            other.foreign_owned if self.foreign_owned is None else self.foreign_owned,
            self.scale or other.scale,
            self.province or other.province,
            self.business or other.business,
        )


@dataclass(frozen=True, slots=True)
class Company:
    codes: tuple[GivenCode, ...]
    profile: Profile = Profile()
    name: str | None = None
