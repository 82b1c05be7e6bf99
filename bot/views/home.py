"""The App Home tab."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from bot.base.reply import Block
from bot.views.alerts import Alert, alert_blocks
from bot.views.blocks import DIVIDER, bold, context, escape, section, thread_link
from bot.views.guide import help_view
from bot.views.page import Page, when
from bot.views.wording import word
from db.proposals import Proposal
from tools.base.remarks import Remark
from tools.clients.lookup import Saved

_REMARK = TypeAdapter(Remark)


def home_view(
    proposals: Sequence[Proposal], clients: Sequence[Saved], alert: Alert | None, page: Page
) -> list[Block]:
    say = page.say
    none = [say("None.", "Tidak ada.")]
    waiting = [
        f"• {thread_link(row.channel, row.thread, escape(subject))} · "
        f"{say('expires', 'berakhir')} {when(row.expires_at)}"
        for row in proposals
        for subject in [word(_REMARK.validate_python(row.subject), say)]
    ]
    changed = [
        f"• {escape(row.client.name)} · v{row.version} · {when(row.changed_at)}" for row in clients
    ]
    return [
        *([*alert_blocks(alert, page, on_home=True), DIVIDER] if alert else []),
        *section(bold(say("Your open proposals", "Usulan Anda yang terbuka")), *(waiting or none)),
        *section(
            bold(say("Recently changed clients", "Klien yang baru diubah")), *(changed or none)
        ),
        DIVIDER,
        *help_view(say),
        *context(
            say(
                "Mention me in a channel, or write to me directly.",
                "Sebut saya di kanal, atau kirim pesan langsung.",
            )
        ),
    ]
