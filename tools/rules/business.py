"""A list against the business that it is meant to describe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tools.kbli.catalogue import Entry
from tools.reference.knowledge import Knowledge
from tools.rules.findings import Detail, Finding, Line
from tools.search.fit import check_fit


@dataclass(frozen=True, slots=True)
class Misfit(Detail):
    entries: tuple[Entry, ...] = ()
    activity: str = ""
    """The words of the description that no code covers."""


def business_findings(
    lines: Sequence[Line],
    business: str,
    should_have: Sequence[Entry],
    knowledge: Knowledge,
) -> Iterator[Finding]:
    """`should_have` is the model's choice of codes. Search looks for what it has missed."""
    held = list(dict.fromkeys(entry for line in lines for entry in line.successors or line.options))
    fit = check_fit(knowledge.search, business, held, should_have)
    if not fit.understood and not should_have:
        yield Finding("fit_unknown", "note", (), Misfit())
    supported = set(held) - set(fit.unsupported) | set(should_have)
    for line in lines:
        if line.entry and line.options and supported.isdisjoint(line.options + line.fringe):
            yield Finding("unrelated", "review", (line.code,), Misfit((line.entry,)))
    for entry in should_have:
        if entry not in held:
            yield Finding("missing_activity", "review", (entry.code,), Misfit((entry,)))
    for activity in fit.uncovered:
        candidates = tuple(hit.entry for hit in activity.hits[:3])
        codes = tuple(entry.code for entry in candidates)
        yield Finding("missing_activity", "review", codes, Misfit(candidates, activity.text))
