"""Why a file cannot be read, and what its sender can do about it."""

from enum import Enum

from tools.documents.document import MAX_BYTES, MAX_CELLS, MAX_PAGES, MAX_ROWS, MAX_UNPACKED_BYTES


class Cause(Enum):
    """In English and Indonesian, each to follow the file's name."""

    EMPTY = "is empty.", "kosong."
    CORRUPT = (
        "is corrupt or incomplete. Save it again and resend it.",
        "rusak atau tidak lengkap. Simpan ulang lalu kirim lagi.",
    )
    ENCRYPTED = (
        "is encrypted. Send a copy without the password.",
        "terenkripsi. Kirim salinan tanpa kata sandi.",
    )
    SCAN = (
        "is a scan with no text. Send the original PDF, or type the codes.",
        "adalah hasil pindai tanpa teks. Kirim PDF aslinya, atau ketik kodenya.",
    )
    IMAGE = (
        "is an image, which I cannot read. Send the original file, or type the codes.",
        "adalah gambar yang tidak bisa saya baca. Kirim berkas aslinya, atau ketik kodenya.",
    )
    WEB_PAGE = (
        "is a web page (HTML), probably a sign-in page. Download the file itself and send that.",
        "adalah halaman web (HTML), mungkin halaman login. Unduh berkasnya lalu kirim lagi.",
    )
    UNSUPPORTED = (
        "is of an unsupported type. Save it as xlsx, xls, ods, csv, tsv, txt, pdf or docx.",
        "jenisnya tidak didukung. Simpan sebagai xlsx, xls, ods, csv, tsv, txt, pdf, atau docx.",
    )
    NOT_TEXT = (
        'is not a plain text file. For a sheet of descriptions, use kbli-bot ask "" --file.',
        'bukan berkas teks biasa. Untuk lembar berisi uraian, pakai kbli-bot ask "" --file.',
    )
    OPEN_QUOTE = (
        'has a quotation mark (") that is never closed, so its rows cannot be told apart.',
        'memuat tanda kutip (") yang tidak ditutup, sehingga barisnya tidak bisa dipisahkan.',
    )
    SIDE_BY_SIDE = (
        "has clients side by side. Put them below one another, or one on each sheet.",
        "memuat klien berdampingan. Susun ke bawah, atau satu klien per lembar.",
    )
    BYTES = (
        f"is larger than the limit of {MAX_BYTES // 10**6} MB.",
        f"melebihi batas {MAX_BYTES // 10**6} MB.",
    )
    UNPACKED = (
        f"is too large: it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB.",
        f"terlalu besar: isinya melebihi batas {MAX_UNPACKED_BYTES // 10**6} MB setelah dibuka.",
    )
    ROWS = (
        f"has more than the limit of {MAX_ROWS:,} rows. Split it.",
        f"melebihi batas {MAX_ROWS // 1000} ribu baris. Pecah berkasnya.",
    )
    PAGES = (
        f"has more than the limit of {MAX_PAGES} pages. Send the pages with the codes.",
        f"melebihi batas {MAX_PAGES} halaman. Kirim halaman yang memuat kode.",
    )
    CELLS = (
        f"spans more than the limit of {MAX_CELLS:,} cells. Delete stray cells far from the table.",
        f"melebihi batas {MAX_CELLS // 10**6} juta sel. Hapus sel yang jauh dari tabel.",
    )


class Refused(Exception):
    def __init__(self, cause: Cause) -> None:
        self.cause = cause
