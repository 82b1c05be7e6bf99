"""Tool arguments as the strict JSON Schema that providers accept."""

import json
from functools import cache
from typing import Any

from tools.menu.tool import Tool

# Pydantic still enforces what is left out here, such as lengths.
_KEPT = ("type", "enum", "description", "minItems", "maxItems")


@cache
def function_spec(tool: Tool[Any]) -> dict[str, Any]:
    schema = tool.arguments.model_json_schema()
    parameters = _strict(schema, schema.get("$defs", {}), optional=False)
    return {
        "name": tool.name,
        "description": tool.description,
        "parameters": parameters,
        "strict": True,
    }


@cache
def spec_size(tool: Tool[Any]) -> int:
    return len(json.dumps(function_spec(tool), separators=(",", ":")))


def _strict(node: dict[str, Any], definitions: dict[str, Any], optional: bool) -> dict[str, Any]:
    """Strict mode requires every property, so an optional one is one that may be null."""
    if "anyOf" in node:
        (only,) = (choice for choice in node["anyOf"] if choice != {"type": "null"})
        node = node | only
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]] | node
    strict = {key: node[key] for key in _KEPT if key in node}
    if "items" in node:
        strict["items"] = _strict(node["items"], definitions, optional=False)
    if "properties" in node:
        strict["properties"] = {
            name: _strict(child, definitions, optional=name not in node.get("required", ()))
            for name, child in node["properties"].items()
        }
        strict |= {"required": list(node["properties"]), "additionalProperties": False}
    if optional:
        strict["type"] = [strict["type"], "null"]
        if "enum" in strict:
            strict["enum"] = [*strict["enum"], None]
    return strict
