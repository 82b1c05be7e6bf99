"""Chat Completions, for OpenAI-compatible servers."""

import json
import re
from typing import Any

from bot.agent.model import Call, Item, ModelReply, Prompt, Said, ToolOutput, Usage
from bot.agent.openai_api import OpenAIModel, without_nulls
from bot.agent.schemas import function_spec

_HOSTS_THAT_STORE = ("openai.com", "azure.com")


class ChatModel(OpenAIModel):
    path = "/chat/completions"

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        forced = prompt.forced_tool
        return {
            "tools": [{"type": "function", "function": function_spec(t)} for t in prompt.tools],
            "messages": [
                {"role": "system", "content": prompt.instructions},
                *map(_message, prompt.transcript),
            ],
            "tool_choice": forced and {"type": "function", "function": {"name": forced}},
            "reasoning_effort": self._effort,
            "max_completion_tokens": self._max_output_tokens,
        }

    def _stand_ins(self, refusal: str) -> dict[str, str | None]:
        # Gemini refuses `store`. Mistral refuses it too, and knows only the limit's older name.
        known: dict[str, str | None] = {"max_completion_tokens": "max_tokens"}
        if not self._client.base_url.host.endswith(_HOSTS_THAT_STORE):
            known["store"] = None
        return {name: new for name, new in known.items() if re.search(rf"\b{name}\b", refusal)}

    def _reply(self, body: Any) -> ModelReply:
        choice = body["choices"][0]
        message = without_nulls(choice["message"])
        # Some servers say "stop" beside tool calls, so the calls are read whatever the reason.
        calls = [
            Call(
                str(call["id"]), str(call["function"]["name"]), _text(call["function"]["arguments"])
            )
            for call in message.get("tool_calls", [])
        ]
        cut_off = choice.get("finish_reason") in ("length", "content_filter")
        text = _text(message.get("content", ""))
        return ModelReply(calls, text, _usage(body.get("usage")), [message], cut_off)


def _message(item: Item) -> dict[str, Any]:
    match item:
        case Said():
            return {"role": item.role, "content": item.text}
        case ToolOutput():
            return {"role": "tool", "tool_call_id": item.call_id, "content": item.content}
        case ModelReply():
            return item.replay[0]


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _usage(usage: Any) -> Usage | None:
    if not usage:
        return None
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    sent = int(usage["prompt_tokens"])
    # A server may count its thinking in the total alone.
    written = max(int(usage["completion_tokens"]), int(usage.get("total_tokens") or 0) - sent)
    return Usage(sent, written, int(cached))
