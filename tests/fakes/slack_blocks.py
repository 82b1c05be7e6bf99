"""Slack's limits on blocks, and what would ping, link or unfurl. Shares no code with the bot."""

import re

_ELEMENTS = {"actions": 25, "context": 10}
_BLOCK_TYPES = {"section", "header", "context", "actions", "divider", "input"}
_BUTTON_LIMITS = {"value": 2_000, "action_id": 255}
_OUR_LINKS = re.compile(r"<https://slack\.com/(team|archives)/[\w/]+\|[^<>]*>|<@\w+>")


def walk(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from walk(item)


def text_objects(blocks):
    return [node for node in walk(blocks) if node.get("type") in ("mrkdwn", "plain_text")]


def block_error(blocks, most_blocks=50):
    """The error that Slack would return, if any."""
    if len(blocks) > most_blocks or not all(map(_is_valid, blocks)):
        return "invalid_blocks"
    if sum(len(node["text"]) for node in text_objects(blocks)) > 13_200:
        return "msg_blocks_too_long"
    return None


def hazards(blocks, text):
    for node in text_objects(blocks):
        if node["type"] == "mrkdwn" and not node.get("verbatim"):
            yield f"mrkdwn is not verbatim: {node['text'][:80]}"
        if node["type"] == "mrkdwn" and re.search("[<>]", _OUR_LINKS.sub("", node["text"])):
            yield f"live token: {node['text'][:200]}"
    if re.search(r"<[!@#h]|://|\w\.[a-z]{2,}", text):
        yield f"the fallback text can ping or link: {text[:200]}"


def _is_valid(block):
    kind, elements = block.get("type"), block.get("elements", [])
    buttons = [node for node in walk(block) if node.get("type") == "button"]
    return (
        kind in _BLOCK_TYPES
        and (kind not in _ELEMENTS or 0 < len(elements) <= _ELEMENTS[kind])
        and (kind != "section" or "text" in block)
        and all(0 < len(node["text"]) <= 3_000 for node in text_objects(block))
        and len({button["action_id"] for button in buttons}) == len(buttons)
        and all(len(button["text"]["text"]) <= 75 for button in buttons)
        and all(0 < len(b[key]) <= most for b in buttons for key, most in _BUTTON_LIMITS.items())
    )
