"""Company names in files."""

import re
import unicodedata
from functools import lru_cache

LEGAL_FORMS = ("pt", "cv", "ud", "fa", "firma", "koperasi", "yayasan")
_FORM = r"(?:PT|CV|UD|PD|Fa|Firma|Koperasi|Yayasan|Perum)"
_WORD = r"(?!KBLI\b|NIB\b|NPWP\b|PMA\b|PMDN\b|Jln?\b|\S*\d{4})(?:[A-Z0-9][\w'’&-]*|&)"
_NAME = rf"(?i:{_FORM})(?:\. ?| )(?:PMA )?{_WORD}(?: {_WORD}){{0,7}}"
_LABELLED = re.compile(
    r"^\W*(?:\d+\W+)?(?:nama (?:pelaku usaha|perusahaan|perseroan|badan usaha|klien)"
    r"|(?:company|client)(?: name)?|klien|perusahaan)\s*[:\t][:\s]*([^\t]{2,100})",
    re.IGNORECASE,
)
# Several official titles begin with "Koperasi", so in running text that word names no company.
_LEADING = re.compile(rf"^\W*(?:\d{{1,5}}\W+)??(?!(?i:koperasi))({_NAME})")
_ANYWHERE = re.compile(rf"\b(?=PT|CV|UD)({_NAME})")
_HAS_FORM = re.compile(rf"^{_FORM}\b|(?<!:)(?<!: )\b(?:PT|CV|Tbk|Ltd)\W*$", re.IGNORECASE)
_LONG_FORMS = {"perseroan terbatas": "PT", "persekutuan komanditer": "CV", "usaha dagang": "UD"}
_ONLY_FORM = re.compile(
    rf"(?:\W*(?:{_FORM}|{'|'.join(_LONG_FORMS)}|tbk|persero(?:an)?|perse?orangan|perorangan|bum[nd]"
    r"|bumdes|perkumpulan|persekutuan(?: perdata)?|kppa|llc|ltd|limited(?: liability)?(?: company)?"
    r"|partnership|sole proprietor(?:ship)?|individual|cooperative|foundation"
    r"|(?:non\W)?pma|pmdn|lokal|biasa)\b)+\W*",
    re.IGNORECASE,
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
    short = re.search(rf"(?i)\b{_FORM}\b", form.replace(".", ""))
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
