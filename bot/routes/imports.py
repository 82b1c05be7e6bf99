"""Previews what a file would add to the clients or the precedents."""

from collections.abc import Sequence

from bot.base.reply import Remarked
from bot.routes.asked import Asked
from bot.routes.jobs import Job
from bot.views.findings import worded
from tools.base.remarks import Problem, Remark
from tools.base.text import listed, shorten
from tools.clients.changes import Change, CodeChange
from tools.clients.plans import Plan, plan_changes
from tools.clients.precedents import NothingNewError, plan_import
from tools.kbli.company import Company
from tools.menu.propose_change import Preview, propose
from tools.menu.tool import Result
from tools.rules.editions import read_editions


async def import_clients(job: Job, name: str, turn: Asked) -> Preview:
    changes, remarks = await turn.run_in_process(_client_changes, job, name)
    plan = await plan_changes(changes, turn.db, turn.knowledge)
    return await propose(plan.model_copy(update={"remarks": [*remarks, *plan.remarks]}), turn)


async def import_precedents(job: Job, turn: Asked) -> Result:
    try:
        return await propose(await turn.run_in_process(_precedents_plan, job), turn)
    except NothingNewError as done:
        return Remarked(done.remark)


def _client_changes(job: Job, name: str) -> tuple[list[Change], list[Remark]]:
    """The changes that would import each company, and what was doubtful or left out."""
    changes: list[Change] = []
    remarks: list[Remark] = []
    for document in job.documents():
        remarks += document.doubts
        for company in document.companies:
            if client := (name if name and len(document.companies) == 1 else company.name):
                changes.append(_change(job.stated.apply(company), client, remarks, job))
            else:
                codes = shorten(", ".join(given.code for given in company.codes), 60)
                remarks.append(Remark("clients.unnamed_codes", codes=codes))
        remarks += [
            Remark("clients.row", number=row.number, remark=row.remark or Remark("clients.no_code"))
            for row in document.rows
            if row.use in ("skipped", "description")
        ]
    if not changes:
        raise Problem("clients.none_in_file")
    return changes, [*_assumed_editions(changes, job), *remarks]


def _change(company: Company, client: str, remarks: list[Remark], job: Job) -> Change:
    readings, findings = read_editions(company.codes, job.knowledge)
    remarks += [
        Remark("general.about", subject=client, remark=worded(f, job.knowledge, job.say).message)
        for f in findings
        if f.severity != "note"
    ]
    add = [
        CodeChange(
            code=reading.given.code,
            edition=reading.entry.edition if reading.entry and not reading.assumed else None,
            role=reading.given.role,
        )
        for reading in readings
    ]
    return Change.with_profile(company.profile, client=client, add=add)


def _assumed_editions(changes: Sequence[Change], job: Job) -> list[Remark]:
    """Saving turns a guess into a fact, so the preview leads with the guesses that matter."""
    assumed = (each.code for change in changes for each in change.add if each.edition is None)
    changed = [c for c in dict.fromkeys(assumed) if job.knowledge.catalogue.changed_meaning(c)]
    return [Remark("clients.assumed_editions", codes=listed(changed))] if changed else []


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
