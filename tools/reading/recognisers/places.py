"""Place names, and whether each says where something is or only what it is called."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tools.kbli.company import Place
from tools.reading.recognisers.gazetteer import gazetteer
from tools.reading.spans import (
    MASK,
    Span,
    line_before,
    verbose_pattern,
    word_after,
    word_before,
    word_set,
    words_of,
)
from tools.reading.vocabulary import DOING, FILLER, GRAMMAR

_WORD = re.compile(r"[^\W\d]+")
_INSIDE_A_NAME = re.compile(r"\.? {0,2}|-|, ?")
_DISTRICT = re.compile(r"(?i) (pusat|selatan|barat|timur|utara|tengah|island|area)\b")
_JOINED = verbose_pattern(
    r"[ ,;/&+(–-]{0,5} ((and|dan|or|atau|serta|plus)\ ((also|juga)\ )?((in|di)\ )?)?"
    r"((provinsi|prov\.?|kota|kab\.?|kabupaten)\ )?"
)
_LOCATING = verbose_pattern(
    r"""\b( in|di|d\.i|at|near|dekat|around|sekitar|se|provinsi|prov|province|lokasi(nya)?|berlokasi
          | locations?|domisili|daerah|wilayah|kawasan|area|kota|kabupaten|kab|kecamatan|kec
          | kelurahan|kel|desa|pulau|(island|city|regency|province)\ of
          | outside(\ of)?|luar|except|selain
          | (mov|relocat|expand)\w+\ to|(pindah|ekspansi)\ ke )
        [.: -]{1,3} ((south|north|west|east|central|downtown|pusat)(ern)?\ )? $"""
)
_NOT_THE_SEAT = verbose_pattern(
    r"""\b( jln?\.?(\ raya)?|jalan(\ raya)?|gg\.?|gang|khas|ala|asal|from|dari
          | (export|ship|deliver|sell|send|tour|trip|ticket|flight)\w*(\ \w+){0,3}\ to
          | (ekspor|kirim|jual|tur|wisata|tiket)\w*(\ \w+){0,3}\ ke )\ ?$"""
)
_PREMISES = word_set(
    """based client klien office kantor branch cabang factory pabrik warehouse gudang outlet villa
    villas vila hotel hostel resort cafe café kafe bar gym club business project proyek property
    properti province moratorium"""
)
_SMALL_WORDS = GRAMMAR | FILLER | DOING | word_set(
    """mikro micro kecil small menengah medium besar large local lokal asing foreign new baru
    actually sorry maaf ralat maksudnya mean meant ternyata s"""
) | {""}  # fmt: skip


class Mention(NamedTuple):
    start: int
    end: int
    name: str
    place: Place


def recognise(text: str) -> Iterator[Span]:
    for group in _groups(text):
        first, last = group[0], group[-1]
        before = line_before(text, first.start)
        if _NOT_THE_SEAT.search(before):
            # In "Jl. Bali, Surabaya" the rest of the group still counts.
            yield _span(first, False)
            if not re.search(r"(?i)\b(j\w*|gg|gang)\W*(raya )?$", before):
                yield from (_span(mention, False) for mention in group[1:])
                continue
            group, before = group[1:], ""
            cued = True
        else:
            cued = bool(_LOCATING.search(before))
        neighbours = {word_before(text, first.start), word_after(text, last.end)}
        provinces = [each.place.province for each in group]
        is_address = len(set(provinces)) < len({each.name for each in group})
        for index, mention in enumerate(group):
            near = provinces[max(0, index - 1) : index + 2]
            confirmed = is_address and near.count(mention.place.province) > 1
            locates = confirmed or _locates(text, mention, cued, neighbours)
            if locates or mention.name not in gazetteer().need_a_title:
                yield _span(mention, locates)


def mentions(text: str) -> Iterator[Mention]:
    """The longest name wins, so that "Kepulauan Riau" is not "Riau"."""
    known, words = gazetteer(), list(_WORD.finditer(text))
    taken = 0
    for index, first in enumerate(words):
        name, found, position = first[0].lower(), None, index
        while first.start() >= taken and name in known.beginnings:
            end = words[position].end()
            if name in known.places:
                found = Mention(first.start(), end, name, known.places[name])
            position += 1
            if position == len(words):
                break
            if not (gap := _INSIDE_A_NAME.fullmatch(text, end, words[position].start())):
                break
            name += "," * ("," in gap[0]) + words[position][0].lower()
        if found:
            district = _DISTRICT.match(text, found.end)
            taken = district.end() if district else found.end
            yield found._replace(end=taken)


def is_postcode_of(number: str, province: str) -> bool:
    return number[:2] in gazetteer().postcodes[province].split()


def _groups(text: str) -> list[list[Mention]]:
    """Names in a row share what is said of them: "in Jakarta and Bali", "Canggu, Bali"."""
    groups: list[list[Mention]] = []
    for mention in mentions(text):
        if groups and _JOINED.fullmatch(text, groups[-1][-1].end, mention.start):
            groups[-1].append(mention)
        else:
            groups.append([mention])
    return groups


def _locates(text: str, mention: Mention, cued: bool, neighbours: set[str]) -> bool:
    known = gazetteer()
    is_everything = len(text) < 60 and text.strip(" .") == text[mention.start : mention.end]
    if mention.name in known.need_a_title:
        return is_everything and mention.name not in ("banjar", "puncak")
    if mention.name in known.titled or is_everything:
        return True
    if mention.name not in known.ordinary:
        return cued or neighbours - _PREMISES <= _SMALL_WORDS
    following = word_after(text, mention.end)
    is_capitalised = text[mention.start].isupper()
    beside_a_fact = MASK in text[max(0, mention.start - 3) : mention.end + 3]
    if following in _SMALL_WORDS:
        lead = words_of(re.split(r"[\d\0:;.]", line_before(text, mention.start))[-1])
        stands_alone = _SMALL_WORDS.issuperset(lead) and (is_capitalised or beside_a_fact)
        return cued or stands_alone
    # "di Malang jualan bakso", but neither "di padang rumput" nor "in Metro Manila".
    return cued and is_capitalised and text[mention.end + 1].islower()


def _span(mention: Mention, locates: bool) -> Span:
    return Span("place" if locates else "place_name", mention.start, mention.end, mention.place)
