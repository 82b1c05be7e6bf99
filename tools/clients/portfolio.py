"""Plans that move many clients to KBLI 2025, and the decisions that they leave open."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from db import clients as stored
from db.engine import Database
from tools.base.progress import counted
from tools.base.remarks import Problem, Remark
from tools.base.text import shorten
from tools.clients.changes import Change, with_codes
from tools.clients.conversions import conversions, converted, heirs_among, old_line, old_lines
from tools.clients.lookup import Saved
from tools.clients.plans import ClientStep, Plan, left_out
from tools.clients.records import Client, holding_key
from tools.kbli.decision import Decision
from tools.reading.names import name_key
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit
from tools.rules.findings import Line
from tools.rules.verdict import effective

_Chosen = dict[str, list[str]]


@dataclass(frozen=True, slots=True)
class OpenDecision:
    client: Client
    line: Line


@dataclass(frozen=True)
class Migration:
    plan: Plan
    """It has no clients when nothing can be converted."""
    open: Sequence[OpenDecision]


class Register:
    """Every client, for a job that goes through them all."""

    def __init__(self, rows: Iterable[stored.ClientRow]) -> None:
        self.clients = [Saved.from_row(row) for row in rows]
        self._by_name = {name_key(saved.client.name): saved for saved in self.clients}
        self._by_nib = {saved.client.nib: saved for saved in self.clients if saved.client.nib}

    @staticmethod
    async def load(db: Database) -> "Register":
        return Register(await stored.everyone(db))

    def named_in(self, decision: Decision) -> Saved | None:
        saved = self._by_nib.get(decision.nib) or self._by_name.get(name_key(decision.client))
        is_namesake = saved and decision.nib and saved.client.nib not in (None, decision.nib)
        return None if is_namesake else saved


def plan_migration(
    register: Register, decisions: Sequence[Decision], knowledge: Knowledge, everyone: bool
) -> Migration:
    """For the clients that the decisions name, or for everyone."""
    chosen, remarks = _by_client(decisions, register, knowledge)
    changes, steps, undecided = [], [], []
    for saved in counted(register.clients):
        client, heirs = saved.client, chosen.get(saved.id, {})
        if client.archived or not (everyone or saved.id in chosen):
            continue
        try:
            done = conversions(old_lines(client, knowledge), heirs)
            after = with_codes(client, converted(client.codes, done))
        except Problem as problem:
            remarks.append(left_out(client.name, problem.remark))
            continue
        undecided += [
            OpenDecision(client, each.line)
            for each in done
            if not each.heirs and each.line.successors
        ]
        if any(each.heirs for each in done):
            changes.append(Change(client=client.name, action="migrate", heirs=heirs or None))
            steps.append(ClientStep.of(saved, after, done))
    plan = Plan(changes=changes, clients=steps, remarks=remarks, is_batch=True)
    return Migration(plan, undecided)


def blocked(clients: Sequence[Client], knowledge: Knowledge) -> list[Audit]:
    """Only blocking findings: none of them rests on the description, which is slow to search."""
    found = []
    for client in counted(clients):
        company = client.as_company()
        profile = replace(effective(company.profile), business=None)
        result = audit(replace(company, profile=profile), knowledge)
        if findings := tuple(f for f in result.findings if f.severity == "blocks"):
            found.append(replace(result, findings=findings))
    return found


def _by_client(
    decisions: Iterable[Decision], register: Register, knowledge: Knowledge
) -> tuple[dict[int, _Chosen], list[Remark]]:
    chosen: dict[int, _Chosen] = defaultdict(dict)
    remarks = []
    for decision in decisions:
        saved = register.named_in(decision)
        name = shorten(decision.client or decision.nib, 130)
        so_far = chosen[saved.id] if saved else {}
        if not (decision.new or decision.doubt):
            continue
        try:
            if saved is None:
                raise Problem("clients.unknown" if name else "clients.no_name", name=name)
            # What was meant for a code is unknown once its row is refused, so it is not converted.
            for old in decision.old:
                so_far.setdefault(old, [])
            for old, heirs in _checked(decision, saved.client, knowledge).items():
                so_far[old] += heirs
        except Problem as problem:
            why = problem.remark
            remarks.append(Remark("migration.row", place=decision.place, name=name, why=why))
    return chosen, remarks


def _checked(decision: Decision, client: Client, knowledge: Knowledge) -> _Chosen:
    if decision.doubt:
        raise Problem("migration.unread", why=decision.doubt)
    if client.archived:
        raise Problem("migration.archived", name=client.name)
    if not decision.old:
        raise Problem("migration.no_old_code")
    older = {held.code: held for held in client.codes if held.edition != 2025}
    if missing := [old for old in decision.old if old not in older]:
        if all(holding_key(new, 2025) in client.holdings for new in decision.new):
            return {}  # The same sheet, sent again.
        raise Problem("migration.not_held", name=client.name, code=missing[0])
    lines = [old_line(older[old], knowledge) for old in decision.old]
    heirs = {x.code: [h.code for h in x.successors if h.code in decision.new] for x in lines}
    placed = {code for codes in heirs.values() for code in codes}
    heirs_among(lines[0], [code for code in decision.new if code not in placed])
    return heirs
