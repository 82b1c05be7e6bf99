"""The pages of a PDF or a photo as words with positions, whether they hold text or a picture."""

import io
import math
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from importlib.util import find_spec

import pypdfium2
from PIL import Image, ImageOps
from pypdfium2 import raw

from tools.base.progress import counted
from tools.base.remarks import Problem
from tools.documents.document import MAX_PAGES, MAX_PIXELS
from tools.documents.layout import Page, Word

# Every page is brought to this size, which is A4 at 130 dpi.
_PIXELS = 1_600_000


def pdf_pages(data: bytes) -> Iterator[Page]:
    """Two scanned pages are read at once, which is faster than two threads on one."""
    ahead: deque[Future[Page]] = deque()
    with closing(pypdfium2.PdfDocument(data)) as pdf, ThreadPoolExecutor(2) as pool:
        if len(pdf) > MAX_PAGES:
            raise Problem("files.too_many_pages", limit=MAX_PAGES)
        for index in counted(range(len(pdf))):
            page = _pdf_page(pdf[index])
            if page.scanned:
                ahead.append(pool.submit(_scanned, page.picture()))
            while len(ahead) > page.scanned:
                yield ahead.popleft().result()
            if not page.scanned:
                yield page
        yield from (future.result() for future in ahead)


def photo_page(data: bytes) -> Page:
    Image.MAX_IMAGE_PIXELS = None  # Ours is lower, and is checked before anything is decoded.
    photo: Image.Image = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "WEBP"))
    _check_size(*photo.size)
    photo.draft("RGB", (1200, 1200))
    scale = min(2, math.sqrt(_PIXELS / math.prod(photo.size)), 8000 / max(photo.size))
    photo = ImageOps.exif_transpose(photo).convert("RGBA")
    photo = photo.resize(
        (max(32, round(scale * photo.width)), max(32, round(scale * photo.height)))
    )
    return _scanned(Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo))


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Problem("files.too_many_pixels", limit=MAX_PIXELS // 10**6)


def _scanned(picture: Image.Image) -> Page:
    if not find_spec("rapidocr"):
        raise Problem("files.no_ocr")
    from tools.documents.ocr import read_picture

    return read_picture(picture.convert("RGB"))


def _pdf_page(page: pypdfium2.PdfPage) -> Page:
    scale = math.sqrt(_PIXELS / math.prod(page.get_size()))
    turn, words = _words(page, scale)
    page.set_rotation(turn)

    def picture() -> Image.Image:
        for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
            _check_size(*image.get_px_size())
        drawn: Image.Image = page.render(scale).to_pil()
        return drawn

    # A scanner's stamp is not the page's text, and the text that it hides behind one may be wrong.
    text = " ".join(word.text for word in words)
    drawings = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH])
    areas = [(b[2] - b[0]) * (b[3] - b[1]) * scale**2 for b in (x.get_bounds() for x in drawings)]
    is_drawn = sum(areas) > _PIXELS / 10 or len(areas) > 200
    is_bare = len(text) < 50 or (len(text) < 200 and not re.search(r"\b\d{5}", text))
    return Page(words, picture, scanned=is_drawn and is_bare)


def _words(page: pypdfium2.PdfPage, scale: float) -> tuple[int, list[Word]]:
    """Those that run the way most do, which leaves out watermarks, and that way in degrees."""
    text, (x0, y0, x1, y1) = page.get_textpage(), page.get_bbox()
    letters = "".join(chr(raw.FPDFText_GetUnicode(text, n)) for n in range(text.count_chars()))
    by_turn: dict[int, list[Word]] = defaultdict(list)
    for word in re.finditer(r"[^\s\x02\ufffe:]+[\x02\ufffe:]?|:", letters):
        first, last = word.start(), word.end() - 1
        angle = -math.degrees(raw.FPDFText_GetCharAngle(text, first))
        turn, drawn = round(angle / 90) % 4, raw.FPDFText_GetTextObject(text, first)
        is_hidden = raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        if is_hidden or abs((angle + 45) % 90 - 45) > 20:
            continue
        boxes = (text.get_charbox(n, loose=True) for n in (first, last))
        corners = [
            [(x - x0, y1 - y), (y - y0, x - x0), (x1 - x, y - y0), (y1 - y, x1 - x)][turn]
            for box in boxes
            for x, y in (box[:2], box[2:])
        ]
        xs, ys = ([scale * value for value in values] for values in zip(*corners, strict=True))
        written = re.sub("[\x02\ufffe]", "-", word[0])  # PDFium's marks for a line's last hyphen.
        middle, size = (ys[0] + ys[1]) / 2, 0.87 * abs(ys[1] - ys[0])
        by_turn[90 * turn].append(Word(written, min(xs), max(xs), middle, size))
    return max(by_turn.items(), key=lambda way: len(way[1]), default=(page.get_rotation(), []))
