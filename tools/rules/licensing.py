"""Risk level and licence, which belong to code, scope and scale together."""

from collections.abc import Iterator
from dataclasses import dataclass

from tools.kbli.company import Scale
from tools.reference.facts import Facts, RiskRow
from tools.rules.findings import Detail, Finding, Line, Subject


@dataclass(frozen=True, slots=True)
class Risk(Detail):
    subject: Subject
    scale: Scale | None
    rows: tuple[RiskRow, ...] = ()


def licensing_findings(line: Line, scale: Scale | None, facts: Facts) -> Iterator[Finding]:
    codes, sources = (line.code,), (facts.risk_source,)
    # Among many heirs only the likeliest is worth describing; the split finding asks for a choice.
    many = len(line.options) > 3
    if many and not line.ranked:
        yield Finding("risk_unknown", "note", codes, Risk(line.subject(()), scale), sources)
        return
    for option in line.options[:1] if many else line.options:
        risk = Risk(line.subject([option.code]), scale, tuple(facts.risks.get(option.code, ())))
        if not risk.rows:
            yield Finding("risk_unknown", "note", codes, risk, sources)
        elif scale and not any(row.levels[scale] for row in risk.rows):
            rule = facts.rules["scale_unavailable"]
            yield Finding("scale_unavailable", "review", codes, risk, (rule,))
        else:
            yield Finding("risk", "note", codes, risk, sources)
