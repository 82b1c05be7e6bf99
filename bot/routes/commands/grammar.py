"""A command: its wording in both languages, and who handles it."""

import re
from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property

from bot.routes.asked import Handled
from tools.base.language import Language
from tools.menu.tool import Result

Handler = Callable[..., Awaitable[Result | Sequence[Result] | Handled | None]]

# What each placeholder in a command's wording stands for. The handler gets the named groups.
_PLACEHOLDERS = {
    "CODES": r"(?P<codes>.+?)",
    # A saved client or a name with a legal form, for words that also open a description.
    "CLIENT": r"(?P<client>.+?)",
    # Anything that could be just a name.
    "NAME": r"(?P<name>.+?)",
    "YEAR": r"(?:kbli )?(?P<year>202[05])",
    "DAYS": r"(?: (?P<days>\d{1,3}))?",
    "REST": r"(?:[\s:,]++(?P<rest>.+?))?",
    "THIS": r"(?: (?:this|these|them|it|the))?(?: (?:files?|sheet|list|documents?))?",
    "INI": r"(?: (?:berkas|file|tabel|daftar|dokumen))?(?: ini)?",
    "WHO": r"(?:siapa|klien mana)(?: saja)?(?: yang)?",
    "_": r"[:\s]++",
}
_COURTESY = r"(?:[,.!]? (?:please|pls|thanks|thank you|(?-i:ya|dong)|terima kasih|makasih)){0,3}"


class Command:
    """Its handler returns None when the message turns out not to be this command."""

    def __init__(
        self,
        kind: str,
        handler: Handler,
        english: str,
        indonesian: str,
        describes_company: bool = False,
    ) -> None:
        self.kind = kind
        self.handler = handler
        self.describes_company = describes_company
        self._wordings = {Language.EN: english, Language.ID: indonesian}

    def match(self, text: str) -> dict[Language, re.Match[str]]:
        return {
            say: found for say, each in self._patterns.items() if (found := each.fullmatch(text))
        }

    @cached_property
    def _patterns(self) -> dict[Language, re.Pattern[str]]:
        return {
            say: re.compile(
                f"(?is)(?:please |tolong )?{wording.format(**_PLACEHOLDERS)}{_COURTESY}[.!?]?"
            )
            for say, wording in self._wordings.items()
        }
