"""What a button, menu or dialog can send. Each subclass of `Action` is one member of the union."""

from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from bot.base.request import Click

_ENTERED = ("typed", "chosen")
_KINDS: dict[str, type["Action"]] = {}


class Action(BaseModel):
    """Old messages keep their buttons, so an action whose fields change needs a new id.

    `class Save(Action, id="save.2")` would then stand beside the one with `id="save"`. Fields
    travel in order, parted by spaces, so only the last may hold one. Fields named `typed` and
    `chosen` receive what was entered in a dialog or selected in a menu.
    """

    model_config = ConfigDict(frozen=True)
    action_id: ClassVar[str]

    def __init_subclass__(cls, id: str = "", **options: Any) -> None:
        super().__init_subclass__(**options)
        if id:
            cls.action_id, _KINDS[id] = id, cls

    @property
    def value(self) -> str:
        return " ".join(str(getattr(self, name)) for name in self._sent())

    @classmethod
    def _sent(cls) -> list[str]:
        return [name for name in cls.model_fields if name not in _ENTERED]

    @classmethod
    def _fields(cls, value: str) -> dict[str, Any]:
        names = cls._sent()
        return dict(zip(names, value.split(" ", len(names) - 1), strict=False))


def read_action(click: Click) -> Action | None:
    """None for what this version does not know."""
    try:
        kind = _KINDS[click.name]
        return kind.model_validate(
            {**kind._fields(click.value), **click.model_dump(include={*_ENTERED})}
        )
    except (KeyError, TypeError, ValueError):
        return None
