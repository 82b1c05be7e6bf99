"""Reads `oss_licensing.json` one entry at a time, since the whole would take 200 MB."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Annotated, Any, BinaryIO, TypeVar

import ijson
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from tools.base.language import UserError
from tools.reference.permit_text import cleaned, items
from tools.reference.permits import (
    OSS_PAGES,
    RISK_LABELS,
    SCALES,
    Authority,
    Listing,
    Row,
    Scope,
    Supporting,
)

T = TypeVar("T")
Text = str | None
Many = Annotated[list[T], BeforeValidator(lambda value: [] if value is None else value)]

_SCALES = dict(zip(("mikro", "kecil", "menengah", "besar"), SCALES, strict=True))
_RISKS = {label.lower().replace(" ", ""): label for label in RISK_LABELS.values()}
# Any other address would let the file put a link of its own choosing in our messages.
_OSS_PAGE = re.compile(r"https://oss\.go\.id/[A-Za-z0-9/-]{0,200}")


class BadFileError(UserError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"Not a permits file, so nothing was changed: {cause}.")


class _Raw(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Item(_Raw):
    text: Text = None
    html: Text = None


class _Authority(_Raw):
    parameter: Text = None
    authority: Text = None


class _Duties(_Raw):
    authority: Many[_Authority] = []
    requirements: Many[_Item] = []
    obligations: Many[_Item] = []


class _Row(_Duties):
    scale: Text
    risk: Text
    licenses: Many[Text] = []
    licenseDocuments: Many[Text] = []
    issuanceTime: Text = None
    validity: Text = None
    landArea: Text = None


class _Scope(_Raw):
    scope: Text = None
    sector: Text = None
    ministry: Text = None
    rows: Many[_Row]


class _Supporting(_Duties):
    ossCode: Text = None
    document: Text = None
    sector: Text = None


class _Source(_Raw):
    url: Text = None


class _Entry(_Raw):
    code: str = Field(pattern=r"^[0-9]{5}$")
    scopes: Many[_Scope] = []
    pbUmku: Many[_Supporting] = []
    source: _Source | None = None


def copied_on(file: BinaryIO) -> date | None:
    """The day that OSS was read, if the file says."""
    meta = next(_values(file, "meta"), None)
    if not isinstance(meta, dict):
        return None
    if "2025" not in (edition := str(meta.get("kbliEdition") or 2025)):
        raise BadFileError(f"its codes are {edition[:20]!r}, not KBLI 2025")
    try:
        return date.fromisoformat(str(meta.get("fetchedTo"))[:10])
    except ValueError:
        return None


def read_entries(file: BinaryIO) -> Iterator[Listing | str]:
    """Each code's listing, or else what is wrong with its entry."""
    seen: set[str] = set()
    for number, value in enumerate(_values(file, "entries.item"), start=1):
        try:
            entry = _Entry.model_validate(value)
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"]))
            yield f"entry {number}{where and f', {where}'}: {fault['msg']}"
            continue
        yield f"entry {number} repeats {entry.code}" if entry.code in seen else _listing(entry)
        seen.add(entry.code)


def _values(file: BinaryIO, path: str) -> Iterator[Any]:
    file.seek(0)
    file.seek(len(BOM_UTF8) if file.read(len(BOM_UTF8)) == BOM_UTF8 else 0)
    try:
        yield from ijson.items(file, path, use_float=True)
    except (ijson.JSONError, UnicodeError) as error:
        raise BadFileError("it is cut short, or is not JSON in UTF-8") from error


def _listing(entry: _Entry) -> Listing:
    url = entry.source and entry.source.url
    supporting = {(each.ossCode, each.document): each for each in entry.pbUmku}
    return Listing(
        code=entry.code,
        url=url if url and _OSS_PAGE.fullmatch(url) else OSS_PAGES,
        scopes=tuple(map(_scope, entry.scopes)),
        supporting=tuple(
            Supporting(
                name=cleaned(each.document) or f"PB UMKU {cleaned(each.ossCode)}".strip(),
                sector=cleaned(each.sector),
                **_duties(each),
            )
            for each in supporting.values()
        ),
    )


def _scope(scope: _Scope) -> Scope:
    return Scope(
        name=cleaned(scope.scope),
        ministry=cleaned(scope.ministry) or cleaned(scope.sector),
        rows=tuple(dict.fromkeys(map(_row, scope.rows))),
    )


def _row(row: _Row) -> Row:
    scale, risk, licences = cleaned(row.scale), cleaned(row.risk), _names(row.licenses)
    return Row(
        scale=_SCALES.get(scale.lower().removeprefix("usaha "), scale),
        risk=_RISKS.get(risk.lower().replace(" ", ""), risk),
        licences=licences,
        documents=tuple(name for name in _names(row.licenseDocuments) if name not in licences),
        time=_given(row.issuanceTime),
        validity=_given(row.validity),
        land_area=_given(row.landArea),
        **_duties(row),
    )


def _duties(duties: _Duties) -> dict[str, Any]:
    authorities = (
        Authority(name=name, when="" if when.lower() == "seluruh" else when)
        for each in duties.authority
        for name, when in [(cleaned(each.authority), cleaned(each.parameter))]
        if name
    )
    return {
        "authorities": tuple(dict.fromkeys(authorities)),
        "requirements": items((item.text, item.html) for item in duties.requirements),
        "obligations": items((item.text, item.html) for item in duties.obligations),
    }


def _names(texts: Sequence[Text]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_given, texts))))


def _given(text: Text) -> str:
    return cleaned(text).strip("- ")
