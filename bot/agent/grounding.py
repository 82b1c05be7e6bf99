"""Keeps codes and figures that it was not given out of the model's prose."""

from tools.menu.turn_input import TurnInput
from tools.reading.figures import numbers_like_codes, unsupported_figures


def ungrounded(prose: str, turn: TurnInput) -> list[str]:
    exists = turn.knowledge.catalogue.find
    allowed = {code[:length] for code, _ in turn.given.codes for length in (4, 5)}
    allowed |= turn.given.quoted | {number for number in turn.typed if len(number) < 5}
    # A number that a person wrote as something else, such as a count, may be repeated.
    allowed |= set(numbers_like_codes(turn.message, exists)) - set(turn.typed)
    codes = [code for code in numbers_like_codes(prose, exists) if code not in allowed]
    return codes + unsupported_figures(prose, "\n".join(turn.given.texts))
