"""Fits a result into the model's allowance as valid JSON that says what was left out."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from tools.base.text import shorten

_LONGEST_TEXT = 600
_SHORTEST_TEXT = 150


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fit(payload: dict[str, Any], limit: int) -> dict[str, Any]:
    """Shortens long texts first, then drops items from the end of the longest lists."""
    if len(compact(payload)) <= limit:
        return payload
    for longest in range(_LONGEST_TEXT, _SHORTEST_TEXT - 1, -50):
        fitted: dict[str, Any] = _shortened(payload, longest) | {"left_out": "text after …"}
        if (size := len(compact(fitted))) <= limit:
            return fitted
    lists = list(_lists(fitted, ""))
    dropped: Counter[str] = Counter()
    while lists and size + len(compact(dropped)) > limit:
        name, items = max(reversed(lists), key=lambda named: len(named[1]))
        if not items:
            break
        size -= len(compact(items.pop()))
        dropped[name] += 1
    return fitted | {"left_out": dict(dropped)}


def _shortened(value: Any, longest: int) -> Any:
    match value:
        case str():
            return shorten(value, longest)
        case list() | tuple():
            return [_shortened(item, longest) for item in value]
        case dict():
            return {key: _shortened(item, longest) for key, item in value.items()}
    return value


def _lists(value: Any, name: str) -> Iterator[tuple[str, list[Any]]]:
    """The innermost lists, so that every activity keeps some of its candidates."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _lists(item, key)
    elif isinstance(value, list):
        inner = [found for item in value for found in _lists(item, name)]
        yield from inner or [(name, value)]
