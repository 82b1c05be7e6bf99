"""Reads a request to filter the catalogue: "which hotel codes are open to a PMA in Bali?"."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal, cast

from tools.kbli.company import Profile
from tools.kbli.sectors import sectors_in
from tools.reading.changes import updated
from tools.reading.profile_words import FACTS, read_cell, read_scale
from tools.reading.scanner import spans_of
from tools.reading.spans import masked, plain, verbose_pattern, word_set, words_of
from tools.reading.vocabulary import ASKING, DOING, GRAMMAR, PAPERS

Standing = Literal["open", "closed", "reserved", "capped", "restricted"]
Risk = Literal["low", "medium-low", "medium", "medium-high", "high"]

_LEVEL = r"""(?:(?:medium|menengah)[\ _-]?)?(?:low|high|rendah|tinggi)|medium|menengah|sedang"""
_RISK = verbose_pattern(
    rf"""\b(?: (?P<before>{_LEVEL})[\ -]risk
             | (?:risk(?:\ level)?|(?:be|ber)?r[ie]siko(?:nya)?)
                 [:\ ]+(?P<after>{_LEVEL})
             | (?P<nib> (?:(?:needs?|needing|requires?)\ )?(?:only|just)\ (?:needs?\ )?
                   (?:an?\ )?nib
               | nib[\ -]only | (?:cukup|hanya(?:\ (?:perlu|butuh))?)\ nib(?:\ saja)? ) )\b"""
)
_RISK_NAMES: dict[str, Risk] = {
    "low": "low", "rendah": "low", "r": "low",
    "mediumlow": "medium-low", "menengahrendah": "medium-low", "mr": "medium-low",
    "medium": "medium", "menengah": "medium", "sedang": "medium",
    "mediumhigh": "medium-high", "menengahtinggi": "medium-high", "mt": "medium-high",
    "high": "high", "tinggi": "high", "t": "high",
}  # fmt: skip
_NOT = r"(?:not|aren'?t|isn'?t|tidak|tak|gak|ga|nggak)\ "
_ALLOWED = r"""(?:open(?!\ an?\b)|allowed|permitted|available
                |terbuka|(?:di(?:per)?)?boleh(?:kan)?|bisa|dapat)"""
_SHUT = r"(?:closed|prohibited|banned|forbidden|tertutup|ditutup|dilarang)"
_HOLD = r"(?:use|hold|have|take|register|run|own)"
_STANDING = verbose_pattern(
    rf"""\b(?: (?P<open> {_NOT}{_SHUT} | {_ALLOWED}
                       | (?:can|may)(?!'?t|not)(?=.{{1,40}}\ {_HOLD}\b) )
             | (?P<closed> {_NOT}{_ALLOWED} | {_SHUT} | (?:can'?t|cannot)(?=.{{1,40}}\ {_HOLD}\b) )
             | (?P<reserved> (?:reserved|khusus|dialokasikan|dicadangkan)
                 (?:\ (?:for|to|untuk|bagi|and|dan|cooperatives|koperasi|m?smes?|umkm))+
               | reserved )
             | (?P<capped> capped | (?:foreign[\ -])?(?:ownership\ )?caps? )
             | (?P<restricted> restricted | restrictions? | dibatasi | terbatas ) )\b"""
)
_FOREIGN = verbose_pattern(
    r"\b(?:foreign(?:ers?)?(?:\ (?:investors?|owners(?:hip)?))?|(?:investor\ |orang\ )?asing|wna)\b"
)
_SCALE = verbose_pattern(
    r"""\b(?: (micro|small|medium|large)(?:[\ -]sized?)?\ (?:business(?:es)?|compan(?:y|ies))
            | usaha\ (mikro|kecil|menengah|besar) )\b"""
)
_CODES = verbose_pattern(
    r"""\b(?: (?:kbli\ )?codes | kblis | kode(?:[\ -]kode)?(?:\ kbli)? | kbli
            | (?:business\ )?(?:activities|fields|sectors|businesses) | bidang\ usaha )\b"""
)
_COMMAND = verbose_pattern(r"(?:(?:please|tolong)\ )?(?:codes|kode(?!\ (?:kbli|usaha|pos)\b))\b")
_CAP = verbose_pattern(r"(?:(?:max\w*|maks\w*|up\ to)\.?\ )?\b(\d{1,3})\ ?(?:%|per\ ?cent|persen)")
# In "top 20 codes" and "10 low-risk food codes", the number is no prefix.
_COUNT = verbose_pattern(
    r"""\b(?:top|first|best)\ \d+\b | \b\d+(?=\ kode\b) | \b(?:teratas|pertama)\b
      | (?:^|(?<=list\ )|(?<=show\ )|(?<=me\ ))\d+(?=(?:\ [a-z-]+){1,4}\ codes\b)"""
)
_OUTSIDE = verbose_pattern(r"\b(?:outside(?:\ of)?|luar|not\ in|(?:bukan|tidak)\ di)\ (?=\0)")
_CATEGORY = re.compile(
    r"(?:^(?=.$)|(?i:\b(?:codes|kode|category|kategori) ))([A-V])(?![\w&'])(?! PMA)"
)
_WHICH = verbose_pattern(r"\b(?:which|what|list|show|any|that|yang|yg|mana|apa\ (?:saja|aja))\b")
_YES_OR_NO = verbose_pattern(r"^(?:is|are|can|may|apakah)\b|\b(?:bisa|boleh|dapat)\b|\?")
_FOR = r"\b(?:for|untuk|utk|buat) (?:an? )?"
_ADDS_NOTHING = word_set(
    """which what are is there any all the list show me please thanks that to for in at of on under
    with a an pt be company companies still use hold have has take register run own only sector
    industry category related kbli indonesia 2025
    apa mana saja aja yang yg daftar tampilkan semua tolong untuk utk buat bagi di dengan oleh masih
    dipakai digunakan dimiliki diambil perusahaan usaha kategori sektor bidang terkait ya dong"""
)
JOINS = word_set("and or dan atau")
_OTHER_QUESTIONS = word_set(
    """client clients klien kliennya tersebut butuh together combine combined digabung digabungkan
    gabung sekaligus outside except luar selain kecuali open"""
)
_SAYS_MORE = (GRAMMAR | ASKING | DOING | PAPERS | _OTHER_QUESTIONS) - JOINS
_MOST_WORDS = 4
_LONGEST = 200


@dataclass(frozen=True, slots=True)
class Wanted:
    subject: str = ""
    """Prefixes or words; empty for the whole catalogue."""
    standing: Standing | None = None
    risk: Risk | None = None
    profile: Profile = field(default_factory=Profile)
    cap: float | None = None
    """Only the codes with this very cap, in percent."""


def risk_named(name: str) -> Risk | None:
    return _RISK_NAMES.get("".join(words_of(name)).removesuffix("risk"))


def read_browsing(text: str) -> Wanted | None:
    """None when it says more than that, or asks for the codes of one business."""
    text = " ".join(plain(text).split())
    if len(text) > _LONGEST or not _CODES.search(text) or spans_of(text, "code", "company"):
        return None
    wanted = read_subject(text)
    words = wanted.subject.split()
    others = [word for word in sectors_in(words)[1] if not word.isdigit()]
    if _SAYS_MORE.intersection(others) or len(others) > _MOST_WORDS or "2020" in words:
        return None
    # A percentage that is no cap, or a number that may be a count or a prefix.
    if (_CAP.search(text) and not (wanted.cap or wanted.profile.foreign_share)) or re.search(
        r"(?i)\b(?:list|show|me) \d+ codes", text
    ):
        return None
    named = "|".join(map(re.escape, words))
    for_a_business = words and re.search(rf"(?i){_FOR}(?:{named})", text)
    if not (wanted.standing or wanted.risk):
        asks = "?" in text or ASKING.intersection(words_of(text))
        return wanted if _COMMAND.match(text) and not (asks or for_a_business) else None
    yes_or_no = _YES_OR_NO.search(text) and not _WHICH.search(text)
    local = wanted.standing and wanted.profile.foreign_owned is False
    return None if yes_or_no or local or (for_a_business and others) else wanted


def read_subject(text: str) -> Wanted:
    """For words that are known to be a subject, with any filters that stand beside them."""
    text = " ".join(plain(text[:_LONGEST]).split())
    wanted, rest = _filters(text)
    words = [word for word in words_of(_CODES.sub(" ", rest)) if word not in _ADDS_NOTHING]
    if (category := _CATEGORY.search(text)) and set(words) <= {category[1].lower()}:
        words = [category[1]]
    return replace(wanted, subject=" ".join(words))


def _filters(text: str) -> tuple[Wanted, str]:
    """Also the text without them. A second filter of one kind stays in it."""
    text = _COUNT.sub(" ", re.sub(r"\bIT\b", "ICT", text))
    risk, standing = _RISK.search(text), _STANDING.search(text)
    rest = _STANDING.sub(" ", _RISK.sub(" ", text, count=1), count=1)
    kind = standing and cast(Standing, standing.lastgroup)
    if cap := _CAP.search(rest) if kind in ("capped", "restricted") else None:
        kind, rest = "capped", _CAP.sub(" ", rest, count=1)
    profile = updated(Profile(), rest, read_cell(rest))
    rest = _OUTSIDE.sub(" ", masked(rest, spans_of(rest, *FACTS)))
    if scale := _SCALE.search(rest):
        profile = profile.over(Profile(scale=read_scale(f"scale {scale[1] or scale[2]}")))
    if _FOREIGN.search(rest):
        profile = profile.over(Profile(foreign_owned=True))
    wanted = Wanted(
        standing=kind,
        risk=risk and risk_named(risk["before"] or risk["after"] or "low"),
        profile=profile,
        cap=float(cap[1]) if cap else None,
    )
    return wanted, _FOREIGN.sub(" ", _SCALE.sub(" ", rest))
