"""Company names: where a file gives one, whether a text is one, and when two are the same."""

import re
import unicodedata
from functools import lru_cache

from tools.reading.recognisers.companies import FORM
from tools.reading.scanner import scan
from tools.reading.spans import Span, word_set, words_of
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
_NEW_CLAUSE = re.compile(
    r"[?\n]|[,;:] (?![A-Z&]|(?:pt|cv|tbk)\b)|'s (?:NIB|OSS|deed|akta|list|codes)\b|[a-z]{4}[.!] \w"
)
# As in "PT Back to Nature".
_LONGEST_NAME_READ = 500
_INSIDE_A_TITLE = re.compile(
    r"\b([A-Z]\S{0,40}) (?:(?:to|with|the|in|on|at|by|for|ke|di|yang) ){1,2}(?=[A-Z])"
)
_NOBODY = GRAMMAR | PAPERS | word_set(
    """client clients klien company companies perusahaan all semua everyone everything both new baru
    one first second last pertama kedua terakhir same today tomorrow besok"""
)  # fmt: skip


def is_only_a_name(text: str) -> bool:
    """It could be a company's name and nothing more: no sentence, document, code or profile."""
    if _NEW_CLAUSE.search(text):
        return False
    words = [word.removesuffix("nya") or word for word in words_of(text)]
    if _NOBODY.issuperset(words) or words[0] in PAPERS:
        return False
    if len(text) > _LONGEST_NAME_READ:
        return False
    spans = scan(text)
    companies = sum(span.kind == "company" for span in spans)
    if not companies and (is_legal_form(text) or ASKING.intersection(words)):
        return words == ["pt", "lokal"]
    written = re.findall(r"[^\W_]+(?:['-][^\W_]+)*", _INSIDE_A_TITLE.sub(r"\1 ", text))
    return not (
        max(companies, words.count("pt") + words.count("cv")) > 1
        or _SENTENCE_WORDS.intersection(written)
        or any(_is_extra(span, text) for span in spans)
    )


def _is_extra(span: Span, text: str) -> bool:
    """A place may be part of a name, "Kopi Bali", unless it is set apart."""
    if span.kind in ("ownership", "place", "scale", "existing"):
        is_set_apart = re.search(r"[,(]| - |\b(?:in|di) ", text[: span.start])
        return bool(is_set_apart) or text[span.start : span.end].lower() in ("pma", "pmdn")
    if span.kind == "code":
        # "PT Klien 10001" may be a name. Only the catalogue knows whether that is a code.
        name = text[: span.start]
        return not (re.search(r"[^\W\d] $", name) and has_legal_form(name)) or span.end < len(text)
    return span.kind in ("article", "edition", "target_edition", "foreign_share")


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
