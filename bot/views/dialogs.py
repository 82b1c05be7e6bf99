"""What only Slack shows: the Save dialog, suggested prompts, and notes about a delivery."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.base.reply import Block, Message
from bot.views.blocks import escape, plain, section
from bot.views.wording import word
from tools.base.language import Language
from tools.base.remarks import Remark

_PROMPTS = ("find", "audit", "convert", "help")
_OPTION_VALUE = 150


def notice(remark: Remark, say: Language, delivery_id: str) -> Message:
    return Message(blocks=section(escape(word(remark, say))), delivery_id=delivery_id)


def suggested_prompts(say: Language) -> list[dict[str, str]]:
    return [
        {part: _said(f"prompt_{name}_{part}", say) for part in ("title", "message")}
        for name in _PROMPTS
    ]


def save_dialog(reference: str, say: Language) -> dict[str, Any]:
    """A name can always be typed, as type-ahead over HTTP needs an address that may not be set."""
    saved = {"type": "external_select", "action_id": "name", "min_query_length": 1}
    typed = {"type": "plain_text_input", "action_id": "name", "max_length": 120}
    return {
        "type": "modal",
        "callback_id": "save",
        "private_metadata": reference,
        "title": plain(_said("save_title", say)),
        "submit": plain(_said("save_submit", say)),
        "blocks": [
            _input("saved", _said("save_saved", say), saved),
            _input("client", _said("save_typed", say), typed),
        ],
    }


def client_options(names: Sequence[str]) -> list[Block]:
    return [{"text": plain(name), "value": name} for name in names if len(name) <= _OPTION_VALUE]


def names_entered(values: Mapping[str, Any]) -> list[str]:
    fields = [block["name"] for block in values.values()]
    names = [(field.get("selected_option") or field).get("value") or "" for field in fields]
    return list(dict.fromkeys(filter(None, map(str.strip, names))))


def one_name_please(say: Language) -> dict[str, str]:
    return {"client": _said("save_one_name", say)}


def _input(block_id: str, label: str, element: Block) -> Block:
    field = {"block_id": block_id, "label": plain(label), "element": element}
    return {"type": "input", "optional": True, **field}


def _said(name: str, say: Language) -> str:
    return word(Remark(f"slack.{name}"), say)
