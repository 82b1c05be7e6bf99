"""The words in a picture of a page, read on this machine: deeds hold ID numbers."""

import re
import threading
from importlib.resources import files
from typing import Any

import cv2
import numpy as np
from PIL import Image
from rapidocr import RapidOCR

from tools.documents.layout import Page, Word

# Old-style numerals look like letters. A title still has to bear the number out.
_DIGITS = str.maketrans("OoIiılSsBZzg", "001111558229")
_LIKE_DIGITS = re.compile(r"\b(?:[\dOoIiıl]{5,6}|(?=(?:[^\W\d]*\d){3})[\dOoIiılSsBZzg]{5})\b")
_FILL = re.compile(r"[-–—_=~.]{3,}|[-–—]+$|(?:(?<=\d{5})|(?<=\)))(?=[A-Z][a-z])")


def read_picture(picture: Image.Image) -> Page:
    picture = _upright(_flattened(picture))
    found = _engine()(picture, use_det=True, use_rec=True)
    lines = list(zip(found.boxes.astype(float), found.txts, strict=True)) if len(found) else []
    grey, words = picture.convert("L"), []
    shades = [np.asarray(grey.crop((*box.min(axis=0), *box.max(axis=0)))) for box, _ in lines]
    strengths = [1 - np.percentile(shade, 1) / max(1, np.median(shade)) for shade in shades]
    for (box, text), strength in zip(lines, strengths, strict=True):
        if 0 < strength < 0.35 * np.percentile(strengths, 75):
            continue  # It shows through from the back.
        size = 0.7 * np.linalg.norm(box[3] - box[0])  # A box has a margin.
        left, right = box[:, 0].min() + size / 5, box[:, 0].max() - size / 5
        step = (right - left) / len(text)
        text = _FILL.sub(lambda fill: " " * max(1, len(fill[0])), text)
        text = _LIKE_DIGITS.sub(lambda number: number[0].translate(_DIGITS), text)
        words += [
            Word(x[0], left + step * x.start(), left + step * x.end(), box[:, 1].mean(), size)
            for x in re.finditer(r"\S+", text)
        ]
    return Page(words, lambda: picture, scanned=True)


_MODELS = files("rapidocr") / "models"
_SETTINGS = {
    # Named, so that nothing is ever downloaded.
    "Det.model_path": str(_MODELS / "PP-OCRv6_det_small.onnx"),
    "Rec.model_path": str(_MODELS / "PP-OCRv6_rec_small.onnx"),
    "Global.log_level": "critical",
    "Global.use_cls": False,
    "Global.max_side_len": 8000,
    "Det.limit_side_len": 320,
    "Det.box_thresh": 0.3,  # At the default, lines that are mostly dashes go missing.
    "Rec.rec_batch_num": 1,
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
}
_own = threading.local()
_detecting = threading.Lock()


class _Engine(RapidOCR):
    def detect_and_crop(self, *picture: Any) -> Any:
        """One page at a time: finding its lines is brief, but takes most of the memory."""
        with _detecting:
            return super().detect_and_crop(*picture)


def _engine() -> Any:
    if not hasattr(_own, "engine"):
        cv2.setNumThreads(1)
        _own.engine = _Engine(params=_SETTINGS)
    return _own.engine


def _flattened(picture: Image.Image) -> Image.Image:
    """Undoes a camera's angle, by making the largest frame (a table or the sheet) a rectangle."""
    grey = np.asarray(picture.convert("L"))
    ink = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 15, 10
    )
    outlines = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    for outline in sorted(outlines, key=cv2.contourArea, reverse=True)[:10]:
        frame = cv2.approxPolyDP(outline, 0.01 * cv2.arcLength(outline, True), True)[:, 0]
        if len(frame) == 4 and cv2.contourArea(frame) > 0.04 * grey.size:
            sums, differences = frame.sum(axis=1), frame[:, 0] - frame[:, 1]
            order = [sums.argmin(), differences.argmax(), sums.argmax(), differences.argmin()]
            corners = frame[order].astype(np.float32)
            x, y = corners.T
            left, right, top, bottom = x[0] + x[3], x[1] + x[2], y[0] + y[1], y[2] + y[3]
            square = np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) / 2
            if 3 < np.abs(square - corners).max() < 0.15 * min(right - left, bottom - top):
                warp = cv2.getPerspectiveTransform(square.astype(np.float32), corners).flat[:8]
                kind, smooth = Image.Transform.PERSPECTIVE, Image.Resampling.BICUBIC
                return picture.transform(picture.size, kind, list(warp), smooth, fillcolor="white")
    return picture


def _upright(picture: Image.Image) -> Image.Image:
    """Turned so that its longest lines are level, and the way up in which they read best."""
    boxes = _engine()(picture.reduce(2), use_det=True, use_rec=False).boxes
    lines = []
    for centre, (width, height), angle in map(cv2.minAreaRect, () if boxes is None else 2 * boxes):
        turn = (angle + 90 * (height > width) + 45) % 180 - 45
        lines.append((max(width, height), min(width, height), centre, turn))
    if not (longest := sorted(lines, reverse=True)[:9]):
        return picture
    angle, merit = float(np.median([line[3] for line in longest])), 0.0
    for length, height, (x, y), _ in longest:
        if abs(merit) > 15:
            break
        reach = min(length / 2, 6 * height)
        strip = picture.crop((x - reach, y - reach, x + reach, y + reach))
        strip = strip.rotate(angle, Image.Resampling.BICUBIC)
        strip = strip.crop((0, reach - height / 2, 2 * reach, reach + height / 2))
        for sign, way in ((1, strip), (-1, strip.rotate(180))):
            found = _engine()(way, use_det=False, use_rec=True)
            merit += sign * found.scores[0] ** 4 * sum(map(str.isalpha, found.txts[0]))
    angle = (angle if abs(angle) > 0.2 else 0) + 180 * (merit < 0)
    return picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
