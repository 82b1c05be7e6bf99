"""A Document in the making: gathers rows into companies, and keeps the doubts few."""

from dataclasses import dataclass, field, replace
from typing import Literal

from bot.files.document import Document, Line, Row
from tools.clients.records import name_key
from tools.kbli.company import Company, GivenCode, Profile
from tools.language import Language, shorten

MAX_DOUBTS = 12
MAX_BUSINESS_LENGTH = 5_000


@dataclass(slots=True)
class _Client:
    name: str
    codes: list[GivenCode] = field(default_factory=list)
    profiles: set[Profile] = field(default_factory=set)
    descriptions: dict[str, None] = field(default_factory=dict)
    index: int | None = None


class Draft:
    def __init__(self, say: Language) -> None:
        self.say = say
        self._rows: list[Row] = []
        self._clients: dict[str, _Client] = {}
        self._with_codes: list[_Client] = []
        self._doubts: dict[str, None] = {}

    def doubt(self, text: str, line: Line | None = None) -> None:
        if line:
            place = self.say(f"row {line.number}", f"baris {line.number}")
            text = f"{line.sheet}, {place}: {text}" if line.sheet else f"{place.title()}: {text}"
        self._doubts[f"{text}."] = None

    def pass_over(self, line: Line, use: Literal["heading", "skipped"], remark: str = "") -> None:
        if use == "skipped" and not remark:
            remark = self.say("no code in this row", "tidak ada kode di baris ini")
        self._rows.append(Row(line.sheet, line.number, line.cells, use, remark=remark))

    def describe(self, name: str, profile: Profile, business: str = "") -> None:
        client = self._client(name)
        client.profiles.add(profile)
        if business:
            client.descriptions[business] = None

    def add(
        self, line: Line, name: str, codes: list[GivenCode], description: str = "", doubt: str = ""
    ) -> None:
        if doubt:
            self.doubt(doubt, line)
        if not codes and not description:
            self.pass_over(line, "skipped", doubt)
            return
        client = self._client(name)
        if codes and client.index is None:
            client.index = len(self._with_codes)
            self._with_codes.append(client)
        client.codes += codes
        self._rows.append(
            Row(
                line.sheet,
                line.number,
                line.cells,
                "codes" if codes else "description",
                client.index,
                tuple(given.code for given in codes),
                description,
                doubt,
                client.name,
            )
        )

    def finish(self, file_name: str) -> Document:
        # What concerns whole clients comes first, so that doubts about rows cannot crowd it out.
        about_rows, self._doubts = self._doubts, {}
        companies = tuple(map(self._company, self._with_codes))
        without_codes = [c.name for c in self._clients.values() if c.name and not c.codes]
        if without_codes and companies:
            names = shorten(", ".join(without_codes), 200)
            self.doubt(self.say(f"No codes for {names}", f"Tidak ada kode untuk {names}"))
        doubts = [*list(self._doubts)[: MAX_DOUBTS // 2], *about_rows][:MAX_DOUBTS]
        if (more := len(self._doubts) + len(about_rows) - len(doubts)) > 0:
            doubts.append(self.say(f"And {more} more doubts.", f"Dan {more} keraguan lain."))
        rows = (
            replace(row, company=self._client(row.client).index)
            if row.use == "description" and companies
            else row
            for row in self._rows
        )
        return Document(file_name, companies, tuple(rows), tuple(doubts))

    def _client(self, name: str) -> _Client:
        key = name_key(name)
        if key not in self._clients:
            self._clients[key] = _Client(" ".join(name.split()))
        return self._clients[key]

    def _company(self, client: _Client) -> Company:
        owned = {profile.foreign_owned for profile in client.profiles} - {None}
        scales = {profile.scale for profile in client.profiles} - {None}
        provinces = {profile.province for profile in client.profiles} - {None}
        for values, subject in (
            (owned, self.say("PMA status", "status PMA")),
            (scales, self.say("scale", "skala usaha")),
            (provinces, self.say("province", "provinsi")),
        ):
            if len(values) > 1:
                values.clear()
                problem = self.say(
                    f"More than one {subject} is given, so none was used",
                    f"Ada lebih dari satu {subject}, jadi tidak ada yang dipakai",
                )
                self.doubt(f"{client.name}: {problem}" if client.name else problem)
        # Part of a description would make codes look unrelated, so one too long is not used.
        business = "; ".join(client.descriptions)
        profile = Profile(
            next(iter(owned), None),
            next(iter(scales), None),
            next(iter(provinces), None),
            business if 0 < len(business) <= MAX_BUSINESS_LENGTH else None,
        )
        return Company(tuple(client.codes), profile, client.name or None)
