"""Plain text for choosing among a code's heirs, and for what a conversion means for the deed."""

from dataclasses import dataclass

from bot.views.blocks import escape
from bot.views.phrases import Phrases, cited, sentence
from tools.base.language import Language
from tools.base.text import listed, shorten
from tools.kbli.catalogue import Entry
from tools.reference.facts import Sourced
from tools.reference.knowledge import Knowledge
from tools.reference.rulebook import Rule
from tools.rules.deed import Answer, Cause, DeedAdvice, answer_for
from tools.rules.findings import Line

_LONGEST_HINT = 75
_RULES: dict[Answer, tuple[str, ...]] = {
    "no": ("conversion-deed", "conversion-late"),
    "maybe": ("conversion-deed", "code-add"),
    "yes": ("conversion-deed", "code-add"),
}
_STEPS: dict[Answer, tuple[str, ...]] = {
    "no": ("check_nib", "licences_stay"),
    "maybe": ("ask_notary", "amend_if_not", "check_nib", "licences_stay"),
    "yes": ("amend", "add_in_oss", "licences_stay"),
}


@dataclass(frozen=True, slots=True)
class DeedWords:
    answer: str
    why: str
    steps: list[str]
    basis: str


def deed_words(advice: DeedAdvice, knowledge: Knowledge, say: Language) -> DeedWords:
    text, answer = Phrases("editions", say), advice.answer
    steps = ("choose", *_STEPS[answer]) if advice.undecided else _STEPS[answer]
    rules = (knowledge.rulebook.get(name) for name in _RULES[answer])
    sources = [
        Sourced(basis=rule.basis(say), as_of=rule.as_of, confidence=rule.confidence)
        for rule in rules
        if isinstance(rule, Rule) and rule.confidence != "not sourced"
    ]
    return DeedWords(
        text(f"deed_{answer}"),
        " ".join(_why(advice, cause, text) for cause in _deciding(advice)),
        [text(f"step_{step}") for step in steps],
        cited(sources, say),
    )


def deed_cell(answer: Answer, say: Language) -> str:
    return Phrases("editions", say)(answer)


def deed_lines(
    advice: DeedAdvice | None, knowledge: Knowledge, say: Language
) -> tuple[list[str], list[str]]:
    """As mrkdwn: the line under a verdict, and those for its fold."""
    if advice is None:
        return [], []
    text, words = Phrases("editions", say), deed_words(advice, knowledge, say)
    why = _why(advice, next(iter(advice.causes)), text)
    steps = [f"{number}. {escape(step)}" for number, step in enumerate(words.steps, start=1)]
    rest = escape(words.why.removeprefix(why))
    return (
        [f"*{text('deed')}:* {deed_cell(advice.answer, say)}. {escape(why)}"],
        [f"*{text('next_steps')}:*{rest}", *steps, escape(f"{text('basis')}: {words.basis}")],
    )


def _deciding(advice: DeedAdvice) -> list[Cause]:
    causes = [cause for cause in advice.causes if answer_for(cause) != "no"]
    return causes or list(advice.causes)[:1]


def _why(advice: DeedAdvice, cause: Cause, text: Phrases) -> str:
    return text(f"why_{cause}", codes=listed(advice.causes[cause], 4))


def why_first(line: Line, say: Language) -> str:
    """A few words for `line.proposed`, or for there being none."""
    text = Phrases("editions", say)
    if line.sole_heir:
        return text("lead_only")
    if line.lead == "moved" and (activity := moved_activity(line, line.options[0], say)):
        return text("lead_moved", activity=activity)
    return text(f"lead_{line.lead or 'none'}")


def what_decides(line: Line, knowledge: Knowledge, say: Language, most: int = 4) -> str:
    """The heirs by what sets each apart, the likeliest first."""
    named = [f"{heir.code} {heir_name(line, heir, knowledge, say)}" for heir in line.options]
    return "; ".join(named[:most]) + (f" (+{len(named) - most})" if len(named) > most else "")


def heir_name(line: Line, heir: Entry, knowledge: Knowledge, say: Language) -> str:
    """Our own short name: official titles of sister codes often differ only at their ends."""
    return sentence(moved_activity(line, heir, say)) or plain_name(heir, knowledge, say)


def heir_hint(line: Line, heir: Entry, knowledge: Knowledge, say: Language) -> str:
    """Who would take it, short enough for a menu."""
    if heir in line.brokerage:
        return Phrases("editions", say)("for_a_middleman")
    gloss = knowledge.catalogue.glossary.get(heir.code)
    terms = (gloss.english_terms if say is Language.EN else gloss.indonesian_terms) if gloss else ()
    hint = moved_activity(line, heir, say) or ", ".join(terms[:6]) or heir.title
    return shorten(sentence(hint), _LONGEST_HINT)


def moved_activity(line: Line, heir: Entry, say: Language) -> str:
    move = line.move(heir)
    return say(move.english, move.indonesian) if move else ""


def plain_name(entry: Entry, knowledge: Knowledge, say: Language) -> str:
    gloss = knowledge.catalogue.glossary.get(entry.code) if entry.edition == 2025 else None
    return say(gloss.english, gloss.indonesian) if gloss else entry.title
