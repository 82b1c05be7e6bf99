"""Checks or converts a list of codes, against the business if it is described."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from tools.kbli.catalogue import Edition, Entry
from tools.kbli.company import Company, Profile
from tools.menu.tool import ProfileArguments, Result, Tool, label
from tools.menu.turn_input import TurnInput
from tools.reading.codes import normalise_code
from tools.rules.audit import Audit, audit


class AuditArguments(ProfileArguments):
    codes: list[str] = Field(min_length=1, max_length=500)
    edition: Edition | None = None
    should_have: list[str] = Field(
        default=[], max_length=30, description="All codes that the described business needs"
    )


@dataclass(frozen=True)
class Audited(Result):
    audit: Audit

    def entries(self) -> list[Entry]:
        lines = self.audit.lines
        given = [line.entry for line in lines if line.entry]
        return [*given, *(heir for line in lines for heir in line.successors)]

    def assumed(self) -> Profile | None:
        return None if self.audit.name else self.audit.profile

    def saveable(self) -> Audit:
        return self.audit

    def recap(self) -> dict[str, Any]:
        serious = [f for f in self.audit.findings if f.severity != "note"]
        audited = [label(line.entry) if line.entry else line.code for line in self.audit.lines]
        return {"audited": audited, "findings": serious}


async def audit_company(
    company: Company, turn: TurnInput, should_have: Sequence[Entry] = ()
) -> Audited:
    return Audited(await asyncio.to_thread(audit, company, turn.knowledge, should_have))


async def _run(arguments: AuditArguments, turn: TurnInput) -> Audited:
    codes = [normalise_code(code) or code for code in arguments.codes]
    turn.require_known(codes)
    given = tuple(turn.as_given(code, arguments.edition) for code in codes)
    should_have = [turn.grounded(code, 2025) for code in dict.fromkeys(arguments.should_have)]
    company = Company(given, arguments.over(turn.profile))
    return await audit_company(company, turn, should_have)


AUDIT_CODES = Tool(
    "audit_codes",
    "Final reply that checks a given list against the rules and converts 2020 codes. "
    "Pass the codes as given, and an edition only if the user stated it.",
    AuditArguments,
    _run,
    ends_turn=True,
    kind="audit",
)
