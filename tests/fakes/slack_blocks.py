"""Slack's limits on blocks, and what would ping, link or unfurl. Shares no code with the bot."""

import re

NEW_BLOCK_TYPES = {"table", "container", "context_actions"}
MENU_TYPES = {"static_select", "multi_static_select"}

_ELEMENTS = {"actions": 25, "context": 10, "context_actions": 5}
_BLOCK_TYPES = {"section", "header", "context", "actions", "divider", "input", *NEW_BLOCK_TYPES}
_BUTTON_LIMITS = {"value": 2_000, "action_id": 255, "url": 3_000}
_OUR_LINKS = re.compile(
    r"<https://(slack\.com/(team|archives)|oss\.go\.id)/[\w/-]*\|[^<>]*>|<@\w+>|<#\w+>"
)


def walk(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from walk(item)


def of_type(blocks, *types):
    return [node for node in walk(blocks) if node.get("type") in types]


def text_objects(blocks):
    return of_type(blocks, "mrkdwn", "plain_text", "raw_text")


def buttons(blocks):
    """Each side of a pair of feedback buttons counts as one."""
    found = []
    for node in of_type(blocks, "button", "feedback_buttons"):
        sides = [node[side] for side in ("positive_button", "negative_button") if side in node]
        found += [{"type": node["type"], "action_id": node["action_id"]} | s for s in sides]
        found += [] if sides else [node]
    return found


def lines(blocks, unfolded=True):
    """What a person reads, without the labels of buttons. A table's row is `a | b | c`."""
    for block in blocks:
        if block["type"] == "table":
            yield from (" | ".join(map(cell_text, row)) for row in block["rows"])
        elif block["type"] == "container":
            yield from (block[part]["text"] for part in ("title", "subtitle") if part in block)
            if unfolded or not block.get("default_collapsed"):
                yield from lines(block["child_blocks"], unfolded)
        else:
            yield from (node["text"] for node in of_type(block, "mrkdwn"))


def cell_text(cell):
    return "".join(node["text"] for node in of_type(cell, "raw_text", "raw_number", "text"))


def block_error(blocks, most_blocks=50):
    """The error that Slack would return, if any."""
    ids = [node["block_id"] for node in walk(blocks) if "block_id" in node]
    if (
        len(blocks) > most_blocks
        or not all(map(_is_valid, blocks))
        or len(set(ids)) < len(ids)
        or len(of_type(blocks, "table")) > 1  # Sources disagree, so the stricter holds.
    ):
        return "invalid_blocks"
    if sum(len(node["text"]) for node in text_objects(blocks)) > 13_200:
        return "msg_blocks_too_long"
    return None


def hazards(blocks, text):
    for node in of_type(blocks, "mrkdwn"):
        if not node.get("verbatim"):
            yield f"mrkdwn is not verbatim: {node['text'][:80]}"
        if re.search("[<>]", _OUR_LINKS.sub("", node["text"])):
            yield f"live token: {node['text'][:200]}"
    if re.search(r"<[!@#h]|://|\w\.[a-z]{2,}", text):
        yield f"the fallback text can ping or link: {text[:200]}"


def _is_valid(block):
    kind, elements = block.get("type"), block.get("elements", [])
    if kind == "container":
        return _is_valid_container(block)
    action_ids = [node["action_id"] for node in walk(block) if "action_id" in node]
    return (
        kind in _BLOCK_TYPES
        and (kind not in _ELEMENTS or 0 < len(elements) <= _ELEMENTS[kind])
        and (kind != "section" or "text" in block)
        and (kind != "table" or _is_valid_table(block["rows"]))
        and all((e["type"] == "feedback_buttons") == (kind == "context_actions") for e in elements)
        and len(block.get("block_id", "")) <= 255
        and all(0 < len(node["text"]) <= 3_000 for node in text_objects(block))
        and len(set(action_ids)) == len(action_ids)
        and all(map(_is_valid_button, buttons(block)))
        and all(map(_is_valid_menu, of_type(block, *MENU_TYPES)))
        # Slack takes a menu of several choices only beside a section, or as an input.
        and not (kind == "actions" and of_type(block, "multi_static_select"))
    )


def _is_valid_container(block):
    children = block.get("child_blocks", [])
    return (
        block["title"]["type"] == "plain_text"
        and 0 < len(block["title"]["text"]) <= 150
        and 0 < len(children) <= 10
        and (block.get("is_collapsible") or not block.get("default_collapsed"))
        and all(child["type"] != "container" and _is_valid(child) for child in children)
    )


def _is_valid_table(rows):
    cells = [cell for row in rows for cell in row]
    return (
        0 < len(rows) <= 100
        and all(0 < len(row) == len(rows[0]) <= 20 for row in rows)
        and all(cell["type"] in ("raw_text", "raw_number", "rich_text") for cell in cells)
        and all(map(cell_text, cells))
        and sum(len(cell_text(cell)) for cell in cells) <= 10_000
    )


def _is_valid_button(button):
    return (
        len(button["text"]["text"]) <= 75
        and ("value" in button or "url" in button)
        and all(0 < len(button[k]) <= most for k, most in _BUTTON_LIMITS.items() if k in button)
    )


def _is_valid_menu(menu):
    options = menu.get("options", [])
    initial = [*menu.get("initial_options", []), *filter(None, [menu.get("initial_option")])]
    return (
        0 < len(options) <= 100
        and all(len(o["text"]["text"]) <= 75 and 0 < len(o["value"]) <= 150 for o in options)
        and len({option["value"] for option in options}) == len(options)
        and all(option in options for option in initial)
    )
