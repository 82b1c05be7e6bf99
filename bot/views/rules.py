"""Entries of the rulebook, each with its basis, and notes as the firm's."""

from collections.abc import Sequence

from bot.base.reply import Block
from bot.views.blocks import bold, context, escape, fold, section
from bot.views.drawn import view
from bot.views.page import Page
from bot.views.phrases import Phrases
from tools.base.language import Language
from tools.base.text import shorten
from tools.menu.rules import Rules
from tools.reference.rulebook import Note, Rule

_NOTES_LISTED = 20


@view.register
def _rules(found: Rules, page: Page) -> list[Block]:
    if found.aside:
        return fold(page.say("Related rules", "Aturan terkait"), rule_blocks(found.rules, page))
    return found_view(found.rules, page)


def found_view(found: Sequence[Rule | Note], page: Page) -> list[Block]:
    """The best answer, with its source and the runners-up folded beneath it."""
    text = Phrases("notes", page.say)
    best, *others = found
    # The firm's word on a point must not hide the law's, nor the other way round.
    shown = [best, *(e for e in others[:1] if isinstance(e, Note) != isinstance(best, Note))]
    sources = [text("source", source=e.source) for e in shown if isinstance(e, Rule) and e.source]
    folded = [*context(*map(escape, sources)), *rule_blocks(found[len(shown) :], page)]
    return [*rule_blocks(shown, page), *fold(text("sources"), folded)]


def rule_blocks(entries: Sequence[Rule | Note], page: Page) -> list[Block]:
    blocks = []
    for entry in entries:
        if isinstance(entry, Note):
            question, answer = f"📝 {entry.question}", entry.answer
        else:
            question, answer = entry.question(page.say), entry.answer(page.say)
        blocks += section(bold(question), *map(escape, answer.splitlines()))
        blocks += context(escape(provenance(entry, page.say)))
    return blocks


def provenance(entry: Rule | Note, say: Language) -> str:
    text = Phrases("notes", say)
    if isinstance(entry, Note):
        return text("written_by", number=entry.id, author=entry.author, date=str(entry.written_on))
    if entry.confidence == "not sourced":
        return text("not_sourced", date=str(entry.as_of))
    confidence = text(entry.confidence)
    return text("basis", basis=entry.basis(say), date=str(entry.as_of), confidence=confidence)


def contents_view(page: Page) -> list[Block]:
    text, knowledge = Phrases("notes", page.say), page.knowledge
    sourced = [rule for rule in knowledge.rulebook.rules if rule.confidence != "not sourced"]
    dated = str(knowledge.facts.tables["rulebook"].as_of)
    questions = (f"`{rule.id}` {escape(rule.question(page.say))}" for rule in sourced)
    return [
        *section(escape(text("contents", count=len(sourced), date=dated))),
        *fold(text("its_questions"), section(*questions)),
    ]


def notes_view(notes: Sequence[Note], page: Page) -> list[Block]:
    text = Phrases("notes", page.say)
    lines = (
        escape(f"#{note.id} {shorten(note.question, 100)} · {note.author}, {note.written_on}")
        for note in notes[:_NOTES_LISTED]
    )
    heading = f"{bold(text('heading'))}: {len(notes):,}"
    return [
        *section(heading, *lines, page.more(len(notes) - _NOTES_LISTED)),
        *context(text("hint")),
    ]
