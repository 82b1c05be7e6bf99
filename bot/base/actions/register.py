"""Asks for the page that a client is sent."""

from bot.base.actions import Action
from bot.base.actions.clients import AboutProposal
from tools.base.language import Language


class ForClient(Action, id="for_client"):
    language: Language
    client: str


class ForClientOfPlan(AboutProposal, id="for_client_of_plan"):
    """On a preview of one client, for the list as it would be saved."""

    language: Language
