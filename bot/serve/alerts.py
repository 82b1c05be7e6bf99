"""Posts each digest that hits a client to KBLI_ALERT_CHANNEL, once."""

from datetime import timedelta

from bot.base.reply import Message, Reply
from bot.routes.alerts import alert_of, book_of, catch_up, is_behind
from bot.slack.api import Slack
from bot.slack.delivery import send_once
from bot.turn.app import App
from bot.views.alerts import Alert, alert_blocks
from bot.views.blocks import split
from bot.views.page import Page
from db import alerts as stored
from tools.base.language import UserError

# Less than `send_once` looks back, and a channel that is set later gets no old news.
_NEWS_FOR = timedelta(days=6)
_AFTER_A_REFUSAL = timedelta(minutes=5)


async def send_alerts(app: App, slack: Slack) -> None:
    if await is_behind(app.db):
        await catch_up(app.db, await app.library.current(), app.processes)
    channel = app.settings.kbli_alert_channel
    if not (channel and await stored.due(app.db, _NEWS_FOR)):
        return
    async with stored.sending(app.db) as is_ours:
        for row in await stored.due(app.db, _NEWS_FOR) if is_ours else ():
            await _send(alert_of(row), channel, app, slack)


async def _send(alert: Alert, channel: str, app: App, slack: Slack) -> None:
    say = app.settings.kbli_language
    blocks = alert_blocks(alert, Page(await app.library.current(), say))
    book = await book_of(alert, say, app.db, app.processes)
    reply = Reply(
        messages=[Message(blocks=part) for part in split(blocks)],
        attachments=[book] if book else [],
        confidential=True,
    )
    # The id alone could come round again in a restored database.
    if await send_once(slack, channel, reply, f"{alert.id}-{alert.seen_at:%Y%m%d%H%M%S}", say):
        await stored.mark_sent(app.db, alert.id)
        return
    await stored.postpone(app.db, alert.id, _AFTER_A_REFUSAL)
    raise UserError(f"Cannot post an alert to KBLI_ALERT_CHANNEL ({channel}). Invite the bot.")
