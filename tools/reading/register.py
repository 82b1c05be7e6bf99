"""Reads a question about the saved clients: "which Bali PMAs does the closure hit?"."""

import re
from dataclasses import dataclass
from typing import Literal, cast

from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode, Place
from tools.reading.codes import EDITIONS, find_codes
from tools.reading.places import distinct
from tools.reading.recognisers.places import recognise
from tools.reading.scanner import spans_of
from tools.reading.spans import masked, plain, verbose_pattern, word_set, words_of

Concern = Literal[
    "regional", "closed", "capped", "over_cap", "reserved", "restricted", "partnership",
    "joint_venture", "clash", "split", "high_risk", "amend_deed",
    "blocked", "review", "unknown", "clear",
]  # fmt: skip

_CONCERN = verbose_pattern(
    r"""\b(?:
      (?P<regional> closures? | moratorium | regional\ (?:bans?|closures?|rules?|restrictions?)
        | penutupan )
    | (?P<closed> closed | banned | prohibited | tertutup | ditutup | dilarang )
    | (?P<over_cap> (?:over|above|exceeds?|exceeding|breach(?:es|ing)?)\ (?:(?:the|a|their)\ )?
        (?:foreign[\ -])?(?:ownership\ )?(?:caps?|limits?)
        | (?:melebihi|melewati|di\ atas)\ batas(?:\ (?:kepemilikan|saham))?(?:\ asing)? )
    | (?P<capped> capped | (?:foreign[\ -])?(?:ownership\ )?caps?
        | (?:foreign(?:[\ -]ownership)?|ownership)\ limits?
        | batas(?:an)?(?:\ (?:kepemilikan|saham))?\ asing )
    | (?P<reserved> (?:reserved|khusus(?=\ (?:umkm|koperasi|untuk))|dialokasikan|dicadangkan)
        (?:\ (?:for|to|untuk|bagi|and|dan|cooperatives|koperasi|m?smes?|umkm))* )
    | (?P<restricted> restricted | restrictions? | dibatasi | pembatasan )
    | (?P<partnership> partnerships?(?:\ duty)? | kemitraan | bermitra )
    | (?P<joint_venture> joint\ ventures? | (?:usaha\ )?patungan )
    | (?P<clash> clash(?:es|ing)? | conflict(?:s|ing)? | single[\ -]purpose
        | (?:(?:mix|mixes|mixing|combines?|both)\ )?wholesale(?:\ (?:and|with|&)\ |[/-])retail
          (?:\ (?:clash|conflict)(?:e?s)?)?
        | (?:two|2|separate)\ (?:companies|entities) | bentrok | dua\ perusahaan
        | (?:menggabungkan\ )?(?:grosir|perdagangan\ besar)\ (?:dan|dengan)\ eceran )
    | (?P<split> splits? | (?:open\ )?decisions? | dipecah | terpecah | pecah | keputusan )
    | (?P<high_risk> high[\ -]risk | (?:ber)?r[ie]siko\ tinggi )
    | (?P<amend_deed> amend(?:\ (?:the|their))?\ deeds? | deed\ amendments?
        | (?:meng|per)?ubah(?:an)?\ akta )
    | (?P<blocked> blocked | blocking | blockers? | terhalang | menghalangi | terblokir | diblokir )
    | (?P<clear> clear | (?:no|without)\ (?:findings|problems|issues) | aman
        | (?:tanpa|tidak\ ada)\ (?:temuan|masalah) )
    | (?P<review> review(?:ed|ing)? | problems? | issues? | findings? | attention
        | (?:di)?tinjau | (?:ber)?masalah | temuan )
    | (?P<unknown> unknowns? | belum\ diketahui )
    )\b"""
)
_OWNERS = verbose_pattern(
    r"""\b(?: (?P<local> (?:non|bukan)[\ -]pmas? | pmdns? | local(?:ly[\ -]owned)? | domestic
               | indonesian[\ -]owned | lokal | dalam\ negeri )
             | (?:pt\ )?pmas? | foreign(?:[\ -]owned|\ owners|ers)? | asing )\b"""
)
_EDITION = verbose_pattern(
    r"""\b(?: (?:kbli\ )?(?P<year>2017|2020|2025)
             | (?:old|outdated)(?=\ (?:kbli|codes?)) | (?:(?<=kode\ )|(?<=kbli\ ))lama
             | (?:not(?:\ yet)?|haven't|have\ not)(?:\ been)?\ migrated
             | belum\ (?:di)?migrasi )\b"""
)
# The clients must be what is asked for: "which codes are closed to PMAs?" asks for codes, and
# "klien kami PMA di Bali" describes a company.
_CLIENTS = verbose_pattern(
    r"""^(?:please\ |tolong\ )?(?:
          (?!(?:(?!client|pma|pmdn).)*\b(?:codes?|kbli)\b)(?:
              .*\bclients\b
            | (?:which|how\ many|list|show|our)\b(?!\ (?:is|are|has|have)\b).*\bpm(?:a|dn)s\b
            | (?:which|what)\ (?:client|pma)\b )
        | klien\b(?!\ (?:kami|kita)\b)
        | (?:klien|pma|pmdn)\b.*\b(?:mana|yang|yg|siapa|berapa)\b
        | (?:daftar|tampilkan|cari|semua|(?:ada\ )?berapa|siapa)(?:\ (?:semua|saja|aja))?\ klien\b
        | ada\ klien\b.*\b(?:yang|yg)\b )"""
)
# "Who is hit by the closure?" may as well ask about the rule.
_WHO = verbose_pattern(r"\b(?:who|siapa)\b")
_HOLDS = verbose_pattern(r"\b(?:holds?|has|have|uses?|on|punya|memiliki|memakai|pakai|masih)\b")
_ADDS_NOTHING = word_set(
    """which what who s how many list show me find all any every of the a an our my we do does
    there have has having hold holds holding use uses using with still currently now in on at by to
    for that based located operate client clients companies code codes kbli edition hit hits affect
    affects affected impacted caught subject under face need needs must or please are is
    siapa mana saja aja yang yg berapa apa ada daftar tampilkan lihat cari semua klien perusahaan
    kita kami punya memiliki memakai pakai memegang menggunakan masih di dengan oleh untuk bagi kode
    edisi kena terkena terdampak dampak perlu harus wajib butuh berlokasi atau tolong ya dong
    kodenya sekarang yet"""
)
_LONGEST = 200


@dataclass(frozen=True, slots=True)
class ClientQuery:
    """A client must meet every part that is given, and any one of the places or codes."""

    concern: Concern | None = None
    places: tuple[Place, ...] = ()
    foreign_owned: bool | None = None
    codes: tuple[GivenCode, ...] = ()
    edition: Edition | None = None


def read_client_query(text: str) -> ClientQuery | None:
    """None when it is not about the register, or says more than a query can hold."""
    text = " ".join(plain(text).split())
    if len(text) > _LONGEST:
        return None
    codes = tuple(find_codes(text))
    rest = masked(text, spans_of(text, "code", "code_edition"), " ")
    concerns = {found.lastgroup for found in _CONCERN.finditer(rest)}
    rest = _CONCERN.sub(" ", rest)
    owners = {not found["local"] for found in _OWNERS.finditer(rest)}
    editions = {EDITIONS.get(found["year"] or "2020") for found in _EDITION.finditer(rest)}
    rest = _EDITION.sub(" ", _OWNERS.sub(" ", rest))
    places = list(recognise(rest))
    words = set(words_of(masked(rest, places, " ")))
    holds = (codes or editions) and not concerns and _WHO.search(text) and _HOLDS.search(text)
    if len(concerns) > 1:
        concerns.discard("review")  # "blocking findings"
    if not (holds or _CLIENTS.search(text)) or max(len(concerns), len(owners), len(editions)) > 1:
        return None
    # "In Bali and Lombok" is either; "holds 46511 and 47401" is both, and "blocked or PMA" neither.
    joins = {"and", "dan"} if len(places) > 1 and len(codes) < 2 else set()
    alternatives = len(re.findall(r"(?i)\b(?:or|atau)\b", rest))
    if words - _ADDS_NOTHING - joins or alternatives > len(places[1:]) + len(codes[1:]):
        return None
    return ClientQuery(
        cast(Concern | None, next(iter(concerns), None)),
        distinct(span.value for span in places),
        next(iter(owners), None),
        codes,
        next(iter(editions), None),
    )
