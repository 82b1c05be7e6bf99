"""Words for a company's ownership, scale and age."""

import re
from collections.abc import Iterator

from tools.kbli.company import Scale
from tools.reading.recognisers.numerals import SPELT, value_of
from tools.reading.recognisers.places import mentions
from tools.reading.spans import (
    NEAR,
    Kind,
    Span,
    verbose_pattern,
    word_after,
    word_before,
    word_set,
    words_of,
)
from tools.reading.vocabulary import DOING, FILLER, GRAMMAR

_SCALES: dict[str, Scale] = {
    "mikro": "micro", "micro": "micro", "kecil": "small", "small": "small",
    "menengah": "medium", "medium": "medium", "besar": "large", "large": "large",
}  # fmt: skip
_SIZE = f"(?:{'|'.join(_SCALES)})"
_SIZES = rf"{_SIZE}(?:(?:,|,?\ (?:dan|and|atau|or|to))?[ /-]{_SIZE}){{0,3}}"
_NATIONALITY = r"""(?:australian|american|british|canadian|chinese|dutch|french|german|indian
    |italian
    |japanese|korean|malaysian|russian|singaporean|spanish|swiss|ukrainian|european)"""
_COUNTRY = r"""(?:australia|amerika|inggris|belanda|cina|china|tiongkok|jepang|korea|jerman|prancis
    |perancis|rusia|india|italia|malaysia|singapura|singapore|japan|germany|france|russia|italy|spain
    |canada|switzerland|ukraine|taiwan|hong\ kong|dubai|europe|eropa|abroad|overseas|luar\ negeri
    |(?:the\ )?(?:uk|usa|netherlands)|the\ us|(?-i:US))"""
_FOREIGNER = rf"""(?:foreigners?|(?:expat|ekspat)(?:riates?|riat|s)?|bule|wna
    |pemegang\ k?ita[sp]|k?ita[sp]\ holders?|(?:orang|warga(?:\ negara)?)\ (?:asing|{_COUNTRY})
    |(?:foreign|{_NATIONALITY})\ (?:nationals?|citizens?|guy|man|woman|couple|client|person))"""
_OWNER = r"(?:investors?|shareholders?|owners?|founders?|parent|ownership|shareholding)"
_PEMILIK = r"""(?:investor|pemegang\ saham|pemilik|kepemilikan|saham|owner|milik
    |dimiliki(?:\ oleh)?)(?:nya)?"""
_VENTURES = r"""(?:own|run|open|start|set|hold|invest|operat|establish|regist|buy|build|do\b|use\b
    |buka|membuka|bikin|dirikan|mendirikan|punya|memiliki|miliki|pegang|usaha|berusaha|bisnis|jalan
    |menjalankan|jual|kelola|mengelola|bangun|pakai|ambil)"""
_INTENDS = r"""(?:\ (?:who|that|yang|yg|wants?|wanting|would|like|plans?|planning|is|are|to|can|may
    |cannot|allowed|legally|fully|still|also|mau|ingin|pengen|akan|bisa|boleh|tidak|gak|ga|nggak|mo
    |rencana|berencana|apakah|masih|(?:in|di|from|dari)\ \w+
    |(?:and|with|dan)\ (?:his|her|an?|istri\w*|suami\w*)(?:\ \w+){0,2}))"""
_WANTS = r"(?:\ (?:who|yang))?\ (?:wants?|plans?|would\ like|mau|ingin|pengen|berencana)\b"
_FROM_ABROAD = rf"(?:foreign|asing|{_NATIONALITY}|{_COUNTRY})"
_COMPANY = r"(?:company|business|entity|client|firm|pma|pmdn|pt)"

_OWNERSHIP = verbose_pattern(
    rf"""\b(?: (?P<foreign> pmas? | (?:penanaman\ )?modal\ asing | perusahaan\ asing
          | {_FOREIGNER}'s?\ (?:company|business|firm|pt)
          | p\.m\.a | fdi | foreign\ direct\ investment
          | {_FROM_ABROAD}\ (?:parent|holding|subsidiary)(?:\ company)?
          | (?:subsidiary\ of|(?:joint\ venture|jv)\ with|(?:anak|induk)\ (?:perusahaan|usaha)
              |(?:patungan|joint\ venture)\ dengan)
            (?:\ (?:an?|dari|asal|perusahaan|investor)){{0,3}}\ {_FROM_ABROAD}
            (?:\ (?:company|firm|group|partner|investor))?
          | (?:(?<!\w\ ){_FOREIGNER}|(?:(?<=^an\ )|(?<=^a\ )){_NATIONALITY})(?={_WANTS})
          | foreign[ -](?:owned|invested|investment(?:\ company)?|company|{_OWNER})
          | {_NATIONALITY}[ -](?:owned|{_OWNER})
          | (?:(?<=re\ a\ )|(?<=re\ an\ )|(?<=is\ a\ )|(?<=is\ an\ )|^an?\ )
            {_FROM_ABROAD}\ company
          | owned\ by\ (?:an?\ |two\ )?(?:{_FOREIGNER}|{_NATIONALITY}s?|foreign|{_COUNTRY})
          | {_PEMILIK}\ (?:asing|{_FOREIGNER}|(?:dari\ |asal\ )?{_COUNTRY})
          | (?:client|owner|he|she|klien(?:nya)?(?:\ (?:saya|kami))?)
            (?:\ is|'s|\ adalah)?\ (?:an?\ )?(?:{_FOREIGNER}|{_NATIONALITY}|asing)
          | {_NATIONALITY}\ client | klien\ {_COUNTRY}
          | (?:client|klien(?:nya)?(?:\ (?:saya|kami))?|{_OWNER})(?:\ (?:is|are))?
            \ (?:from|dari|asal)\ {_COUNTRY}
          | (?<=\bas\ a\ )foreigner | (?<=\bi\ am\ a\ )foreigner | (?<=\bi'm\ a\ )foreigner
          | (?<=\bsebagai\ ){_FOREIGNER}
          | (?:{_FOREIGNER}|(?:(?<=\ban\ )|(?<=\ba\ )){_NATIONALITY}|(?<!\w\ )asing|(?<=kah\ )asing)
            (?={_INTENDS}{{0,5}}\ {_VENTURES})
          | (?:(?:open|closed|allowed|available|restricted|ok)\ (?:to|for)
              |(?:terbuka|tertutup|boleh|bisa|dilarang)\ (?:untuk|bagi|buat|utk))
            \ (?:an?\ )?(?:{_FOREIGNER}|asing) )
       | (?P<domestic> pmdn | (?:penanaman\ )?modal\ dalam\ negeri | pt\ (?:lokal|biasa)
          | (?:locally|domestically|indonesian|local)[ -]owned
          | (?:local|domestic)\ (?:pt|company) | perusahaan\ (?:lokal|domestik)
          | owned\ by\ (?:an?\ )?(?:indonesians?|locals?)
          | (?:milik|dimiliki(?:\ oleh)?|pemiliknya)\ (?:wni|lokal|orang\ (?:indonesia|lokal)) )
    )(?:nya)?\b"""
)
_PERCENT = r"(?<![\d.,])\d{1,3}(?:[.,]\d{1,2})?\ ?(?:%|percent\b|persen\b)"
_ABROAD = rf"""(?:{_FOREIGNER}|foreign|asing|pma|{_NATIONALITY}|overseas
    |{_COUNTRY}\ (?:company|parent|holding|investor|partner|shareholder))"""
AT_HOME = r"(?:local(?:ly|s)?|lokal|domestic|indonesians?|wni|pmdn)"
_SIDE = f"(?:{_ABROAD}|{AT_HOME})"
_HOLDING = r"""(?:owned|held|by|an?|the|of|is|at|will|be|holds?|owns?|has|takes?|share|shares|stake
    |equity|ownership|shareholding|shareholders?|investors?|owners?|partner|saham(?:nya)?|milik
      |modal
    |dimiliki|dipegang|oleh|kepemilikan|porsi|pegang|punya|memegang|sebesar|pihak|with|dengan)"""
_SHARE = verbose_pattern(
    rf"""{_PERCENT} (?:[ -]{_HOLDING}){{0,4}} \ ?(?:(?P<first>{_ABROAD})|{AT_HOME})\b
         (?:[ -](?:owned|share|shares|stake|equity|ownership|shareholding|{_OWNER}|partner)\b)?
      # In "PMA 60% local 40% foreign", each figure goes with the word after it.
      | (?!pma[ :]+(?:{_PERCENT}\ {_SIDE}[ ,]+)+{_PERCENT}\ (?!pma){_SIDE}\b(?![ :]{{1,2}}\d))
        \b(?:{_PEMILIK}\ |porsi\ |modal\ )? (?:(?P<last>{_ABROAD})|{AT_HOME})
        (?:[ -]{_HOLDING}){{0,4}} [ :=(]{{1,3}} {_PERCENT}
        (?!\ {_SIDE}\b(?![ :]{{1,2}}\d))"""
)
_SPLIT = verbose_pattern(r"(?<![\d/.-])\b(\d\d)\ ?[/:]\ ?(\d\d)\b(?![/:.-]\d)")
_LOCATIONS = verbose_pattern(
    rf"""(?<![\w.,/-]) (\d{{1,3}}|{SPELT})\ (?:different\ )?
        (?: regenc(?:y|ies)|cities|provinces|locations?|sites|stores?|shops|outlets?|branches
          | restaurants|kabupaten(?:/kota)?|kota|provinsi|lokasi|toko|gerai|cabang|restoran )\b"""
)
_SCALE = verbose_pattern(
    rf"""\b(?: (?:(?:ber)?skala(?:nya)?(?:\ usaha(?:nya)?)?|scale(?:\ is)?
      |usaha)[ :=-]{{1,3}}{_SIZES}
            | {_SIZES}[ -](?:scale|enterprise) )\b"""
)
_EXISTING = verbose_pattern(
    rf"""\b(?: (?P<old> (?:existing|eksisting)(?!\ (?:client|klien))(?<!klien\ existing)
            (?=\ (?:{_COMPANY}\b|\0)|\ in\b|\ di\b|\ ?(?:[^\w ]
      |\d|$))
          | (?:exists|established|licen[sc]ed|operating|berdiri|beroperasi|nib)\ (?:since|sejak)
          | already\ (?:exists|established|incorporated|licen[sc]ed|operating|running|set\ up
                       |has\ (?:an?|its)\ (?:nib|licen[sc]e))
          | (?:sudah|udah|sdh|telah)\ (?:berdiri|beroperasi|berjalan|berizin|(?:punya|ada
            |memiliki)\ nib) )
       | (?P<known_to_us> existing\ (?:client|klien) | klien\ (?:existing|lama) )
       | not\ yet\ (?:established|incorporated|licen[sc]ed|set\ up) | belum\ (?:berdiri|didirikan)
       | new(?=\ (?:company|pt|pma|pmdn)\b) | (?:perusahaan|pt|pendirian)\ baru
         | (?<=\bpma\ )baru(?!\ saja)
    )\b"""
)

_HAS_LOCATIONS = {""} | word_set(
    "in at across with has have run runs open opening pma di dengan punya ada memiliki buka membuka"
)

_BARE: dict[str, tuple[Kind, bool | Scale]] = {
    **dict.fromkeys(("asing", "foreign", "foreigner", "foreigners", "wna"), ("ownership", True)),
    **dict.fromkeys(
        ("lokal", "local", "domestic", "domestik", "nasional", "dalam negeri", "wni"),
        ("ownership", False),
    ),
    **dict.fromkeys(("new", "baru"), ("existing", False)),
    **{word: ("scale", scale) for word, scale in _SCALES.items()},
}
_BARE_WORD = re.compile(rf"\b(?:{'|'.join(_BARE)})\b", re.IGNORECASE | re.ASCII)
_CLAUSE = re.compile(r"[^,;.:!?()\n]+")
_AROUND_A_BARE_WORD = FILLER | set(" ".join(_BARE).split()) | word_set(
    """it its s is they are re we the this that client klien kliennya dia mereka ini itu kami one
    actually sorry no not non now but so oh fully all purely owner owners really ternyata maaf ralat
    eh bukan tapi sekarang ya kok murni semua sebenarnya maksudnya perusahaannya statusnya i mean
    meant audit cek periksa check was dulu make what about if kalau kalo"""
)  # fmt: skip


def shares(text: str) -> Iterator[Span]:
    for found in _SHARE.finditer(text) if re.search(r"(?i)%|per[cs]en", text) else ():
        percent = float(value_of(re.findall(r"\d[\d.,]*", found[0])[0]))
        # Not "80% foreign tourists".
        following = word_after(text, found.end()) if found[0][0].isdigit() else ""
        is_whole = re.search(r"(?i)own|milik|saham|share|pma", found[0])
        if percent <= 100 and (is_whole or _ends_a_phrase(text, found.end(), following)):
            is_foreign = found["first"] or found["last"]
            yield Span("foreign_share", *found.span(), percent if is_foreign else 100 - percent)


def splits(text: str) -> Iterator[Span]:
    """A "PMA 60/40" does not say which side is foreign, but its figures are no codes."""
    if re.search(r"(?i)pma|foreign|asing|venture|\bjv\b|saham|share", text):
        for found in _SPLIT.finditer(text):
            if int(found[1]) + int(found[2]) == 100:
                yield Span("foreign_share", *found.span())


def ages(text: str) -> Iterator[Span]:
    """An "existing client" is known to the firm, which says nothing of its licences."""
    for found in _EXISTING.finditer(text):
        yield Span("existing", *found.span(), None if found["known_to_us"] else bool(found["old"]))


def location_counts(text: str) -> Iterator[Span]:
    for found in _LOCATIONS.finditer(text):
        # Not "supplies 40 stores".
        before = word_before(text, found.start())
        if before in _HAS_LOCATIONS and (count := int(value_of(found[1]))) > 0:
            yield Span("location_count", *found.span(), count)


def ownerships(text: str) -> Iterator[Span]:
    for found in _OWNERSHIP.finditer(text):
        yield Span("ownership", *found.span(), bool(found["foreign"]))


def scales(text: str) -> Iterator[Span]:
    """A range, "usaha mikro dan kecil", is a scale phrase with no one scale."""
    for found in _SCALE.finditer(text):
        named = {_SCALES[word] for word in words_of(found[0]) if word in _SCALES}
        yield Span("scale", *found.span(), named.pop() if len(named) == 1 else None)


def bare_words(text: str) -> Iterator[Span]:
    """A "local" or "besar" describes the company only where it has nothing else to describe."""
    for clause in _CLAUSE.finditer(text) if _BARE_WORD.search(text) else ():
        if all(word in _AROUND_A_BARE_WORD or word.isdigit() for word in words_of(clause[0])):
            for word in _BARE_WORD.finditer(text, *clause.span()):
                kind, value = _BARE[word[0].lower()]
                yield Span(kind, *word.span(), value)


def _ends_a_phrase(text: str, end: int, following: str) -> bool:
    return (
        not following
        or any(following in words for words in (GRAMMAR, FILLER, DOING, _BARE))
        or following in ("existing", "skala", "pma", "pmdn")
        or any(each.start == 1 for each in mentions(text[end : end + NEAR]))
    )
