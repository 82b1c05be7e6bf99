"""Plans for precedents: descriptions with the code that the team chose for them."""

from collections.abc import Iterable, Sequence

from tools.base.remarks import Problem, Remark
from tools.base.text import listed, shorten
from tools.clients.plans import Plan, PrecedentStep
from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode
from tools.reference.knowledge import Knowledge
from tools.rules.conversion import convert_entry

MAX_DESCRIPTION = 500


class NothingNewError(Problem):
    """Every usable precedent is already in force."""


def precedent(
    description: str, code: str, edition: Edition | None, knowledge: Knowledge
) -> PrecedentStep:
    """Always in KBLI 2025. A 2020 code is converted when it has one heir."""
    description = " ".join(description.replace("\0", " ").split()).strip("\"'“”")
    if not 0 < len(description) <= MAX_DESCRIPTION:
        raise Problem("precedents.length", most=MAX_DESCRIPTION)
    entry = knowledge.require(code, edition)
    line = convert_entry(entry, knowledge)
    if not entry.is_leaf:
        raise Problem("general.not_five_digits", code=code)
    if line.sole_heir is None:
        heirs = listed(option.code for option in line.options)
        raise Problem("precedents.no_single_heir", code=code, heirs=heirs)
    return PrecedentStep(description=description, code=line.sole_heir.code)


def plan_precedent(
    description: str, code: str, edition: Edition | None, knowledge: Knowledge
) -> Plan:
    """One typed precedent. If its number changed meaning, the preview shows both."""
    step = precedent(description, code, edition, knowledge)
    guessed = [GivenCode(code, edition=edition)]
    return plan_remember([step], knowledge).model_copy(update={"guessed": guessed})


def plan_remember(
    steps: Iterable[PrecedentStep], knowledge: Knowledge, remarks: Sequence[Remark] = ()
) -> Plan:
    known = {(each.description.casefold(), each.code) for each in knowledge.precedents}
    new = {(step.description.casefold(), step.code): step for step in steps}
    added = [step for key, step in new.items() if key not in known]
    if not added:
        why = remarks[0] if remarks else ""
        raise (NothingNewError if new else Problem)("precedents.nothing_new", why=why)
    return Plan(add_precedents=added, remarks=list(remarks))


def plan_import(
    rows: Iterable[tuple[int, str, str]], edition: Edition, knowledge: Knowledge
) -> Plan:
    """From (row number, description, code). Rows that cannot be used become remarks."""
    steps, remarks = [], []
    for number, description, code in rows:
        try:
            if not code:
                raise Problem("precedents.no_code")
            steps.append(precedent(description, code, edition, knowledge))
        except Problem as problem:
            row = shorten(description, 40)
            remarks.append(
                Remark("precedents.row", number=number, description=row, remark=problem.remark)
            )
    return plan_remember(steps, knowledge, remarks)


def plan_withdraw(wanted: Iterable[str], knowledge: Knowledge) -> Plan:
    """Each is named by its number in the list, or by its description."""
    names = {" ".join(name.split()).strip("#\"'“”").casefold() for name in wanted}
    steps = [
        PrecedentStep(description=each.description, code=each.code)
        for each in knowledge.precedents
        if str(each.id) in names or each.description.casefold() in names
    ]
    return plan_withdraw_steps(steps, knowledge)


def plan_withdraw_steps(steps: Iterable[PrecedentStep], knowledge: Knowledge) -> Plan:
    in_force = {(each.description, each.code) for each in knowledge.precedents}
    if withdrawn := [step for step in steps if (step.description, step.code) in in_force]:
        return Plan(withdraw_precedents=withdrawn)
    raise Problem("precedents.unknown")
