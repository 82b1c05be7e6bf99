"""Help, statistics, courtesies, the thread's company and the Home tab."""

from bot.base.actions.general import ClearCompany, Feedback, Helpful, Unhelpful
from bot.base.reply import Remarked, Rendered, Reply
from bot.routes.asked import COMPLETE_ENDINGS, Asked, Handled
from bot.routes.buttons import on_click, privately
from bot.routes.commands.grammar import Command
from bot.views.guide import help_view
from bot.views.stats import stats_view, unanswered_view
from db import proposals, threads, usage
from tools.base.remarks import Problem, Remark
from tools.kbli.company import Profile
from tools.menu.tool import Result
from tools.reference.unanswered import commonest_unanswered


async def _help(turn: Asked) -> Result:
    return Rendered(help_view(turn.language))


async def _welcome(turn: Asked) -> Result | None:
    return None if turn.request.has_files else Remarked(Remark("turn.welcome"))


async def _stats(turn: Asked, days: str | None) -> Result:
    figures = await usage.stats(turn.db, int(days or 7), COMPLETE_ENDINGS)
    period = min(figures.days, turn.settings.kbli_retention_days)
    questions = await commonest_unanswered(turn.db, period, turn.knowledge.rulebook)
    blocks = [*stats_view(figures, turn.language), *unanswered_view(questions, turn.language)]
    return Rendered(blocks, confidential=bool(questions))


async def _clear_company(turn: Asked) -> Handled:
    return Handled([Remarked(Remark("turn.company_cleared"))], "help", company=Profile())


async def _typed_decision(turn: Asked) -> None:
    pending = [proposal for past in turn.past[-3:] for proposal in past.memory.proposals]
    if pending and "open" in (await proposals.states(turn.db, pending)).values():
        raise Problem("decisions.typed")


@on_click.register
async def _on_clear(action: ClearCompany, turn: Asked) -> Handled:
    return await _clear_company(turn)


@on_click.register
async def _on_feedback(action: Feedback | Helpful | Unhelpful, turn: Asked) -> Reply:
    verdict = action.verdict if isinstance(action, Feedback) else action.action_id
    if await threads.took_part(turn.db, action.turn_id, turn.channel, turn.thread, turn.user_id):
        await usage.record_feedback(turn.db, action.turn_id, turn.user_id, verdict == "helpful")
    return privately(Remark("turn.noted"), turn.language)


# fmt: off
COMMANDS = (
    Command("help", _help, "help", "bantuan"),
    Command("stats", _stats, "stats{DAYS}", "statistik{DAYS}"),
    Command("help", _clear_company,
            "(?:(?:new|another|clear|forget(?: the)?) company|clear|start over)",
            "(?:perusahaan (?:baru|lain)|lupakan perusahaan(?:nya)?|mulai (?:baru|lagi))"),
    Command("write", _typed_decision,
            r"(?:(?:yes|no|ok|okay|confirm(?:ed)?|cancel|save|go ahead|do|it|that)\b\W*){{1,4}}",
            r"(?:(?:i?ya|oke|tidak|jangan|konfirmasi|batal(?:kan)?|simpan|lanjut|saja)\b\W*){{1,4}}"),
    # A message of nothing but emoji has no words left.
    Command("help", _welcome,
            "(?:(?:(?:ok|great|cool),? )?(?:thanks?|thank you|thx)(?: a lot| so much)?)?",
            "(?:(?:(?:oke?|siap|sip),? )?(?:terima kasih|makasih|trims)(?: banyak)?)?"),
)
# fmt: on
