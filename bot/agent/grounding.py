"""Keeps codes that no tool returned out of the model's prose."""

from tools.menu.turn_input import TurnInput
from tools.reading.figures import numbers_like_codes


def ungrounded(prose: str, turn: TurnInput) -> list[str]:
    exists = turn.knowledge.catalogue.find
    allowed = {code[:length] for code, _ in turn.given.codes for length in (4, 5)}
    allowed |= {number for number in turn.typed if len(number) < 5}
    # A number that a person wrote as something else, such as a count, may be repeated.
    allowed |= set(numbers_like_codes(turn.message, exists)) - set(turn.typed)
    return [code for code in numbers_like_codes(prose, exists) if code not in allowed]
