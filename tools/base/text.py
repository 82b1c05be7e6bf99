"""Keeps text and lists short."""

from collections.abc import Iterable


def shorten(text: str, limit: int) -> str:
    """Cut at a word, marking the cut."""
    if len(text) <= limit:
        return text
    head = text[: limit - 1]
    last_space = head.rfind(" ")
    return (head[:last_space] if last_space > limit // 2 else head).rstrip(" ,;") + "…"


def listed(items: Iterable[str], most: int = 8) -> str:
    every = list(items)
    return ", ".join(every[:most]) + (f" (+{len(every) - most})" if len(every) > most else "")
