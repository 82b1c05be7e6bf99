"""Plans for precedents: descriptions with the code that the team chose for them."""

from collections.abc import Iterable

from tools.base.language import Language, UserError
from tools.base.text import listed, shorten
from tools.clients.plans import Plan, PrecedentStep, edition_guesses
from tools.kbli.catalogue import Edition
from tools.kbli.company import GivenCode
from tools.reference.knowledge import Knowledge
from tools.rules.conversion import convert_entry

MAX_DESCRIPTION = 500


class NothingNewError(UserError):
    """Every usable precedent is already in force."""


def precedent(
    description: str, code: str, edition: Edition | None, knowledge: Knowledge
) -> PrecedentStep:
    """Always in KBLI 2025. A 2020 code is converted when it has one heir."""
    description = " ".join(description.replace("\0", " ").split()).strip("\"'“”")
    if not 0 < len(description) <= MAX_DESCRIPTION:
        raise UserError(
            f"A precedent needs a description of 1 to {MAX_DESCRIPTION} characters.",
            f"Preseden memerlukan uraian 1 sampai {MAX_DESCRIPTION} karakter.",
        )
    entry = knowledge.require(code, edition)
    line = convert_entry(entry, knowledge)
    if not entry.is_leaf:
        raise UserError(f"{code} is not a five-digit code.", f"{code} bukan kode lima digit.")
    if line.sole_heir is None:
        heirs = listed(option.code for option in line.options)
        raise UserError(
            f"{code} (KBLI 2020) has no single equivalent in 2025; see {heirs}.",
            f"{code} (KBLI 2020) tidak punya satu padanan di 2025; lihat {heirs}.",
        )
    return PrecedentStep(description=description, code=line.sole_heir.code)


def plan_precedent(
    description: str, code: str, edition: Edition | None, knowledge: Knowledge, say: Language
) -> Plan:
    """One typed precedent. If its number changed meaning, the preview shows both."""
    step = precedent(description, code, edition, knowledge)
    return plan_remember(
        [step], knowledge, edition_guesses([GivenCode(code, edition=edition)], knowledge, say)
    )


def plan_remember(
    steps: Iterable[PrecedentStep], knowledge: Knowledge, remarks: Iterable[str] = ()
) -> Plan:
    known = {(each.description.casefold(), each.code) for each in knowledge.precedents}
    new = {(step.description.casefold(), step.code): step for step in steps}
    added = [step for key, step in new.items() if key not in known]
    if not added:
        why = listed(remarks, 3)
        raise (NothingNewError if new else UserError)(
            f"There is nothing new to remember. {why}".strip(),
            f"Tidak ada hal baru untuk diingat. {why}".strip(),
        )
    return Plan(add_precedents=added, remarks=list(remarks))


def plan_import(
    rows: Iterable[tuple[int, str, str]], edition: Edition, knowledge: Knowledge, say: Language
) -> Plan:
    """From (row number, description, code). Rows that cannot be used become remarks."""
    steps, remarks = [], []
    for number, description, code in rows:
        try:
            if not code:
                raise UserError("It has no code.", "Tidak ada kode.")
            steps.append(precedent(description, code, edition, knowledge))
        except UserError as error:
            where = f"{say('Row', 'Baris')} {number} ({shorten(description, 40)})"
            remarks.append(f"{where}: {error.line(say)}")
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
    raise UserError(
        "There is no such precedent. Send “precedents” for the list.",
        "Preseden itu tidak ada. Kirim “preseden” untuk daftarnya.",
    )
