"""Housekeeping. Every replica runs each chore at its start and then at the interval, so a chore
must be safe to run twice at once. One that fails is logged and tried again sooner."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.serve.alerts import send_alerts
from bot.slack.api import Slack
from bot.turn.app import App
from bot.turn.retention import erase_old
from db import spend
from tools.reference.permit_loading import ensure_permits

_MINUTE, _HOUR = 60, 3_600


@dataclass(frozen=True)
class Chore:
    name: str
    seconds: float
    run: Callable[[], Awaitable[object]]


def chores(app: App, slack: Slack) -> list[Chore]:
    settings = app.settings
    return [
        Chore("catalogue", _HOUR, lambda: app.library.ensure_catalogue(settings.kbli_source)),
        Chore("permits", _HOUR, lambda: ensure_permits(app.db, settings.kbli_source)),
        Chore("alerts", 3, lambda: send_alerts(app, slack)),
        Chore("retention", _HOUR, lambda: erase_old(app)),
        Chore("abandoned spend", _MINUTE, lambda: spend.settle_abandoned(app.db)),
    ]
