"""Company names: where a file gives one, whether a text is one, and when two are the same."""

import re
import unicodedata
from functools import lru_cache

from tools.reading.recognisers.companies import FORM
from tools.reading.scanner import scan
from tools.reading.spans import word_set, words_of
from tools.reading.vocabulary import ASKING, DOING, GRAMMAR, PAPERS

LEGAL_FORMS = ("pt", "cv", "ud", "fa", "firma", "koperasi", "yayasan")
_WORD = r"(?!KBLI\b|NIB\b|NPWP\b|PMA\b|PMDN\b|Jln?\b|\S*\d{4})(?:[A-Z0-9][\w'’&-]*|&)"
_NAME = rf"(?i:{FORM})(?:\. ?| )(?:PMA )?{_WORD}(?: {_WORD}){{0,7}}"
_LABELLED = re.compile(
    r"^\W*(?:\d+\W+)?(?:nama (?:pelaku usaha|perusahaan|perseroan|badan usaha|klien)"
    r"|(?:company|client)(?: name)?|klien|perusahaan)\s*[:\t][:\s]*([^\t]{2,100})",
    re.IGNORECASE,
)
# Several official titles begin with "Koperasi", so in running text that word names no company.
_LEADING = re.compile(rf"^\W*(?:\d{{1,5}}\W+)??(?!(?i:koperasi))({_NAME})")
_ANYWHERE = re.compile(rf"\b(?=PT|CV|UD)({_NAME})")
_HAS_FORM = re.compile(rf"^{FORM}\b|(?<!:)(?<!: )\b(?:PT|CV|Tbk|Ltd)\W*$", re.IGNORECASE)
_LONG_FORMS = {"perseroan terbatas": "PT", "persekutuan komanditer": "CV", "usaha dagang": "UD"}
_ONLY_FORM = re.compile(
    rf"(?:\W*(?:{FORM}|{'|'.join(_LONG_FORMS)}|tbk|persero(?:an)?|perse?orangan|perorangan|bum[nd]"
    r"|bumdes|perkumpulan|persekutuan(?: perdata)?|kppa|llc|ltd|limited(?: liability)?(?: company)?"
    r"|partnership|sole proprietor(?:ship)?|individual|cooperative|foundation"
    r"|(?:non\W)?pma|pmdn|lokal|biasa)\b)+\W*",
    re.IGNORECASE,
)
_SENTENCE_WORDS = (GRAMMAR | DOING) - word_set("a i and dan of jadi benar simpan")
_NEW_CLAUSE = re.compile(r"[?\n]|[,;:] (?![A-Z&]|(?:pt|cv|tbk)\b)")
# As in "PT Back to Nature".
_INSIDE_A_TITLE = re.compile(
    r"\b([A-Z]\S{0,40}) (?:(?:to|with|the|in|on|at|by|for|ke|di|yang) ){1,2}(?=[A-Z])"
)
_NOBODY = GRAMMAR | PAPERS | word_set(
    """client clients klien company companies perusahaan all semua everyone everything both new baru
    one first second last pertama kedua terakhir same today tomorrow besok"""
)  # fmt: skip
_LONGEST_NAME = 200


def is_only_a_name(text: str) -> bool:
    """It could be a company's name and nothing more: no sentence, document, code or profile."""
    words = [word.removesuffix("nya") or word for word in words_of(text)]
    if (
        not words
        or len(text) > _LONGEST_NAME
        or _NEW_CLAUSE.search(text)
        or (is_legal_form(text) and words != ["pt", "lokal"])
    ):
        return False
    is_formal = has_legal_form(text) or words[0] in LEGAL_FORMS
    if words[0] in PAPERS or _NOBODY.issuperset(words) or (not is_formal and ASKING & set(words)):
        return False
    spans = scan(text)
    aside = re.search(r"[,(]| - |\b(?:in|di) ", text)
    for span in spans:
        is_fact = span.kind in ("ownership", "foreign_share", "place", "scale", "existing")
        if span.kind in ("code", "article", "edition", "target_edition", "foreign_share"):
            return False
        if is_fact and (
            (aside and span.start > aside.start())
            or text[span.start : span.end].lower() in ("pma", "pmdn")
        ):
            return False
    written = re.findall(r"[^\W_]+(?:['-][^\W_]+)*", _INSIDE_A_TITLE.sub(r"\1 ", text))
    return (
        sum(word in ("pt", "cv") for word in words) < 2
        and sum(span.kind == "company" for span in spans) < 2
        and not _SENTENCE_WORDS.intersection(written)
    )


def looks_like_company(text: str) -> bool:
    """Only a name, and one with a legal form."""
    return is_only_a_name(text) and (
        has_legal_form(text) or any(span.kind == "company" for span in scan(text))
    )


def labelled_name(text: str) -> str:
    """From "Nama Perusahaan: PT Maju"."""
    return _first(_LABELLED, text)


def leading_name(text: str) -> str:
    """From "1. PT Maju: 56101"."""
    return "" if re.match(r"\W*\d{4}", text) else _first(_LEADING, text)


def mentioned_name(text: str) -> str:
    """From "Daftar KBLI PT Maju"."""
    return _first(_ANYWHERE, text)


def has_legal_form(name: str) -> bool:
    return bool(_HAS_FORM.search(name)) and not is_legal_form(name)


def is_legal_form(text: str) -> bool:
    """A kind of company with no name: "PT", "P.T. PMA", "Perorangan"."""
    return len(text) < 60 and bool(_ONLY_FORM.fullmatch(text.replace(".", "")))


def with_legal_form(name: str, form: str) -> str:
    """Joins the two columns, since PT Maju and CV Maju are two clients."""
    short = re.search(rf"(?i)\b{FORM}\b", form.replace(".", ""))
    prefix = short[0] if short else _LONG_FORMS.get(form.lower())
    return f"{prefix} {name}" if prefix and not has_legal_form(name) else name


def _first(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[1].strip() if found else ""


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """Equal for one name in any case, punctuation or spacing, and for "Contoh, PT"."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    words = re.findall(r"[^\W_]+", plain)
    if len(words) > 1 and words[-1] in LEGAL_FORMS and words[0] not in LEGAL_FORMS:
        words.insert(0, words.pop())
    return "".join(words)
