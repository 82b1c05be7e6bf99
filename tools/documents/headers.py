"""What a column's header says that it holds, in Indonesian or English."""

import re
from functools import lru_cache
from typing import Literal

from tools.documents.document import Line
from tools.kbli.company import Role
from tools.reading.names import has_legal_form

Kind = Literal[
    "code", "title", "description", "client", "edition", "role",
    "ownership", "scale", "province", "id", "nib", "personal", "form", "other", "vague",
]  # fmt: skip

_MAIN = "utama|main|primary|pokok"
_SUPPORTING = "pendukung|penunjang|supporting|secondary"
_CLIENT = ("klien|clients?|perusahaan|company|perseroan|entitas|entity|customer|pelanggan|debitur"
           "|nasabah|pemohon|tenant|(?:pelaku|badan) usaha")  # fmt: skip
_TRAIT = "jenis|tipe|type|bentuk|form|status|kategori|category|golongan"
_OWNED = "pma|pmdn|penanaman modal|kepemilikan|ownership|foreign|asing"
# The first kind with a word in the header wins. A "vague" column is judged by what it holds.
_WORDS: list[tuple[Kind, str]] = [
    ("personal", "nik|ktp|identitas|paspor|passport|npwp|e ?mail|surel|tele?p|telepon|telpon|phone"
                 "|ponsel|hp|handphone|mobile|wa|whats ?app|fax|nama user"),
    ("nib", "^(?:no |nomor )?(?:nib|induk berusaha)(?: number| perusahaan)?$"),
    # In OSS exports, "Uraian" only means that a value is spelled out.
    ("role", "jenis proyek"),
    ("form", "^uraian jenis perusahaan"),
    ("other", "^(?:id|nama) (?:proyek|dokumen)|resiko|tgl|^uraian (?:jenis perizinan|kewenangan"
              "|status respon)|kecamatan|kelurahan"),
    # What the law allows foreigners says nothing of who owns the client.
    ("other", "(?:terbuka|tertutup|boleh|batas|maks|maksimal|maksimum|max|maximum|open|closed)"
              f"(?: [a-z]+)? (?:{_OWNED})|(?:{_OWNED}) (?:cap|limit|allowed|max|maks|maksimal)"),
    ("client", f"^(?:nama )?(?:{_CLIENT}|nama|name)(?: name)?(?: pma| pmdn)+$"),
    ("code", "^(?:kode )?kbli(?: 202[05])?(?: pma| pmdn)+$"),
    ("ownership", f"{_OWNED}|status modal|investment (?:status|type)"),
    ("id", f"(?:id|kode|no|nomor) (?:{_CLIENT})|(?:{_CLIENT}) (?:id|code|no|number)"),
    ("other", "pos|kodepos|post ?code|postal|zip|rp|idr|usd"
              "|modal|capital|nilai|amount|omzet|revenue|harga|price|fee|biaya|jumlah|total|count"
              "|luas|tanggal|date|pic|kontak|contact|direktur|director|notaris|risiko|risk"
              "|catatan|notes?|remarks?|(?:id|kode|no) (?:wilayah|barang)|invoice"),
    ("edition", "edisi|edition|versi|version|tahun kbli|kbli year"),
    ("role", f"role|peran|(?:jenis|tipe|status) (?:kbli|kegiatan)|(?:{_MAIN}) (?:{_SUPPORTING})"),
    ("title", "judul|title|(?:nama|uraian|deskripsi|keterangan) (?:kbli|kode)"
              "|(?:kbli|code) (?:name|description)"),
    ("code", "kbli|kblis|(?:business|activity) codes?|kode (?:usaha|kegiatan|bidang)"),
    ("scale", "skala|scale|size|ukuran"),
    ("province", "provinsi|propinsi|province|lokasi|location|kota|city|kab|kabupaten|domisili"
                 "|wilayah|alamat|address"),
    ("description", "deskripsi|description|descriptions|uraian|kegiatan|aktivitas|activity"
                    "|activities|(?:bidang|jenis) usaha|query|^business$|^usaha$|line of business"),
    ("vague", f"^(?:{_TRAIT})(?: of)? (?:{_CLIENT})|(?:{_CLIENT}) (?:{_TRAIT})$|^bentuk"
              "|badan hukum|legal form"),
    ("client", f"{_CLIENT}|nama usaha|business name|nama pt"),
    ("code", "kode|codes?"),
    ("other", "no|nomor|number|id|nib|akta|tahun|year"),
    ("vague", f"nama|name|keterangan|status|jenis|type|2020|2025|{_MAIN}|{_SUPPORTING}"),
]  # fmt: skip
_PATTERNS = [(kind, re.compile(rf"\b(?:{words})\b")) for kind, words in _WORDS]
_KNOWN_WORDS = re.compile(
    rf"\b(?:{'|'.join(words for _, words in _WORDS)}|usaha|business|lama|baru|old|new|digit|\d)\b"
)


_OF_OSS = re.compile(r"terbit oss|(?:id|jenis) proyek|kd resiko|uraian (?:jenis perizinan|status)")
NEVER_CODES = ("other", "id", "nib", "personal")


@lru_cache(maxsize=4096)
def header_words(cell: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell)
    return " ".join(re.findall(r"[a-z]+|\d+", spaced.lower()))


@lru_cache(maxsize=4096)
def header_kind(cell: str) -> Kind | None:
    words = header_words(cell)
    return next((kind for kind, pattern in _PATTERNS if pattern.search(words)), None)


def is_label(cell: str) -> bool:
    """Made only of header words, unlike "Jasa kegiatan wisata", which merely has one."""
    words = header_words(cell)
    return len(cell) < 60 and not _KNOWN_WORDS.sub("", words).strip() and bool(header_kind(cell))


def label_and_value(text: str) -> tuple[str, str]:
    label, *value = re.split(r"[:\t]", text, maxsplit=1)
    return label, "".join(value).strip(":\t ")


def is_header(line: Line) -> bool:
    if re.search(r"(?<!\d)(?!20[0-2]\d\b)\d{4}|^\d+\t", line.text):
        return False
    labels = [header_kind(cell) for cell in line.filled if is_label(cell)]
    if not labels or any(has_legal_form(cell) and not is_label(cell) for cell in line.filled):
        return False
    mostly_labels = len(labels) > max(1, len(line.filled) / 2)
    return (
        "description" in labels
        or any(header_kind(cell) == "code" for cell in line.filled if len(cell) < 60)
        or (mostly_labels and not set(labels) <= {"ownership", "vague"})
    )


def code_header_rank(cell: str) -> int:
    """How surely a header means KBLI: 2 for "KBLI" or "Kode Lama", 1 for "Kode", else 0."""
    words = header_words(cell)
    marks = r"kbli|usaha|kegiatan|bidang|business|activity|lama|baru|\bold|\bnew|\d"
    return 2 if re.search(marks, words) or read_role(cell) else int(is_label(cell))


@lru_cache(maxsize=4096)
def read_role(text: str) -> Role | None:
    words = header_words(text)
    main, supporting = (re.search(rf"\b({role})\b", words) for role in (_MAIN, _SUPPORTING))
    return None if bool(main) == bool(supporting) else "main" if main else "supporting"


@lru_cache(maxsize=16)
def is_oss_export(header: tuple[str, ...]) -> bool:
    """It has a row for each project or document, and many columns that do not concern us."""
    return bool(_OF_OSS.search("|".join(map(header_words, header))))
