"""Codes in running text: a deed, or a typed list."""

import re
from dataclasses import replace
from itertools import groupby

from tools.base.remarks import Remark
from tools.base.text import shorten
from tools.documents.amendments import Fate, fates
from tools.documents.cells import CellReader
from tools.documents.dating import OPENING, edition_of_deed
from tools.documents.document import Line, joined
from tools.documents.draft import Draft
from tools.documents.groups import Groups
from tools.documents.headers import header_kind, is_label, label_and_value
from tools.documents.notarial import in_pasal_3
from tools.documents.numbers import Numbers, find_numbers
from tools.documents.ownership import answered_status
from tools.kbli.catalogue import Edition
from tools.kbli.company import Profile, State
from tools.reading.codes import speaks_of_conversion, stated_edition
from tools.reading.names import labelled_name, leading_name, mentioned_name
from tools.reading.places import places_in
from tools.reading.profile_words import read_foreign_owned, read_locations, read_scale

_BOTH_EDITIONS = re.compile(r"2020.*(?:kbli|ke|menjadi)\W*2025|\blama\b.{0,20}\bbaru\b", re.I)
_SEAT = r"(?:(?!\bPT\b|pada ?hari)[^;]){0,200}?berkedudukan ?(di.{0,40})"
_NAMED_IN_A_DEED = re.compile(r"\bbernama\W+((?:perseroan terbatas\W+)?(?:PT|CV)\b.{0,300})", re.I)


def read_prose(
    lines: list[Line], cells: CellReader, draft: Draft, typed: bool, client: str = ""
) -> None:
    """A typed list keeps all its lines and repeats; a deed holds each code once."""
    found = find_numbers(lines, cells, typed)
    texts = [numbers.text for numbers in found]
    known = sum(
        any(
            given.code in cells.titles or numbers.text.startswith(given.code)
            for given in numbers.codes
        )
        for numbers in found
    )
    if typed and 10 * known < len(lines) and not (known and "kbli" in " ".join(texts).lower()):
        _read_descriptions(lines, draft)
        return
    whole = " ".join(" ".join(texts).split())
    party = _company_of_deed(whole)
    names = [party] * len(texts) if party else _names(found, client)
    verdicts = _fates(found, names)
    removed = [
        [code for code in reversed(x) if x[code] in ("replaced", "deleted")] for x in verdicts
    ]
    is_deed = any(in_pasal_3([line.text for line in lines])) or any(removed)
    editions = _editions(found, removed, is_deed)
    dated = edition_of_deed(" ".join(texts[:60])) if is_deed else None
    state: State | None = "in_deed" if is_deed else None
    seen = set()
    rows = zip(lines, names, found, verdicts, removed, editions, strict=True)
    for line, name, numbers, fate, gone, edition in rows:
        profile = _profile(numbers.text)
        # The addresses in a deed are those of the people who appear.
        draft.describe(name, replace(profile, locations=()) if party else profile)
        codes = [
            replace(x, edition=x.edition or edition or dated, state=state)
            for x in numbers.codes
            if x.code not in gone
        ]
        if is_deed:  # "semula 46511 menjadi 46511" holds it once.
            codes = list({(given.code, given.edition): given for given in codes}.values())
        new = [given for given in codes if typed or (name, given.code, given.edition) not in seen]
        seen |= {(name, given.code, given.edition) for given in codes}
        unsure = ", ".join(code for code in reversed(fate) if fate[code] == "unsure")
        doubt = joined(
            [numbers.doubt, Remark("files.maybe_removed", codes=unsure) if unsure else None]
        )
        if new or doubt:
            draft.add(line, name, new, doubt=doubt)
        elif gone:
            draft.pass_over(line, "skipped", Remark("files.removed", codes=", ".join(gone)))
        elif codes:
            draft.pass_over(line, "skipped", Remark("files.repeated"))
        elif typed:
            draft.pass_over(line, "skipped")
    held = {(name, code) for name, code, _ in seen}
    lost = (
        x for name, gone in zip(names, removed, strict=True) for x in gone if (name, x) not in held
    )
    if left_out := shorten(", ".join(dict.fromkeys(lost)), 300):
        draft.doubt(Remark("files.left_out", codes=left_out), first=True)
    if party:
        draft.describe(party, _profile_in_deed(whole, party))
    _read_statuses(texts, names, draft, is_deed=bool(party))


def _fates(found: list[Numbers], names: list[str]) -> list[dict[str, Fate]]:
    """Client by client, as what one deletes another may hold."""
    verdicts = []
    for _, pairs in groupby(zip(names, found, strict=True), lambda pair: pair[0]):
        own = [numbers for _, numbers in pairs]
        verdicts += fates([x.text for x in own], [[given.code for given in x.codes] for x in own])
    return verdicts


def _editions(
    found: list[Numbers], removed: list[list[str]], is_deed: bool
) -> list[Edition | None]:
    """For each line: stated on it, else in a short line above it, else anywhere."""

    def stated(text: str) -> Edition | None:
        # A deed that names both the old edition and the new may be listing either.
        return None if is_deed and _BOTH_EDITIONS.search(text) else stated_edition(text)

    edition = None if any(removed) else stated(" ".join(x.text for x in found if not x.codes))
    editions, above = [], ""
    for numbers, gone in zip(found, removed, strict=True):
        text, own = numbers.text, None
        if gone:
            edition = None  # It was that of the codes that go.
        elif numbers.codes:
            own = stated(text[: text.find(numbers.codes[0].code)])
        elif len(text) < 40:
            edition = stated(text) or edition
            is_target = "2025" in text and speaks_of_conversion(f"{above} {text}")
            edition = None if is_target and (is_deed or edition == 2025) else edition
        editions.append(own or edition)
        above = "" if numbers.codes else text[-80:]
    return editions


def _company_of_deed(text: str) -> str:
    """A deed has one, whatever others it mentions: the one in Pasal 1, or else in its title."""
    if named := _NAMED_IN_A_DEED.search(text):
        return mentioned_name(named[1])
    opening = OPENING.search(text[:2000])
    title = re.split(r"(?i)\b(?:nomor|no)\b", text[: opening.start()])[0] if opening else ""
    return mentioned_name(title)


def _profile_in_deed(text: str, name: str) -> Profile:
    """From the sentence that names the company and its seat."""
    named = _NAMED_IN_A_DEED.search(text)
    seat = re.search(
        f"(?i){re.escape(name[3:].strip())}{_SEAT}", text[named.start() if named else 0 :]
    )
    # Only a founding deed speaks of nobody's investment but the company's own.
    purposes = re.findall(r"(?i)dalam rangka .{0,40}", text if named else seat[0] if seat else "")
    places = places_in(seat[1])[:1] if seat else ()
    return Profile(read_foreign_owned(" ".join(purposes)), None, places)


def _read_statuses(texts: list[str], names: list[str], draft: Draft, is_deed: bool) -> None:
    """What the text says of PMA outside labelled lines."""
    groups, is_named = Groups(draft), False
    for text, name in zip(texts, names, strict=True):
        other = mentioned_name(text) or leading_name(text)
        is_named |= bool(other or labelled_name(text))
        if not is_deed or other in ("", name):  # A deed also describes its shareholders.
            groups.read(text, name if is_named else "")
        if other == name or re.search(r"\d{5}", text):
            groups.include(name)


def _read_descriptions(lines: list[Line], draft: Draft) -> None:
    for line in lines:
        if line is lines[0] and is_label(line.text):
            draft.pass_over(line, "heading")
        else:
            draft.add(line, "", [], line.text if re.search(r"[^\W\d]", line.text) else "")


def _names(found: list[Numbers], client: str) -> list[str]:
    """Whose each line is."""
    texts = [numbers.text for numbers in found]
    names = list(map(labelled_name, texts))
    if not any(names):
        names = list(map(leading_name, texts))
    opening = texts[: next((n for n, numbers in enumerate(found, 1) if numbers.codes), 0)]
    current = next(filter(None, [*names[: len(opening)], *map(mentioned_name, opening)]), "")
    if not current and len(set(names) - {""}) == 1:
        current = max(names)
    return [(current := name or current) or client for name in names]


def _profile(text: str) -> Profile:
    """Only from labelled lines: titles and small print also speak of scale and foreign capital."""
    label, value = label_and_value(text)
    kind = header_kind(label) if len(label) < 50 else None
    states_status = re.match(r"(?i)\W*(\d+\W+)?(status|jenis)\b", text)
    states_ownership = (kind == "ownership" or states_status) and not mentioned_name(label)
    place = re.search(r"(?i)\bprovinsi .{0,30}", text)
    return Profile(
        answered_status(label, value) if states_ownership else None,
        read_scale(value or text) if re.match(r"(?i)\W*(\d+\W+)?(skala|scale)\b", text) else None,
        read_locations(place[0] if place else value if kind == "province" else ""),
    )
