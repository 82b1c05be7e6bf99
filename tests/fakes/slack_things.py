"""What the fake workspace holds."""

from dataclasses import dataclass, field

from tests.fakes import slack_blocks
from tests.fakes.slack_blocks import of_type


@dataclass
class Message:
    channel: str
    ts: str
    thread_ts: str
    text: str = ""
    blocks: list = field(default_factory=list)
    metadata: dict | None = None
    user: str = "UBOT"
    files: list = field(default_factory=list)
    extra: dict = field(default_factory=dict)
    reactions: set = field(default_factory=set)

    @property
    def content(self):
        return "\n".join(slack_blocks.lines(self.blocks))

    @property
    def visible(self):
        """The content before anything is unfolded."""
        return "\n".join(slack_blocks.lines(self.blocks, unfolded=False))

    @property
    def menus(self):
        return of_type(self.blocks, *slack_blocks.MENU_TYPES)

    @property
    def buttons(self):
        return slack_blocks.buttons(self.blocks)

    def as_json(self, with_metadata=False):
        shown = {"type": "message", "ts": self.ts, "thread_ts": self.thread_ts} | self.extra
        shown |= {"user": self.user} if self.user else {}
        shown |= {"text": self.text, "blocks": self.blocks, "files": self.files}
        shown |= {"bot_id": "BBOT"} if self.user == "UBOT" else {}
        return shown | ({"metadata": self.metadata} if with_metadata else {})


@dataclass
class Channel:
    ext_shared: bool = False
    members: tuple = ("U1", "U2", "UBOT")
    threads: bool = True
    joined: bool = True
    """False for a private conversation that the bot is not in."""
    group_dm: bool = False


@dataclass
class Upload:
    name: str
    data: bytes = b""
