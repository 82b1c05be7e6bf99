"""Pieces that the wording of findings and verdicts shares."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.views.wording import word
from tools.base.language import Language
from tools.base.remarks import Remark, Value
from tools.base.text import listed
from tools.reference.facts import Restriction, Sourced
from tools.rules.findings import Subject


@dataclass(frozen=True, slots=True)
class Worded:
    """Plain text, which a view still has to escape."""

    message: str
    action: str = ""
    basis: str = ""


@dataclass(frozen=True, slots=True)
class Phrases:
    """One file of wording, in one language."""

    area: str
    say: Language

    def __call__(self, name: str, /, **params: Value) -> str:
        return word(Remark(f"{self.area}.{name}", **params), self.say)


def cited(sources: Sequence[Sourced], say: Language) -> str:
    text, citations, caveats = Phrases("findings", say), [], []
    for source in sources:
        basis = say(source.basis, source.basis_id or source.basis)
        citations.append(text(f"cited_{source.confidence}", basis=basis, as_of=str(source.as_of)))
        if isinstance(source, Restriction) and source.caveat_en:
            caveats.append(say(source.caveat_en, source.caveat_id).rstrip("."))
    return ". ".join(["; ".join(dict.fromkeys(citations)), *dict.fromkeys(caveats)])


def named(subjects: Sequence[Subject], say: Language) -> str:
    return listed(_name(subject, say) for subject in subjects)


def number(value: float, say: Language) -> str:
    digits = f"{value:.10g}"
    return say(digits, digits.replace(".", ","))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _name(subject: Subject, say: Language) -> str:
    code, heirs = subject.code, listed(subject.heirs, 4)
    if subject.undecided and heirs:
        return Phrases("findings", say)("if_it_becomes", code=code, heirs=heirs)
    return code if heirs in ("", code) else f"{code} (→ {heirs})"
