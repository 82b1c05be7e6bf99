"""Previews what a file would add to the clients or the precedents."""

from dataclasses import replace

from bot.base.reply import Remarked
from bot.routes.apart import apart
from bot.routes.asked import Asked
from bot.routes.jobs import Job
from bot.views.findings import worded
from tools.base.progress import counted
from tools.base.remarks import Problem, Remark
from tools.base.text import shorten
from tools.clients.changes import Change
from tools.clients.importing import assumed_editions, change_for, identified
from tools.clients.plans import NoChangeError, Plan, plan_changes
from tools.clients.portfolio import Register, plan_migration
from tools.clients.precedents import NothingNewError, plan_import
from tools.documents.decisions import read_decisions
from tools.documents.document import about, joined
from tools.kbli.company import Company
from tools.kbli.decision import Decision
from tools.menu.propose_change import propose, propose_migration
from tools.menu.tool import Result
from tools.menu.turn_input import TurnInput
from tools.rules.editions import read_editions

_SHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt")


async def import_clients(job: Job, name: str, turn: Asked) -> Result:
    return await apart(_sharing(job, turn), _import_clients, job, name)


async def import_precedents(job: Job, turn: Asked) -> Result:
    try:
        return await propose(await turn.run_in_process(_precedents_plan, job), turn)
    except NothingNewError as done:
        return Remarked(done.remark)


async def if_decisions(job: Job, turn: Asked) -> Result | None:
    """For files sent with no command: a preview, if they hold decisions about saved clients."""
    if not all(name.lower().endswith(_SHEETS) for name, _ in job.files):
        return None
    try:
        return await apart(_sharing(job, turn), _if_decisions, job)
    except Problem:
        return None  # It is some other sheet, or the review will say what is wrong with it.


async def migrate(turn: TurnInput, job: Job | None, everyone: bool) -> Result:
    decisions = _decisions(job) if job else []
    register = await Register.load(turn.db)
    migration = plan_migration(register, decisions, turn.knowledge, everyone)
    return await propose_migration(migration, turn)


def _sharing(job: Job, turn: Asked) -> Asked:
    """A job's search index stays on disk until it is asked, which these seldom do."""
    return replace(turn, knowledge=job.knowledge)


async def _if_decisions(turn: TurnInput, job: Job) -> Result | None:
    if not (decisions := _decisions(job)):
        return None
    register = await Register.load(turn.db)
    if not any(map(register.named_in, decisions)):
        return None
    return await propose_migration(plan_migration(register, decisions, turn.knowledge, False), turn)


def _decisions(job: Job) -> list[Decision]:
    return [x for upload in job.uploads() for x in read_decisions(upload, job.knowledge.catalogue)]


async def _import_clients(turn: TurnInput, job: Job, name: str) -> Result:
    changes, doubts = _client_changes(job, name)
    changes, renamed = await identified(changes, turn.db)
    if not changes:
        raise Problem("clients.no_change_for_any", why=renamed[0])
    try:
        plan = await plan_changes(changes, turn.db, turn.knowledge)
    except NoChangeError as done:
        return Remarked(joined([done.remark, *renamed, *doubts]) or done.remark)
    remarks = [*assumed_editions(changes, turn.knowledge), *plan.remarks, *renamed, *doubts]
    return await propose(plan.model_copy(update={"remarks": remarks}), turn)


def _client_changes(job: Job, name: str) -> tuple[list[Change], list[Remark]]:
    """The changes that would import each company, and what was doubtful or left out."""
    changes: list[Change] = []
    remarks: list[Remark] = []
    for document in job.documents():
        remarks += document.doubts
        for company in counted(document.companies):
            if client := (name if name and len(document.companies) == 1 else company.name):
                changes.append(_change(job.stated.apply(company), client, remarks, job))
            else:
                codes = shorten(", ".join(given.code for given in company.codes), 60)
                remarks.append(Remark("clients.unnamed_codes", codes=codes))
        remarks += [
            about(row.place, row.remark or Remark("clients.no_code"))
            for row in document.rows
            if row.use in ("skipped", "description")
        ]
    if not changes:
        raise Problem("clients.none_in_file")
    return changes, list(dict.fromkeys(remarks))


def _change(company: Company, client: str, remarks: list[Remark], job: Job) -> Change:
    lines, findings = read_editions(company.codes, job.knowledge)
    change, strangers = change_for(company, client, lines, job.knowledge)
    remarks += strangers
    remarks += [
        Remark("general.about", subject=client, remark=worded(f, job.knowledge, job.say).message)
        for f in findings
        if f.severity != "note"
    ]
    return change


def _precedents_plan(job: Job) -> Plan:
    if job.stated.edition is None:
        raise Problem("precedents.state_edition")
    documents = job.documents()
    written = {given.edition for d in documents for each in d.companies for given in each.codes}
    if other := next(iter(written - {None, job.stated.edition}), None):
        raise Problem("precedents.other_edition", written=other, stated=job.stated.edition)
    rows = [
        (row.number, row.description, code)
        for document in documents
        for row in document.rows
        if row.use != "heading"
        for code in row.codes or ("",)
    ]
    return plan_import(rows, job.stated.edition, job.knowledge)
