"""The Responses API, used statelessly."""

from typing import Any

from bot.agent.model import Call, Item, ModelReply, Prompt, Said, ToolOutput, Usage
from bot.agent.openai_api import OpenAIModel, without_nulls
from bot.agent.schemas import function_spec


class ResponsesModel(OpenAIModel):
    path = "/responses"

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        reasons = self.name.startswith(("gpt-5", "gpt-6"))
        effort = self._effort or ("low" if reasons else None)
        return {
            "instructions": prompt.instructions,
            "tools": [{"type": "function", **function_spec(tool)} for tool in prompt.tools],
            "input": [part for item in prompt.transcript for part in _input(item)],
            "tool_choice": prompt.forced_tool and {"type": "function", "name": prompt.forced_tool},
            "reasoning": effort and {"effort": effort},
            "include": effort and ["reasoning.encrypted_content"],
            "max_output_tokens": self._max_output_tokens,
        }

    def _reply(self, body: Any) -> ModelReply:
        output = [without_nulls(item) for item in body["output"]]
        calls = [
            Call(str(item["call_id"]), str(item["name"]), str(item["arguments"]))
            for item in output
            if item["type"] == "function_call"
        ]
        text = "".join(
            part.get("text", "")
            for item in output
            if item["type"] == "message" and item.get("phase") != "commentary"
            for part in item["content"]
        )
        cut_off = body.get("status") == "incomplete"
        return ModelReply(calls, text, _usage(body.get("usage")), _replayable(output), cut_off)


def _replayable(output: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A model that we did not know to reason, as under an Azure deployment's name, gives only the
    id of its reasoning. Nothing is stored, so that id and those tied to it would not be found."""
    kept = [
        item
        for item in output
        if item["type"] != "reasoning" or item.get("encrypted_content") or item.get("content")
    ]
    return output if kept == output else [without_nulls(item | {"id": None}) for item in kept]


def _input(item: Item) -> list[dict[str, Any]]:
    match item:
        case Said():
            return [{"type": "message", "role": item.role, "content": item.text}]
        case ToolOutput():
            return [
                {"type": "function_call_output", "call_id": item.call_id, "output": item.content}
            ]
        case ModelReply():
            return list(item.replay)


def _usage(usage: Any) -> Usage | None:
    if not usage:
        return None
    details = usage.get("input_tokens_details") or {}
    return Usage(
        int(usage["input_tokens"]),
        int(usage["output_tokens"]),
        int(details.get("cached_tokens") or 0),
        int(details.get("cache_write_tokens") or 0),
    )
