"""The registry of views. `@view.register` on a function of a result and a page adds one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import singledispatch

from bot.base.reply import Attachment, Block
from bot.views.page import Page
from tools.menu.tool import Result


@dataclass(frozen=True)
class Drawn:
    """For a view that has more to return than blocks."""

    blocks: Sequence[Block]
    attachments: Sequence[Attachment] = ()
    document: Callable[[], Attachment] | None = None
    """Slow to make, so it is called off the event loop."""
    heavy: bool = False
    """The document needs the job process, and so must be picklable."""
    alone: bool = False
    """A click will replace its whole message, so it shares one with nothing."""


@singledispatch
def view(result: Result, page: Page) -> Drawn | list[Block]:
    raise TypeError(f"no view draws {type(result).__name__}")
