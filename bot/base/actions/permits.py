"""Actions on a code's permits."""

from typing import Literal

from pydantic import Field, NonNegativeInt

from bot.base.actions import Action
from bot.base.actions.codes import AboutCodes
from tools.base.language import Language
from tools.kbli.company import Scale


class ShowPermits(AboutCodes, id="permits"):
    pass


class PickPermits(Action, id="permits.pick"):
    """It carries the company, since a question may only have supposed one."""

    menu: Literal["scope", "scale", "supporting"]
    code: str
    scope: NonNegativeInt
    owners: Literal["foreign", "local", "unknown"]
    scale: Scale | Literal["unknown"]
    language: Language
    chosen: list[NonNegativeInt] = Field(default=[], max_length=1)
    """A position in the menu."""
