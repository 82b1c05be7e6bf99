"""A client's record, as it is stored at each version."""

from tools.base.stored import Stored
from tools.kbli.catalogue import Edition
from tools.kbli.company import Company, GivenCode, Profile, Role, Scale, State
from tools.reading.places import places_in


class HeldCode(Stored):
    code: str
    edition: Edition
    role: Role = "main"
    state: State = "proposed"
    note: str = ""

    @property
    def key(self) -> str:
        return holding_key(self.code, self.edition)


class Client(Stored):
    name: str
    foreign_owned: bool | None = None
    scale: Scale | None = None
    province: str | None = None
    business: str | None = None
    archived: bool = False
    codes: tuple[HeldCode, ...] = ()

    @property
    def holdings(self) -> list[str]:
        return sorted({key for held in self.codes for key in (held.key, str(held.edition))})

    def as_company(self) -> Company:
        codes = tuple(GivenCode(held.code, "", held.edition, held.role) for held in self.codes)
        profile = Profile(
            self.foreign_owned, self.scale, places_in(self.province or ""), self.business
        )
        return Company(codes, profile, self.name)


def holding_key(code: str, edition: Edition) -> str:
    return f"{edition}:{code}"
