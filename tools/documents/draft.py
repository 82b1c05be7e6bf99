"""A Document in the making: gathers rows into companies, and keeps the doubts few."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from tools.base.remarks import Remark
from tools.base.text import shorten
from tools.documents.document import Document, Line, Row, about, place_of
from tools.documents.ownership import MENTION, split_status
from tools.kbli.company import Company, GivenCode, Profile
from tools.reading.names import name_key
from tools.reading.places import distinct

MAX_DOUBTS = 12
MAX_BUSINESS_LENGTH = 5_000
# An email address, a mobile number, or a person's ID or tax number.
PERSONAL = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w.-]+\w|\b\d{15,16}\b"
    r"|(?:\+62|\b62|\b0) ?8\d\d[ -]?\d{3,4}[ -]?\d{3,4}\b(?<!\d{13})"
)


@dataclass(slots=True, eq=False)
class _Client:
    name: str
    codes: dict[str | int, GivenCode] = field(default_factory=dict)
    profiles: set[Profile] = field(default_factory=set)
    descriptions: dict[str, None] = field(default_factory=dict)
    index: int | None = None
    nib: str | None = None
    presumed: bool | None = None
    mention: str = ""


class Draft:
    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._clients: dict[str, _Client] = {}
        self._with_codes: list[_Client] = []
        self._doubts: dict[Remark, None] = {}
        self._by_nib: dict[str, _Client] = {}
        self._codeless: dict[int, _Client] = {}

    def doubt(self, remark: Remark, line: Line | None = None, first: bool = False) -> None:
        """One that comes first cannot be crowded out."""
        remark = about(place_of(line.sheet, line.number) if line else "", remark)
        self._doubts[remark] = None
        if first:
            self._doubts = {remark: None} | self._doubts

    def pass_over(
        self, line: Line, use: Literal["heading", "skipped"], remark: Remark | None = None
    ) -> None:
        if use == "skipped" and not remark:
            remark = Remark("files.no_code")
        cells = tuple(map(impersonal, line.cells))
        self._rows.append(Row(line.sheet, line.number, cells, use, remark=remark))

    def identify(self, name: str, nib: str) -> str:
        """From here on the name stands for the holder of this NIB. Returns the name to go by."""
        if not nib:
            return name
        holder = self._by_nib.get(nib)
        name = name or (holder.name if holder else f"NIB {nib}")
        if holder:
            self._clients[_key(name)] = holder
        elif self._client(name).nib:
            del self._clients[_key(name)]
        self._by_nib[nib] = self._client(name)
        self._by_nib[nib].nib = nib
        return name

    def describe(self, name: str, profile: Profile, business: str = "") -> None:
        client = self._client(name)
        client.profiles.add(profile)
        if business:
            client.descriptions[impersonal(business)] = None

    def presume(self, name: str, foreign_owned: bool | None) -> None:
        """A status from a title, which gives way to what is said of the client itself."""
        if foreign_owned is not None and self._client(name).presumed is None:
            self._client(name).presumed = foreign_owned

    def mention(self, name: str, text: str) -> None:
        """Words that may speak of PMA. They become a doubt if the client's status stays unknown."""
        if MENTION.search(text):
            self._client(name).mention = shorten(impersonal(" ".join(text.split())), 60)

    def add(
        self,
        line: Line,
        name: str,
        codes: list[GivenCode],
        description: str = "",
        doubt: Remark | None = None,
        is_export: bool = False,
    ) -> None:
        """An OSS export repeats a code for each document, and has personal data only in columns."""
        if doubt:
            self.doubt(doubt, line)
        if not codes and not description:
            if doubt and line.sheet.startswith("p. "):  # A paper's lost code is never all clear.
                self._codeless[len(self._rows)] = self._client(name)
            self.pass_over(line, "skipped", doubt)
            return
        client = self._client(name)
        if codes and client.index is None:
            client.index = len(self._with_codes)
            self._with_codes.append(client)
        for given in codes:
            key = given.code if is_export else len(client.codes)
            if key not in client.codes or given.role == "main":
                client.codes[key] = given
        if not codes:
            self._codeless[len(self._rows)] = client
        self._rows.append(
            Row(
                line.sheet,
                line.number,
                line.cells if is_export else tuple(map(impersonal, line.cells)),
                "codes" if codes else "description",
                client.index,
                tuple(given.code for given in codes),
                impersonal(description),
                doubt,
                client.name,
            )
        )

    def finish(self, file_name: str) -> Document:
        # What concerns whole clients comes first, so that doubts about rows cannot crowd it out.
        about_rows, self._doubts = self._doubts, {}
        companies = tuple(map(self._company, self._with_codes))
        self._doubt_mentions(companies)
        without_codes = dict.fromkeys(
            c.name for c in self._clients.values() if c.name and c.profiles and not c.codes
        )
        if without_codes and companies:
            names = shorten(", ".join(without_codes), 200)
            self.doubt(Remark("files.without_codes", names=names))
        doubts = [*list(self._doubts)[: MAX_DOUBTS // 2], *about_rows][:MAX_DOUBTS]
        if (more := len(self._doubts) + len(about_rows) - len(doubts)) > 0:
            doubts.append(Remark("files.more_doubts", count=more))
        for number, client in self._codeless.items():
            self._rows[number] = replace(self._rows[number], company=client.index)
        return Document(file_name, companies, tuple(self._rows), tuple(doubts))

    def _doubt_mentions(self, companies: tuple[Company, ...]) -> None:
        unsettled: dict[str, list[str]] = {}
        for client, company in zip(self._with_codes, companies, strict=True):
            if client.mention and company.profile.foreign_owned is None:
                unsettled.setdefault(client.mention, []).append(client.name)
        for text, names in unsettled.items():
            whom = shorten(", ".join(names), 100)
            self.doubt(Remark("files.mention", text=text, whom=whom or Remark("files.the_list")))

    def _client(self, written: str) -> _Client:
        name, foreign_owned = split_status(written)
        key = _key(written)
        if key not in self._clients:
            self._clients[key] = _Client(" ".join(name.split()))
            self.mention(name, name)
        if foreign_owned is not None:
            self._clients[key].profiles.add(Profile(foreign_owned))
        return self._clients[key]

    def _company(self, client: _Client) -> Company:
        owned = {profile.foreign_owned for profile in client.profiles} - {None}
        owned = owned or {client.presumed}
        scales = {profile.scale for profile in client.profiles} - {None}
        for values, kind in ((owned, "files.two_statuses"), (scales, "files.two_scales")):
            if len(values) > 1:
                values.clear()
                self.doubt(about(client.name, Remark(kind)))
        shares = {profile.foreign_share for profile in client.profiles} - {None}
        # Part of a description would make codes look unrelated, so one too long is not used.
        business = "; ".join(client.descriptions)
        profile = Profile(
            next(iter(owned), None),
            next(iter(scales), None),
            distinct(place for profile in client.profiles for place in profile.locations),
            business if 0 < len(business) <= MAX_BUSINESS_LENGTH else None,
            shares.pop() if len(shares) == 1 and owned == {True} else None,
        )
        return Company(tuple(client.codes.values()), profile, client.name or None, client.nib)


def impersonal(text: str) -> str:
    return PERSONAL.sub("…", text) if len(text) > 5 else text


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    return name_key(split_status(name)[0])
