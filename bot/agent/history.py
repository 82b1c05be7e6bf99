"""The opening of the model's transcript: earlier turns, then the question with what was found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.agent.model import Said
from bot.agent.truncation import compact, fit
from tools.base.text import shorten

HISTORY_CHARACTERS = 6_000
_TURN_CHARACTERS = 1_500


@dataclass(frozen=True)
class Exchange:
    asked: str
    shown: dict[str, Any]


def opening(history: Sequence[Exchange], question: str, found: dict[str, Any]) -> list[Said]:
    """Old turns are dropped whole, and hold no tool calls, so nothing is ever left unpaired."""
    transcript: list[Said] = []
    room = HISTORY_CHARACTERS
    for exchange in reversed(history):
        asked = shorten(exchange.asked, _TURN_CHARACTERS)
        shown = compact(fit(exchange.shown, _TURN_CHARACTERS))
        room -= len(asked) + len(shown)
        if room < 0:
            break
        transcript[:0] = [Said("user", asked), Said("assistant", shown)]
    return [*transcript, Said("user", f"{question}\n\n<found>{compact(found)}</found>")]
