"""Made-up NIBs, ministry profiles and deeds in the real layouts, as text PDFs and as scans."""

import io
import textwrap

import numpy as np
import pypdfium2
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps
from reportlab.lib.pagesizes import A4, landscape
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

NUMBER = "1234567890123"
OFFICE = (
    "Gedung Contoh Lantai 3, Jl. Bali No. 5, Desa/Kelurahan Gambir, Kec. Gambir, "
    "Kota Adm. Jakarta Pusat, Provinsi DKI Jakarta,<br/>Kode Pos: 10110"
)
SITE = "Jl. Contoh 3, Kec. Kuta Utara, Kab. Badung, Provinsi Bali<br/>Kode Pos: 80361"
FILLER = "Para pihak menerangkan hal yang telah mereka sepakati dalam rapat pada hari ini. "


def _text(words, size=9, centred=False):
    style = ParagraphStyle("", fontSize=size, leading=size * 1.2, alignment=int(centred))
    return Paragraph(str(words), style)


def _fields(pairs, numbered=False):
    rows = [
        [_text(f"{n}. {label}" if numbered else label), ":", _text(value)]
        for n, (label, value) in enumerate(pairs, 1)
    ]
    return Table(rows, [190, 14, 280], style=[("VALIGN", (0, 0), (-1, -1), "TOP")])


def _table(heads, rows, widths, style=(), ruled=True, centred=False, repeat=True, size=8):
    cells = [[_text(cell, size, True) for cell in row] for row in heads]
    cells += [[_text(cell, size) for cell in row] for row in rows]
    style = [
        *style,
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE" if centred else "TOP"),
        ("VALIGN", (0, 0), (-1, len(heads) - 1), "MIDDLE"),
        *[(side, (0, 0), (-1, -1), 3) for side in ("LEFTPADDING", "RIGHTPADDING")],
        *([("GRID", (0, 0), (-1, -1), 0.5, "black")] if ruled else []),
    ]
    split = not any(command[0] == "SPAN" for command in style)
    return Table(cells, widths, style=style, repeatRows=len(heads) * repeat, splitInRow=split)


def _build(story, wide=False):
    def footer(canvas, document):
        canvas.setFont("Helvetica", 7)
        canvas.drawString(40, 30, "1. Dokumen contoh ini dibuat untuk pengujian dan tidak berlaku.")
        canvas.drawString(300, 18, f"Halaman {document.page}")

    output = io.BytesIO()
    size = landscape(A4) if wide else A4
    document = SimpleDocTemplate(output, pagesize=size, leftMargin=30, rightMargin=30)
    document.build(story, onFirstPage=footer, onLaterPages=footer)
    return output.getvalue()


def make_nib(
    rows,
    name="PT CONTOH RASA",
    number=NUMBER,
    dates=("3 Maret 2023",),
    wide=False,
    scopes=False,
    **looks,
):
    """Since August 2021. A row is code, title and optionally place, scope and licence status."""
    heads = [
        ["No.", "Kode KBLI", "Judul KBLI", "Ruang Lingkup", "Lokasi Usaha", "Tingkat Risiko"],
        [""] * 6,
    ]
    heads[0] += ["Perizinan Berusaha", "", ""]
    heads[1] += ["Jenis", "Status", "Keterangan"]
    widths, body = [24, 56, 72, 56, 92, 48, 48, 54, 66], []
    style = [("SPAN", (x, 0), (x, 1)) for x in range(6 if scopes else 5)]
    style.append(("SPAN", (-3, 0), (-1, 0)))
    for n, row in enumerate(rows, 1):
        code, title, place, scope, status = (*row, *(SITE, "Seluruh", "Terbit")[len(row) - 2 :])
        body.append([n, code, title, scope, place, "Menengah Rendah", "NIB", status, "-"])
        if scopes:
            body.append(["", f"Nomor Kegiatan Usaha: 202607-0112-3456-{n:05}", *[""] * 7])
            style.append(("SPAN", (1, len(body) + 2), (-1, len(body) + 2)))
    if scopes:
        heads.append([f"({n})" for n in range(1, 10)])
    else:
        for row in (*heads, *body, widths):
            del row[3]
    front = [
        ("Nama Pelaku Usaha", name),
        ("Alamat Kantor", OFFICE),
        ("Email", "surat@example.com"),
        ("Status Penanaman Modal", "PMA"),
        ("Kode Klasifikasi Baku Lapangan Usaha Indonesia (KBLI)", "Lihat Lampiran"),
        ("Skala Usaha", "Usaha Besar"),
    ]
    title = f"PERIZINAN BERUSAHA BERBASIS RISIKO<br/>NOMOR INDUK BERUSAHA: {number}"
    story = [
        _text(title, 12, True),
        Spacer(0, 20),
        _fields(front, numbered=True),
        _text(f"Diterbitkan di Jakarta, tanggal: {dates[0]}"),
        *(_text(f"Perubahan ke-{n}, tanggal: {date}") for n, date in enumerate(dates[1:], 1)),
        PageBreak(),
        _text(f"LAMPIRAN<br/>{title}", 12, True),
        Spacer(0, 20),
        _table(heads, body, [width * (1.45 if wide else 1) for width in widths], style, **looks),
    ]
    return _build(story, wide)


def make_old_nib(rows, name="PT CONTOH LAMA", **looks):
    """Of 2018 to 2021."""
    title = _text(f"NOMOR INDUK BERUSAHA (NIB)<br/>{NUMBER}", 12, True)
    front = [
        ("Nama Perusahaan", name),
        ("Alamat Kantor/Korespondensi", "Jl. Contoh 2, Kota Batam, Prov. Kepulauan Riau"),
        ("Kode dan Nama KBLI", "Lihat Lampiran"),
        ("Status Penanaman Modal", "PMDN"),
    ]
    body = [[n, code, words.upper()] for n, (code, words) in enumerate(rows, 1)]
    annex = _table([["No.", "Kode KBLI", "Nama KBLI"]], body, [30, 80, 300], **looks)
    issued = _text("Dikeluarkan tanggal : 4 Juni 2019")
    return _build([title, _fields(front), issued, PageBreak(), title, Spacer(0, 20), annex])


def make_profile(rows, name="CONTOH RASA", year=2025, **looks):
    """The ministry's. A row is code, title and description."""
    front = [
        ("Nama Perseroan", name),
        ("Jenis Perseroan", "SWASTA NASIONAL"),
        ("Kode Pos", "10120"),
        ("Kabupaten", "KOTA BOGOR"),
        ("Provinsi", "JAWA BARAT"),
    ]
    heads = [["No", "Kode KBLI", "Judul KBLI", "Uraian KBLI"]]
    body = [[n, *row] for n, row in enumerate(rows, 1)]
    owners = [["PT CONTOH INDUK", "Jl. Contoh 1, Jakarta<br/>10110", "10120"]]
    story = [
        _text("PROFIL PERUSAHAAN", 12, True),
        _fields(front),
        _text("MAKSUD DAN TUJUAN"),
        _fields([("Data KBLI Tahun", year)]),
        _table(heads, body, [24, 40, 90, 340], **looks),
        _text("PENGURUS DAN PEMEGANG SAHAM"),
        _table([["Nama", "Alamat", "Jumlah Lembar Saham"]], owners, [24, 120, 120]),
    ]
    return _build(story)


def make_deed(items, pages=5, on_page=3, font="Courier", date="12 Maret 2026"):
    """Pasal 3 lists the items, on the given page."""
    opening = [
        "#PENDIRIAN PERSEROAN TERBATAS",
        f"Pada hari ini, tanggal {date}, menghadap kepada saya, Notaris:",
        "Tuan A, lahir di Bogor, tanggal 01-02-1980, tinggal di Jl. Contoh 1, Jakarta 10110.",
        "#Pasal 1",
        'Perseroan ini bernama "PT CONTOH RASA", berkedudukan di Kabupaten Badung.',
    ]
    purpose = [
        "#MAKSUD DAN TUJUAN SERTA KEGIATAN USAHA",
        "#Pasal 3",
        "Perseroan menjalankan kegiatan usaha sebagai berikut:",
        *(f"- {item};" for item in items),
        "#MODAL",
        "#Pasal 4",
        "Modal dasar terbagi atas 10120 saham.",
    ]

    def wrapped(paragraphs):
        return [line for text in paragraphs for line in textwrap.wrap(text, 58)]

    filler = wrapped([FILLER * 3]) * 8 * pages
    lines = [*(wrapped(opening) + filler)[: 30 * (on_page - 1) + 8], *wrapped(purpose), *filler]
    canvas = Canvas(output := io.BytesIO(), A4)
    for page in range(pages):
        canvas.setFont(font, 12)
        for n, line in enumerate(lines[30 * page : 30 * page + 30]):
            words = line.lstrip("#")
            room = int((420 - canvas.stringWidth(words)) / canvas.stringWidth("-"))
            left = room // 2 * line.startswith("#")
            canvas.drawString(140, 780 - 24 * n, "-" * left + words + "-" * (room - left))
        canvas.drawString(340, 30, str(page + 1))
        canvas.setStrokeColor("red")
        canvas.line(130, 0, 130, 842)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def pictures(pdf, dpi=100, skew=0.0, turn=0, show_through=False, watermark=False, slant=0.0):
    """`slant` is the share by which a camera held at an angle narrows the top of the page."""
    noise = np.random.default_rng(0)
    document = pypdfium2.PdfDocument(pdf)
    pages = [page.render(scale=max(dpi, 200) / 72).to_pil().convert("RGB") for page in document]
    document.close()
    for page in pages:
        width, height = page.size
        if show_through:
            back = ImageChops.offset(ImageOps.mirror(page), 0, height // 70)
            back = back.filter(ImageFilter.GaussianBlur(1.5)).point(lambda v: 200 + v * 55 // 255)
            page = ImageChops.multiply(page, back)
        if watermark:
            mark, font = Image.new("RGB", page.size, "white"), ImageFont.load_default(width // 5)
            ImageDraw.Draw(mark).text((width / 2, height / 3), "CONTOH", "#ccc", font, "mm")
            page = ImageChops.multiply(page, mark.rotate(35, fillcolor="white"))
        if slant:
            corners = (-slant * width, 0, 0, height, width, height, (1 + slant) * width, 0)
            page = page.transform(page.size, Image.QUAD, corners, Image.BICUBIC, fillcolor="grey")
            shade = Image.linear_gradient("L").resize(page.size).point(lambda v: 240 - v // 3)
            page = ImageChops.multiply(page, shade.convert("RGB"))
        page = page.rotate(skew, Image.BICUBIC, fillcolor="white").rotate(turn, expand=True)
        page = page.resize([side * dpi // max(dpi, 200) for side in page.size], Image.LANCZOS)
        grain = noise.integers(-8, 8, (page.height, page.width, 1), dtype=np.int16)
        yield Image.fromarray((np.asarray(page) + grain).clip(0, 255).astype(np.uint8))


def make_scan(pdf, dpi=100, black_and_white=False, **wear):
    first, *rest = (
        page.convert("L").point(lambda v: 255 * (v > 150), "1") if black_and_white else page
        for page in pictures(pdf, dpi, **wear)
    )
    first.save(output := io.BytesIO(), "PDF", resolution=dpi, save_all=True, append_images=rest)
    return output.getvalue()


def make_photo(pdf, page, form="JPEG", **wear):
    list(pictures(pdf, **wear))[page - 1].save(output := io.BytesIO(), form)
    return output.getvalue()
