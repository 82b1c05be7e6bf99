"""A proposal in each of its states, drawn from what is stored and never from the model's words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

from bot.base.actions.clients import Cancel, Confirm, PreviewAgain, SaveAsSeveral, Undo, UseInstead
from bot.base.reply import Attachment, Block
from bot.views import exports
from bot.views.audits import workbook_line
from bot.views.blocks import actions, bold, button, context, escape, section, simplified, size
from bot.views.decisions_book import converted_sheet, decision_sheets
from bot.views.documents import for_client_button
from bot.views.drawn import Drawn, view
from bot.views.heirs import deed_blocks
from bot.views.page import Page, when
from bot.views.phrases import Phrases
from bot.views.plan_lines import MOST_LINES, plan_lines, totals_line
from bot.views.verdicts import verdict_blocks
from bot.views.wording import word
from bot.views.workbook import workbook
from tools.base.text import listed, shorten
from tools.clients.plans import Plan
from tools.clients.portfolio import OpenDecision
from tools.menu.propose_change import MOST_AUDITED, NothingToConvert, Preview
from tools.rules.audit import Audit
from tools.rules.deed import Answer, DeedAdvice
from tools.rules.findings import Finding

# A decision replaces the message in place, so a preview must never need two.
_BODY_BYTES = 8_500
_BODY_BLOCKS = 36
_DOUBTS, _MOVED_ON_NAMED = 8, 30


@view.register
def preview_view(preview: Preview, page: Page) -> Drawn:
    plan = preview.plan
    top, fold, complete = _verdicts(preview, page)
    lines, doubts = plan_lines(plan, page), _doubts(preview, page)
    steps = _next_steps(preview, page)
    body = [*top, *section(*lines), *steps, *section(*doubts)]
    complete = complete and not plan.is_bulk and _fits([*body, *fold])
    if not complete:
        totals = section(
            totals_line(preview, page), "" if preview.undecided else workbook_line(page)
        )
        if plan.is_bulk or not _fits([*body, *totals]):
            body = [
                *(block for block in top if block["type"] != "table"),
                *section(*doubts[:_DOUBTS], page.more(len(doubts) - _DOUBTS))[:1],
                *section(*lines[:MOST_LINES], page.more(len(lines) - MOST_LINES))[:1],
            ]
            while body and not _fits([*body, *steps, *totals]):
                body.pop()
            body += steps
        body, fold = [*body, *totals], []
    body += _still_open(preview.undecided, page)
    blocks = [*section(*_headline(preview, page)), *body, *_closing(preview, page), *fold]
    if complete and not preview.undecided:
        return Drawn(blocks, alone=True)
    book = partial(_workbook, plan, preview.audits, preview.deeds, preview.undecided, page)
    return Drawn(blocks, document=book, heavy=len(plan.clients) != 1, alone=True)


@view.register
def _nothing_to_convert(result: NothingToConvert, page: Page) -> Drawn:
    plan, undecided = result.migration.plan, result.migration.open
    text = Phrases("migration", page.say)
    doubts = [f"⚠️ {escape(word(remark, page.say))}" for remark in plan.remarks[:_DOUBTS]]
    blocks = [
        *section(text("nothing_converted" if undecided or doubts else "nothing_to_do")),
        *section(*doubts, page.more(len(plan.remarks) - _DOUBTS)),
        *_still_open(undecided, page),
    ]
    needs_book = undecided or len(plan.remarks) > _DOUBTS
    book = partial(_workbook, plan, (), {}, undecided, page) if needs_book else None
    return Drawn(blocks, document=book)


def _fits(blocks: Sequence[Block]) -> bool:
    return size(blocks) <= _BODY_BYTES and len(simplified(blocks)) <= _BODY_BLOCKS


def _workbook(
    plan: Plan,
    audits: Sequence[Audit],
    deeds: Mapping[str, DeedAdvice],
    undecided: Sequence[OpenDecision],
    page: Page,
) -> Attachment:
    sheets = [
        *decision_sheets(undecided, page),
        *([converted_sheet(plan.clients, deeds, page)] if deeds else []),
        *exports.plan_sheets(plan, audits, page),
    ]
    return workbook("kbli-decisions" if undecided else "kbli-preview", sheets)


def _verdicts(preview: Preview, page: Page) -> tuple[list[Block], list[Block], bool]:
    """What goes at the top, what is folded at the end, and whether they say everything."""
    audits = [each for each in preview.audits if each.lines or each.findings]
    if len(preview.plan.clients) > MOST_AUDITED and preview.proposal.state == "open":
        return section(Phrases("clients", page.say)("not_audited", most=MOST_AUDITED)), [], False
    if not audits:
        return [], [], True
    if preview.plan.is_bulk:
        worst = [
            f"{bold(shorten(each.name or '', 60))}: "
            + escape(shorten(page.worded(each.findings[0]).message, 200))
            for each in audits[:3]
        ]
        count = Phrases("clients", page.say)("blocked", count=len(audits))
        return section(count, *worst), [], False
    if len(audits) == 1:
        drawn = verdict_blocks(replace(audits[0], name=None), page, with_deed=not preview.deeds)
        return drawn.top, drawn.fold, drawn.complete
    # Slack allows one table in a message.
    every = [verdict_blocks(each, page) for each in audits]
    top = [block for drawn in every for block in (*drawn.headline, *drawn.warnings)]
    return top, [block for drawn in every for block in drawn.fold], all(x.complete for x in every)


def _doubts(preview: Preview, page: Page) -> list[str]:
    doubts = [page.worded(guess).message for guess in preview.guesses if _is_news(guess, preview)]
    doubts += [word(remark, page.say) for remark in preview.plan.remarks[:200]]
    return [f"⚠️ {escape(doubt)}" for doubt in doubts]


def _is_news(guess: Finding, preview: Preview) -> bool:
    """The verdict above leads with the first few findings."""
    shown = (finding for each in preview.audits for finding in each.findings[:3])
    return not any(finding.codes == guess.codes for finding in shown if finding.kind == guess.kind)


def _next_steps(preview: Preview, page: Page) -> list[Block]:
    if not preview.deeds:
        return []
    if not preview.plan.is_bulk:
        return deed_blocks(next(iter(preview.deeds.values())), page)
    answers = Counter(advice.answer for advice in preview.deeds.values())
    counts = {answer: answers[answer] for answer in get_args(Answer)}
    return section(Phrases("migration", page.say)("deeds", **counts))


def _still_open(undecided: Sequence[OpenDecision], page: Page) -> list[Block]:
    if not undecided:
        return []
    clients = len({each.client.name for each in undecided})
    return section(Phrases("migration", page.say)("open", codes=len(undecided), clients=clients))


def _headline(preview: Preview, page: Page) -> list[str]:
    say, proposal, moved_on = page.say, preview.proposal, preview.moved_on
    saved = [step for step in preview.plan.clients if step.after.name not in moved_on]
    subject = bold(word(preview.plan.model_copy(update={"clients": saved}).subject, say))
    names = escape(listed((shorten(name, 60) for name in sorted(moved_on)), _MOVED_ON_NAMED))
    state = {
        "open": say(
            f"Preview for {subject}. Nothing is saved yet.",
            f"Pratinjau untuk {subject}. Belum ada yang disimpan.",
        ),
        "confirmed": say(f"✅ Saved: {subject}.", f"✅ Tersimpan: {subject}."),
        "cancelled": say(
            f"Cancelled: {subject}. Nothing was saved.",
            f"Dibatalkan: {subject}. Tidak ada yang disimpan.",
        ),
        "expired": say(
            f"This preview for {subject} has expired. Nothing was saved.",
            f"Pratinjau untuk {subject} sudah kedaluwarsa. Tidak ada yang disimpan.",
        ),
        "stale": say(
            f"{subject} has changed since this preview. Nothing was saved.",
            f"{subject} sudah berubah sejak pratinjau ini. Tidak ada yang disimpan.",
        ),
    }[proposal.state]
    return [state, names and f"⚠️ {Phrases('clients', say)('moved_on', names=names)}"]


def _closing(preview: Preview, page: Page) -> list[Block]:
    say, proposal = page.say, preview.proposal
    if proposal.state == "open":
        near = preview.plan.near_names
        similar = escape(listed(near))
        return [
            *section(similar and say(f"Did you mean *{similar}*?", f"Maksud Anda *{similar}*?")),
            *actions(
                button(
                    say("Confirm", "Konfirmasi"), Confirm(proposal_id=proposal.id), primary=True
                ),
                button(say("Cancel", "Batal"), Cancel(proposal_id=proposal.id)),
                _as_several_button(preview, page),
                _for_client_button(preview, page),
                *(
                    button(
                        f"{say('Use', 'Pakai')} {name}",
                        UseInstead(proposal_id=proposal.id, client=name),
                    )
                    for name in near
                ),
            ),
        ]
    if proposal.state in ("expired", "stale"):
        return actions(
            button(say("Preview again", "Pratinjau ulang"), PreviewAgain(proposal_id=proposal.id))
        )
    assert proposal.decided_at
    # This names whoever has just clicked, in an edit, which notifies nobody.
    by = f"<@{proposal.decided_by}>, {when(proposal.decided_at)}"
    if proposal.state == "cancelled":
        return context(say(f"Cancelled by {by}", f"Dibatalkan oleh {by}"))
    return [
        *context(say(f"Confirmed by {by}", f"Dikonfirmasi oleh {by}")),
        *actions(
            button(say("Undo", "Urungkan"), Undo(proposal_id=proposal.id)),
            _for_client_button(preview, page),
        ),
    ]


def _for_client_button(preview: Preview, page: Page) -> Block | None:
    steps = preview.plan.clients
    has_a_list = len(steps) == 1 and steps[0].after.codes and not steps[0].after.archived
    return for_client_button(preview.proposal.id, page.say) if has_a_list else None


def _as_several_button(preview: Preview, page: Page) -> Block | None:
    count = preview.as_several
    label = Phrases("clients", page.say)("as_two" if count == 2 else "as_several", count=count)
    return button(label, SaveAsSeveral(proposal_id=preview.proposal.id)) if count else None
