"""Headings such as "Klien PMA", and which clients they speak for."""

import re

from tools.documents.draft import Draft
from tools.documents.ownership import MENTION, plain_status, status_in

_OF_MANY = re.compile(r"\b(?:daftar|list|klien|clients|companies)\b", re.IGNORECASE)


class Groups:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._status: bool | None = None
        self._unclear = ""

    def read(self, text: str, client: str = "") -> None:
        """A line that stands under a client's name is that client's, unless it opens a group."""
        status = status_in(text)
        is_bare = plain_status(text) is not None and not re.search(r"[:\t]", text)
        opens_a_group = is_bare and (self._status is not None or _OF_MANY.search(text))
        if client and not opens_a_group:
            self._draft.presume(client, status)
            self._draft.mention(client, text)
        elif status is not None:
            self._status, self._unclear = status, ""
        elif MENTION.search(text):
            self._status, self._unclear = None, text

    def include(self, client: str) -> None:
        self._draft.presume(client, self._status)
        if self._unclear:
            self._draft.mention(client, self._unclear)
