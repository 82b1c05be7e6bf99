"""What a client is told about its own company."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tools.clients.conversions import Heirs, old_line
from tools.clients.records import Client
from tools.reference.knowledge import Knowledge
from tools.rules.audit import Audit, audit
from tools.rules.deed import DeedAdvice, deed_advice
from tools.rules.findings import Line
from tools.rules.investment import capital

# They rest on our search of a description that staff wrote, so they are for staff to settle.
_OUR_OWN_DOUBTS = ("unrelated", "missing_activity", "fit_unknown")


@dataclass(frozen=True)
class Briefing:
    audit: Audit
    deed: DeedAdvice | None
    heirs: Heirs
    """What each older code has become, while the company's papers may not show it yet."""
    added: Sequence[str]
    """The codes that neither the deed nor the NIB is known to have, under any number."""
    unlicensed: Sequence[str]
    exists: bool


def briefing(client: Client, earlier: Sequence[Client], knowledge: Knowledge) -> Briefing:
    """`earlier` are its versions before this one, newest first."""
    whole = audit(client.as_company(), knowledge)
    findings = tuple(each for each in whole.findings if each.kind not in _OUR_OWN_DOUBTS)
    converted = _converted(client, earlier, knowledge)
    heirs = {line.code: codes for line, codes in converted}
    inherited = {code for codes in heirs.values() for code in codes}
    new = [
        held
        for held in client.codes
        if held.edition == 2025 and not held.licensed_as and held.code not in inherited
    ]
    added = [held.code for held in new if held.state == "proposed"]
    lines = [*whole.lines, *(line for line, _ in converted)]
    kept = [v.line for v in whole.verdicts if not v.barred or v.line.given.state == "on_nib"]
    return Briefing(
        replace(whole, findings=findings, capital=capital(kept, whole.profile, knowledge.facts)),
        deed_advice(lines, heirs, added, findings),
        heirs,
        added,
        [held.code for held in new if held.state != "on_nib"],
        exists=bool(client.nib) or len(added) < len(client.codes),
    )


def _converted(
    client: Client, earlier: Sequence[Client], knowledge: Knowledge
) -> list[tuple[Line, list[str]]]:
    now = {held.key for held in client.codes}
    states = {held.code: held.state for held in client.codes if held.edition == 2025}
    gone = {
        h.key: h for was in earlier for h in was.codes if h.edition != 2025 and h.key not in now
    }
    just_now = {held.key for was in earlier[:1] for held in was.codes}
    found = []
    for key, held in gone.items():
        line = old_line(held, knowledge)
        heirs = [heir.code for heir in line.successors if heir.code in states]
        if any(key in just_now or states[code] == "proposed" for code in heirs):
            found.append((line, heirs))
    return found
