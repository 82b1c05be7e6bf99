"""Usage, cost and quality figures."""

from collections.abc import Sequence
from typing import Any

from bot.base.reply import Block
from bot.views.blocks import bold, context, escape, section
from bot.views.phrases import Phrases
from db.usage import Stats
from tools.base.language import Language
from tools.base.text import shorten


def stats_view(stats: Stats, say: Language) -> list[Block]:
    heading = bold(say(f"Last {stats.days} days", f"{stats.days} hari terakhir"))
    if not stats.kinds:
        return section(heading, say("No turns yet.", "Belum ada percakapan."))
    total, *kinds = stats.kinds
    thumbs = stats.thumbs
    latest = say("latest turn", "giliran terakhir")
    down = f" ({latest} {thumbs.latest_down})" if thumbs.down else ""
    tools = [
        f"• `{row.tool}`: {row.calls:,} {say('calls', 'panggilan')}, "
        f"{row.errors:.0%} {say('errors', 'galat')}, {row.milliseconds:.0f} ms"
        for row in stats.tools
    ]
    endings = [
        f"• `{row.ending}`: {row.turns:,} ({latest} {row.latest_turn})" for row in stats.endings
    ]
    return [
        *section(heading, _figures(total, say), f"👍 {thumbs.up} · 👎 {thumbs.down}{down}"),
        *section(
            bold(say("By kind of request", "Menurut jenis permintaan")),
            *(f"• `{row.kind}`: {_figures(row, say)}" for row in kinds),
        ),
        *(section(bold(say("By tool", "Menurut alat")), *tools) if tools else []),
        *section(bold(say("How turns ended", "Cara giliran berakhir")), *endings),
    ]


def _figures(row: Any, say: Language) -> str:
    unknown = say(f" ({row.unknown_usage} unknown)", f" ({row.unknown_usage} tak diketahui)")
    return " · ".join(
        [
            f"{row.turns:,} {say('turns', 'giliran')}",
            f"{row.completed:.0%} {say('completed', 'selesai')}",
            f"{row.rounds:.2f} {say('rounds', 'putaran')}",
            f"{row.tokens or 0:,.0f} {say('tokens', 'token')}" + unknown * bool(row.unknown_usage),
            f"${row.dollars:.4f}",
            "p50/p95/p99 " + "/".join(f"{seconds:.2f}" for seconds in row.seconds) + " s",
        ]
    )


def unanswered_view(questions: Sequence[tuple[str, int]], say: Language) -> list[Block]:
    if not questions:
        return []
    text = Phrases("notes", say)
    lines = (f"• {times}× {escape(shorten(question, 150))}" for question, times in questions)
    return [*section(bold(text("unanswered")), *lines), *context(text("unanswered_hint"))]
