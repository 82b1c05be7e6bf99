"""Tells a client's name from the rest of a sentence."""

import re

from bot.routes.asked import Asked
from db.engine import Database
from tools.clients import lookup
from tools.clients.records import Client
from tools.reading.codes import find_codes
from tools.reading.lists import read_qualifiers
from tools.reading.names import is_only_a_name, looks_like_company
from tools.reading.scanner import spans_of
from tools.reading.spans import plain

_CALLED_A_CLIENT = re.compile(r"(?i)^(?:(?:the|our|my|a|new) )*(?:client|klien)(?: baru)?:? (?=\S)")
_FOR_A_NAME = re.compile(r"\b(?:for|untuk) (?:client |klien )?([A-Z][\w&' -]{1,60})[.?!]?$")
_LONGEST_READ = 1_000


async def clients_named(message: str, db: Database) -> list[Client]:
    """The saved clients that it names with their legal form, or after a closing "for"."""
    if len(message) > _LONGEST_READ:
        return []
    names = [span.value for span in spans_of(message, "company")] or _FOR_A_NAME.findall(message)
    return [saved.client for saved in (await lookup.by_names(db, names)).values()] if names else []


def without_facts(text: str) -> tuple[str, str]:
    """Parts "PT Vila PMA Bali" into the name and what is said of it."""
    text = plain(text)
    end = next((span.end for span in spans_of(text, "company") if not span.start), 0)
    return (text[:end], text[end:]) if end and read_qualifiers(text[end:]) else (text, "")


async def bare_name(text: str, turn: Asked) -> str:
    """Without "our client" before it, unless that is how the name was saved."""
    bare = _CALLED_A_CLIENT.sub("", text).strip('"“”')
    return text if bare != text and await lookup.by_name(turn.db, text) else bare


async def is_name(text: str, turn: Asked) -> bool:
    return _is_only_a_name(text, turn) or bool(await lookup.by_name(turn.db, text))


async def is_client(text: str, turn: Asked) -> bool:
    """A saved name, or one with a legal form."""
    formal = looks_like_company(text) and _is_only_a_name(text, turn)
    return formal or bool(await lookup.by_name(turn.db, text))


async def may_be_client(text: str, turn: Asked) -> bool:
    """Looser: "client Contoh Jaya" asks for a client; "client grows coffee" is a question."""
    words = text.split()
    capitalised = len(words) == 1 or not any(word.islower() for word in words)
    return (
        capitalised or await is_client(text, turn) or bool(await lookup.near_names(turn.db, text))
    )


def _is_only_a_name(text: str, turn: Asked) -> bool:
    exists = turn.knowledge.catalogue.find
    return is_only_a_name(text) and not any(exists(given.code) for given in find_codes(text))
