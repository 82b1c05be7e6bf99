"""Why OpenAI would refuse a request. Shares no code with the bot."""

from tests.fakes.slack_blocks import walk

_SCHEMA_WORDS = {
    "type", "enum", "description", "properties", "required", "additionalProperties", "items",
    "minItems", "maxItems", "minimum", "maximum", "pattern", "format", "anyOf", "$defs", "$ref",
}  # fmt: skip


def problems(api, body, dialect="openai"):
    tools = [tool.get("function", tool) for tool in body.get("tools", [])]
    items = body["messages" if api == "chat" else "input"]
    if dialect == "openai":
        if body.get("store") is not False:
            yield "store is not false"
        yield from (f"{key} is refused" for key in {"temperature", "top_p", "max_tokens"} & {*body})
    if any(
        value is None for node in [body, *items] for key, value in node.items() if key != "content"
    ):
        yield "a null field"
    for tool in tools:
        if not tool.get("strict") or tool["parameters"].get("type") != "object":
            yield f"{tool['name']} is not a strict object"
        yield from _schema_problems(tool["parameters"])
    if (forced := forced_tool(body)) and forced not in [tool["name"] for tool in tools]:
        yield f"tool_choice names {forced}"
    yield from _chat_problems(body, items) if api == "chat" else _responses_problems(body, items)


def forced_tool(body):
    return next((node["name"] for node in walk(body.get("tool_choice")) if "name" in node), None)


def _schema_problems(schema):
    yield from (f"schema keyword {word}" for word in set(schema) - _SCHEMA_WORDS)
    properties = schema.get("properties", {})
    closed = schema.get("additionalProperties") is False
    if "object" in schema.get("type", "") and not (
        closed and set(schema["required"]) == set(properties)
    ):
        yield "an object is open, or has optional properties"
    for child in (
        *properties.values(),
        *schema.get("anyOf", []),
        *filter(None, [schema.get("items")]),
    ):
        yield from _schema_problems(child)


def _responses_problems(body, items):
    def of(kind):
        return [item for item in items if item.get("type") == kind]

    calls, outputs = (
        sorted(i["call_id"] for i in of(k)) for k in ("function_call", "function_call_output")
    )
    if calls != outputs:
        yield "unpaired function call"
    if not all(item.get("encrypted_content") for item in of("reasoning")):
        yield "reasoning that was never stored is named by its id"
    if not of("reasoning") and any("include" in body or "id" in i for i in of("function_call")):
        yield "reasoning was not replayed"


def _chat_problems(body, messages):
    calls = [call for message in messages for call in message.get("tool_calls", [])]
    if sorted(c["id"] for c in calls) != sorted(
        m["tool_call_id"] for m in messages if m["role"] == "tool"
    ):
        yield "unpaired tool call"
    if not all("extra_content" in call for call in calls):
        yield "extra_content was dropped"
    if (
        body["model"].startswith("gpt-6")
        and body.get("tools")
        and body.get("reasoning_effort") != "none"
    ):
        yield "this model takes no tools on Chat Completions"
