"""One row of a sheet that says what a client's KBLI 2020 code is to become."""

from dataclasses import dataclass

from tools.base.remarks import Remark


@dataclass(frozen=True, slots=True)
class Decision:
    place: Remark
    client: str
    nib: str
    old: tuple[str, ...]
    new: tuple[str, ...]
    """Empty for a row that nobody has filled in."""
    doubt: Remark | None
