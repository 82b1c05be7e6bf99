"""Plans for the firm's own notes: what it knows and no source says."""

from collections.abc import Iterable, Sequence
from datetime import date

from db import notes as stored
from db.engine import Database
from tools.base.remarks import Problem, Remark
from tools.clients.plans import NoteStep, Plan

MAX_QUESTION, MAX_ANSWER = 300, 2_000


def note(question: str, answer: str, author: str) -> NoteStep:
    question = " ".join(question.replace("\0", " ").split())
    answer = "\n".join(" ".join(line.split()) for line in answer.replace("\0", " ").splitlines())
    if not (0 < len(question) <= MAX_QUESTION and 0 < len(answer.strip()) <= MAX_ANSWER):
        raise Problem("notes.length", question=MAX_QUESTION, answer=MAX_ANSWER)
    return NoteStep(
        question=question, answer=answer.strip(), author=author, written_on=date.today()
    )


async def plan_notes(
    db: Database,
    add: Iterable[NoteStep] = (),
    withdraw: Iterable[int] = (),
    remarks: Sequence[Remark] = (),
) -> Plan:
    """A note replaces the one in force with the same question. `withdraw` holds note numbers."""
    in_force = {question_key(row.question): row for row in await stored.in_force(db)}
    wanted = {question_key(step.question): step for step in add}
    added = {
        key: step
        for key, step in wanted.items()
        if key not in in_force or in_force[key].answer != step.answer
    }
    numbers = set(withdraw)
    if unknown := numbers - {row.id for row in in_force.values()}:
        raise Problem("notes.unknown", number=min(unknown))
    withdrawn = [
        NoteStep.model_validate(row, from_attributes=True)
        for key, row in in_force.items()
        if key in added or row.id in numbers
    ]
    if not (added or withdrawn):
        raise Problem("notes.nothing_new")
    return Plan(add_notes=list(added.values()), withdraw_notes=withdrawn, remarks=remarks)


async def plan_again(db: Database, add: Sequence[NoteStep], withdraw: Sequence[NoteStep]) -> Plan:
    """The same steps against today's notes."""
    unwanted = {(step.question, step.answer) for step in withdraw}
    rows = await stored.in_force(db)
    return await plan_notes(db, add, [r.id for r in rows if (r.question, r.answer) in unwanted])


def question_key(question: str) -> str:
    return question.casefold().rstrip("?. ")
