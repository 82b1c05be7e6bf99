"""Words what a result holds for the model, which reads English."""

from typing import Any

from bot.views.findings import worded
from bot.views.verdict_words import verdict_for_model
from bot.views.wording import word
from tools.base.language import Language
from tools.base.remarks import Remark
from tools.reference.knowledge import Knowledge
from tools.rules.findings import Finding
from tools.rules.verdict import Verdict


def in_words(value: Any, knowledge: Knowledge) -> Any:
    match value:
        case Finding():
            return worded(value, knowledge, Language.EN).message
        case Verdict():
            return verdict_for_model(value, knowledge)
        case Remark():
            return word(value, Language.EN)
        case dict():
            return {key: in_words(item, knowledge) for key, item in value.items()}
        case list() | tuple():
            return [in_words(item, knowledge) for item in value]
    return value
