"""Actions on clients and proposals."""

from bot.base.actions import Action
from bot.base.actions.general import AboutTurn
from tools.base.language import Language


class SaveList(AboutTurn, id="save"):
    language: Language = Language.EN
    """Of the dialog that asks for the client's name."""
    typed: str = ""


class AboutClient(Action):
    client: str


class ShowHistory(AboutClient, id="history"):
    pass


class Export(AboutClient, id="export"):
    pass


class DraftPasal3(AboutClient, id="pasal3"):
    pass


class Migrate(AboutClient, id="migrate"):
    pass


class AboutProposal(Action):
    proposal_id: str


class Confirm(AboutProposal, id="confirm"):
    pass


class Cancel(AboutProposal, id="cancel"):
    pass


class PreviewAgain(AboutProposal, id="again"):
    pass


class Undo(AboutProposal, id="undo"):
    pass


class UseInstead(AboutProposal, id="instead"):
    client: str


class SaveAsSeveral(AboutProposal, id="several"):
    pass


class AboutDraft(Action):
    owner: str
    client_id: int


class ChooseHeirs(AboutDraft, id="heirs"):
    old_code: str
    chosen: list[str]


class PreviewDraft(AboutDraft, id="draft"):
    pass
