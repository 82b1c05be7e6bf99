"""Actions about the conversation itself."""

from typing import Literal

from pydantic import Field

from bot.base.actions import Action


class AboutTurn(Action):
    turn_id: int = Field(ge=0, lt=2**63)


class Feedback(Action, id="feedback"):
    verdict: Literal["helpful", "unhelpful"]
    turn_id: int = Field(ge=0, lt=2**63)


class Helpful(AboutTurn, id="helpful"):
    pass


class Unhelpful(AboutTurn, id="unhelpful"):
    pass


class ClearCompany(Action, id="clear_company"):
    pass


class OpenHome(Action, id="home"):
    pass
