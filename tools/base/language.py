"""The two languages that the bot answers in."""

from enum import StrEnum


class Language(StrEnum):
    """Callable, so that both wordings stand side by side: `say("Saved", "Tersimpan")`."""

    EN = "en"
    ID = "id"

    def __call__(self, english: str, indonesian: str) -> str:
        return english if self is Language.EN else indonesian


class UserError(Exception):
    """Bad input, explained in one line to the person or model that can mend it."""

    kind = "bad_request"

    def __init__(self, english: str, indonesian: str | None = None) -> None:
        super().__init__(english, indonesian or english)

    def __str__(self) -> str:
        return self.line(Language.EN)

    def line(self, say: Language) -> str:
        return say(*self.args)
