"""Whether moving to KBLI 2025 needs the articles amended, by the rulebook's `conversion-deed`.

It says no for a code that the official table only renumbers, and yes for a change in the business
itself. It is silent on everything between, so that is `maybe`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from tools.rules.findings import Finding, Line

Answer = Literal["yes", "maybe", "no"]
Cause = Literal[
    "new_activity", "other_business",
    "edition_2017", "moved", "split", "uncovered", "clash",
    "renumbered", "unchanged",
]  # fmt: skip
"""The weightiest first."""

_ANSWERS: dict[Cause, Answer] = {
    "new_activity": "yes",
    "other_business": "yes",
    "renumbered": "no",
    "unchanged": "no",
}


@dataclass(frozen=True, slots=True)
class DeedAdvice:
    causes: Mapping[Cause, Sequence[str]]
    """The codes behind each cause that applies, the weightiest cause first."""
    by_code: Mapping[str, Answer]
    """For each older code alone."""
    undecided: bool
    """A person has yet to choose an heir."""

    @property
    def answer(self) -> Answer:
        return answer_for(next(iter(self.causes)))


def answer_for(cause: Cause) -> Answer:
    return _ANSWERS.get(cause, "maybe")


def deed_advice(
    lines: Sequence[Line],
    chosen: Mapping[str, Sequence[str]] | None = None,
    added: Sequence[str] = (),
    findings: Sequence[Finding] = (),
) -> DeedAdvice | None:
    """None without an older code.

    `chosen` are the 2025 codes picked for each older one, and `added` those that replace none.
    """
    causes: dict[Cause, list[str]] = {"new_activity": list(added)} if added else {}
    by_code: dict[str, Answer] = {}
    undecided = False
    for line in (line for line in lines if line.change):
        heirs = (chosen or {}).get(line.code) or line.given.replaced_by
        undecided |= not (heirs or line.sole_heir)
        cause, codes = _cause(line, heirs or [option.code for option in line.options])
        causes.setdefault(cause, []).extend(codes)
        by_code[line.code] = answer_for(cause)
    if not by_code:
        return None
    for cause, finding in _in_the_audit(lines, findings):
        causes.setdefault(cause, []).extend(finding.codes)
    in_order = {c: list(dict.fromkeys(causes[c])) for c in get_args(Cause) if c in causes}
    return DeedAdvice(in_order, by_code, undecided)


def _cause(line: Line, heirs: Sequence[str]) -> tuple[Cause, Sequence[str]]:
    covered = {heir.code for heir in line.options + line.fringe}
    if new := [code for code in heirs if code not in covered]:
        return "new_activity", new
    moved = {move.new for move in line.moves}
    linked = [option for option in line.options if option.code not in moved]
    if line.entry and line.entry.edition == 2017:
        return "edition_2017", [line.code]
    if len(linked) > 1 and not moved.issuperset(heirs):
        return "split", [line.code]
    if not heirs or moved.intersection(heirs):
        return "moved", [line.code]
    return "unchanged" if heirs[0] == line.code else "renumbered", [line.code]


def _in_the_audit(
    lines: Sequence[Line], findings: Sequence[Finding]
) -> Iterable[tuple[Cause, Finding]]:
    """One misfit may be search's mistake. Only if no code fits is it another business."""
    missing, unrelated = (
        [finding for finding in findings if finding.kind == kind]
        for kind in ("missing_activity", "unrelated")
    )
    if missing and len(unrelated) == len(lines):
        yield from (("other_business", finding) for finding in unrelated)
    elif missing:
        yield "uncovered", missing[0]
    for finding in findings:
        if finding.severity == "blocks" and finding.kind in ("wholesale_retail", "single_purpose"):
            yield "clash", finding
