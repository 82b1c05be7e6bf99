"""Entries of the rulebook, each with its basis, and notes as the firm's."""

from collections.abc import Sequence

from bot.base.reply import Block
from bot.views.blocks import bold, context, escape, fold, section
from bot.views.drawn import view
from bot.views.page import Page
from tools.menu.rules import Rules
from tools.reference.rulebook import Note, Rule


@view.register
def _rules(found: Rules, page: Page) -> list[Block]:
    shown = 0 if found.aside else 1
    related = fold(page.say("Related", "Terkait"), rule_blocks(found.rules[shown:], page))
    return [*rule_blocks(found.rules[:shown], page), *related]


def rule_blocks(entries: Sequence[Rule | Note], page: Page) -> list[Block]:
    say, blocks = page.say, []
    for entry in entries:
        if isinstance(entry, Note):
            question, answer = entry.question, entry.answer
            source = say("The firm's own note, by {}, {}", "Catatan kantor, oleh {}, {}").format(
                entry.author, entry.written_on
            )
        else:
            question, answer = entry.question(say), entry.answer(say)
            source = _source(entry, page)
        blocks += section(bold(question), *map(escape, answer.splitlines()))
        blocks += context(escape(source))
    return blocks


def _source(rule: Rule, page: Page) -> str:
    say = page.say
    if rule.confidence == "not sourced":
        return say(
            f"Not in my sources, as of {rule.as_of}", f"Tidak ada di sumber saya, per {rule.as_of}"
        )
    doubt = say(", secondary sources only", ", hanya sumber sekunder") * (rule.confidence != "high")
    return f"{say('Basis', 'Dasar')}: {rule.basis(say)} ({say('as of', 'per')} {rule.as_of}{doubt})"
