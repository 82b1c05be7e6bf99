"""Does at start what is otherwise put off until first needed, so that no early turn pays for it."""

from bot.base.reply import Remarked
from bot.views.page import Page
from bot.views.render import draw
from tools.base.language import Language
from tools.base.remarks import Remark
from tools.reference.knowledge import Knowledge

_QUESTION = "What capital does a foreign-owned restaurant need?"


def warm(knowledge: Knowledge) -> None:
    knowledge.rulebook.find(_QUESTION)
    knowledge.search.describes_business(_QUESTION)
    for entry in knowledge.catalogue.leaves(2025):
        knowledge.search.contrast(entry, [], "")  # Reads its clauses and exclusions into words.
    draw(Remarked(Remark("turn.empty")), Page(knowledge, Language.EN))
