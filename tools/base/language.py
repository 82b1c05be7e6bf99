"""The two languages that the bot answers in."""

from enum import StrEnum


class Language(StrEnum):
    """Callable, so that both wordings stand side by side: `say("Saved", "Tersimpan")`."""

    EN = "en"
    ID = "id"

    def __call__(self, english: str, indonesian: str) -> str:
        return english if self is Language.EN else indonesian


class UserError(Exception):
    """For whoever runs the program, in one English line. What staff can mend is a `Problem`."""
