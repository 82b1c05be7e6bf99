"""Reads sheets of question and answer as notes. It runs in the job process."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.routes.jobs import Job
from tools.base.remarks import Problem, Remark
from tools.clients.notes import note, question_key
from tools.clients.plans import NoteStep
from tools.documents.document import Line, about, place_of
from tools.documents.formats import open_upload

_QUESTION = re.compile(r"(?i)\W*(?:questions?|q|pertanyaan|tanya)\W*(?:\(.*\))?")
_ANSWER = re.compile(r"(?i)\W*(?:answers?|a|jawaban|jawab)\W*(?:\(.*\))?")


def read_notes(job: Job, author: str) -> tuple[list[NoteStep], list[Remark]]:
    """The notes, and what was left out."""
    steps: dict[str, NoteStep] = {}
    remarks: list[Remark] = []
    for upload in job.uploads():
        for sheet, lines in groupby(open_upload(upload).lines, lambda line: line.sheet):
            rows = list(_rows(list(lines)))
            if not rows:
                remarks.append(about(sheet or upload.name, Remark("notes.no_columns")))
            for line, question, answer in rows:
                try:
                    step = note(question, answer, author)
                    if steps.setdefault(question_key(step.question), step).answer != step.answer:
                        raise Problem("notes.asked_above")
                except Problem as problem:
                    remarks.append(about(place_of(line.sheet, line.number), problem.remark))
    if not steps:
        raise Problem("notes.none_in_file", why=remarks[0] if remarks else "")
    return list(steps.values()), remarks


def _rows(lines: Sequence[Line]) -> Iterator[tuple[Line, str, str]]:
    """Those below a heading that names both columns."""
    columns = None
    for line in lines:
        named = [
            next((at for at, cell in enumerate(line.cells) if heading.fullmatch(cell)), -1)
            for heading in (_QUESTION, _ANSWER)
        ]
        if min(named) >= 0:
            columns = named
        elif columns:
            question, answer = (line.cells[at] if at < len(line.cells) else "" for at in columns)
            yield line, question, answer
