"""What a code covers, as running text that stands on its own in a deed."""

import re

from tools.kbli.errata import mended
from tools.kbli.notes import parse_notes

_LEVEL = r"(?:kelompok|subgolongan|golongan(?: pokok)?|kategori)"
_NUMBERS = r"\d{2,5}(?:(?:,? dan |, ?| ?[-–—] ?| s\.?d\.? | sampai dengan )\d{2,5})*"
_CODES = rf"(?:(?:{_LEVEL} (?:lain )?pada )?{_LEVEL} {_NUMBERS}|(?=\d{{5}}){_NUMBERS})"
_IN = r"(?:(?:ke |di )?dalam |pada |di |oleh )?"
_PLACED = (
    r"(?:tercakup|termasuk|dicakup|terliput|masuk|dimasukkan|digolongkan|dikelompokkan"
    r"|(?:di|ter)klasifikasikan)"
)
_OTHER_CODES = (
    rf"(?:{_CODES}|{_LEVEL} (?:lain(?:nya)?|mana ?pun|sebelumnya)(?: pada {_LEVEL} ini)?"
    r"|(?:salah satu )?kelompok [a-z ]{1,30} di ?atas)"
)
_NOT_ELSEWHERE = "yang tidak diklasifikasikan di tempat lain"

_BELONGS_ELSEWHERE = re.compile(
    rf"(?<!yang )(?<!belum )(?<!tidak )(?<!sudah )\b{_PLACED} {_IN}"
    rf"(?:{_CODES}|kelompok yang sesuai)|\btidak termasuk sebagai\b"
    r"|diklasifikasikan dalam kegiatan konstruksi"
)
# What is left of "Kegiatan pada kelompok ini mencakup".
_STUMP = re.compile(r"(?:\w+ ){0,2}(?i:pada|dalam|di)")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r",? ?\((?:lihat |(?=kelompok \d))[^)]*\)", ""),
        (rf",? lihat {_IN}{_CODES}", ""),
        # A remainder code must still read as one once the numbers of its sisters are gone.
        (
            rf"(?:(?:yang |namun )?(?:belum/tidak|belum|tidak) {_PLACED}"
            rf"|selain(?: dari)?(?: (?:klub olahraga )?yang(?: sudah)? {_PLACED})?)"
            rf" {_IN}{_OTHER_CODES}(?:\.(?= [a-z]))?",
            _NOT_ELSEWHERE,
        ),
        (rf"(?: yang (?:{_PLACED}|diproduksi|dihasilkan))? {_IN}{_CODES}", ""),
        (r" ?\(tidak (?:termasuk|mencakup) [^)]*\)", ""),
        (r"(?:,? tetapi|,|(?<!yang)(?<!dan)) tidak (?:termasuk|mencakup) (?!dalam)[^,;]*", ""),
        (rf"^(.*?)(?: juga)? {_PLACED} dalam kelompok ini$", r"\1"),
        (
            r"^(?:Kelompok ini(?: juga)?(?: dapat)?(?: termasuk| mencakup| meliputi| merupakan"
            r"|(?= kegiatan))|Termasuk dalam kelompok ini(?::| adalah)) ",
            "",
        ),
        (rf"^Kegiatan yang {_PLACED} dalam kelompok ini adalah", "Kegiatan ini meliputi"),
        (r"\b(Kegiatan|Aktivitas) (?:di|pada|dalam) kelompok ini", r"\1 ini"),
        (r"\btermasuk dalam kelompok ini(?! adalah)", "termasuk"),
        (r"\bkelompok ini\b", "kegiatan ini"),
        (r"\bKelompok ini\b", "Kegiatan ini"),
        (r" ?,[, ]*(?=[^\d ,;])", ", "),
        (r",;", ";"),
        (r"(?<=[a-z]{4})\.(?=[a-z]{4})", " "),
        (r"(?<!\bdll)(?<!\bdsb)(?<!\bs\.d)(?<!\bspp)(?<!\bsp) ?\. (?=[a-z])", ", "),
    )
]


def covering_text(description: str) -> str:
    """To follow "mencakup": no exclusion, no pointer to another code, and no closing stop."""
    source, text, in_list = mended(description), "", True
    for clause in parse_notes(description).covers:
        if _BELONGS_ELSEWHERE.search(clause) or _STUMP.fullmatch(clause):
            continue
        said = clause
        for pattern, replacement in _REWRITES:
            said = pattern.sub(replacement, said)
        is_activity = "kelompok ini" in clause.lower() and " ini" not in said
        if text and f". {clause[:40]}" in source and said[0].isupper() and not is_activity:
            text, in_list = f"{text}. {said}", False
        else:
            joint = "; " if in_list else ". Kegiatan ini juga mencakup "
            text, in_list = (text and text + joint) + _mid_sentence(said), True
    return text


def _mid_sentence(clause: str) -> str:
    """A name or an abbreviation keeps its capital."""
    is_name = re.match(r"\w\w*[A-Z]|\w+ [A-Z][a-z]", clause)
    return clause if is_name else clause[0].lower() + clause[1:]
