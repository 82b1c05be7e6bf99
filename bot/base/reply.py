"""A finished answer. It is stored before delivery, so that a crash cannot change or lose it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tools.base.remarks import Remark
from tools.menu.tool import Result

Block = dict[str, Any]
Mode = Literal["post", "update", "private", "home"]


_ABOUT_CLIENTS = ("clients", "migration", "register")


class Attachment(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    name: str
    data: bytes


class Message(BaseModel):
    blocks: list[Block]
    mode: Mode = "post"
    update_ts: str = ""
    delivery_id: str = Field(default_factory=lambda: secrets.token_hex(8))
    """Posted as metadata, by which we know our own message after an unclear failure."""


class Reply(BaseModel):
    messages: list[Message] = []
    attachments: list[Attachment] = []
    confidential: bool = False
    """It holds client records, so no guest or outsider may be able to read it."""


@dataclass(frozen=True)
class Rendered(Result):
    """A result that is already drawn: help, statistics, a report with its workbook."""

    blocks: Sequence[Block]
    attachments: Sequence[Attachment] = ()
    summary: dict[str, Any] = field(default_factory=dict)
    confidential: bool = False

    def recap(self) -> dict[str, Any]:
        return self.summary


@dataclass(frozen=True)
class Remarked(Result):
    """One line, and nothing else."""

    remark: Remark

    @property
    def confidential(self) -> bool:  # type: ignore[override]
        """Even a refusal can give a record away: "Did you mean PT Contoh?"."""
        return any(area in _ABOUT_CLIENTS for area in self.remark.areas)
