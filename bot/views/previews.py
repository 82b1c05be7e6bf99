"""A proposal in each of its states, drawn from what is stored and never from the model's words."""

from functools import partial

from bot.base.actions.clients import Cancel, Confirm, PreviewAgain, Undo, UseInstead
from bot.base.reply import Block
from bot.views import exports
from bot.views.audits import workbook_line
from bot.views.blocks import actions, bold, button, context, escape, section, size
from bot.views.clients import MARKS
from bot.views.drawn import Drawn, view
from bot.views.page import Page, when
from bot.views.records import difference_detail, profile_differences
from bot.views.wording import word
from tools.base.text import listed, shorten
from tools.clients.differences import code_differences
from tools.clients.plans import ClientStep, Plan
from tools.kbli.catalogue import Edition
from tools.menu.propose_change import Preview
from tools.rules.findings import RISK_NOTES

# A decision replaces the message in place, so a preview must never need two.
_BODY_BYTES = 8_000
_BODY_BLOCKS = 36
_LINES = 20


@view.register
def preview_view(preview: Preview, page: Page) -> Drawn:
    plan = preview.plan
    lines = _plan_lines(plan, page)
    every = preview.audit.findings if preview.audit else ()
    findings = [finding for finding in every if finding.kind not in RISK_NOTES]
    doubts = [page.worded(guess).message for guess in preview.guesses if guess not in findings[:3]]
    doubts += [word(remark, page.say) for remark in plan.remarks[:200]]
    remarks = [f"⚠️ {escape(doubt)}" for doubt in doubts]
    body = [*section(*lines), *section(*remarks), *page.findings(findings)]
    complete = len(plan.clients) <= 1 and size(body) <= _BODY_BYTES and len(body) <= _BODY_BLOCKS
    if not complete:
        body = [
            *section(*lines[:_LINES])[:1],
            *section(*remarks[:5])[:1],
            *page.findings(findings[:3])[:6],
        ]
        while size(body) > _BODY_BYTES:
            body.pop()
        body += section(_totals(preview, page), workbook_line(page))
    blocks = [*section(_headline(preview, page)), *body, *_closing(preview, page)]
    book = None if complete else partial(exports.plan, plan, page)
    return Drawn(blocks, document=book, heavy=True, alone=True)


def _headline(preview: Preview, page: Page) -> str:
    say, proposal = page.say, preview.proposal
    subject = bold(word(preview.plan.subject, say))
    return {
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
        *actions(button(say("Undo", "Urungkan"), Undo(proposal_id=proposal.id))),
    ]


def _plan_lines(plan: Plan, page: Page) -> list[str]:
    if len(plan.clients) == 1:
        return _client_lines(plan.clients[0], page)
    lines = [
        f"{MARKS['changed' if step.before else 'added']} {bold(step.after.name)}: "
        f"{listed(held.code for held in step.after.codes)}"
        for step in plan.clients[:_LINES]
    ]
    for mark, steps in (("added", plan.add_precedents), ("removed", plan.withdraw_precedents)):
        lines += [
            f"{MARKS[mark]} {page.quoted(step.description, 500)} → {_titled(step.code, 2025, page)}"
            for step in steps[:200]
        ]
    for mark, notes in (("removed", plan.withdraw_notes), ("added", plan.add_notes)):
        lines += [f"{MARKS[mark]} {bold(n.question)} {escape(n.answer)}" for n in notes[:200]]
    return lines


def _client_lines(step: ClientStep, page: Page) -> list[str]:
    say, version = page.say, step.base_version
    start = f"{say('Version', 'Versi')} {version} → {version + 1}"
    return [
        start if step.before else say("New client, version 1", "Klien baru, versi 1"),
        *(
            f"{MARKS['changed']} {escape(difference)}"
            for difference in profile_differences(step.before, step.after, say)
        ),
        *(
            f"{MARKS[each.mark]} {_titled(each.held.code, each.held.edition, page)} "
            f"({escape(difference_detail(each, say))})"
            for each in code_differences(step.before, step.after)
        ),
    ]


def _titled(code: str, edition: Edition, page: Page) -> str:
    entry = page.knowledge.catalogue.get(code, edition)
    return page.titled(entry, 90) if entry else bold(shorten(code, 20))


def _totals(preview: Preview, page: Page) -> str:
    say, plan = page.say, preview.plan
    new = sum(step.before is None for step in plan.clients)
    counts = {
        say("new clients", "klien baru"): new,
        say("changed clients", "klien diubah"): len(plan.clients) - new,
        say("precedents added", "preseden ditambah"): len(plan.add_precedents),
        say("precedents withdrawn", "preseden ditarik"): len(plan.withdraw_precedents),
        say("notes added", "catatan ditambah"): len(plan.add_notes),
        say("notes withdrawn", "catatan ditarik"): len(plan.withdraw_notes),
        say("left out or doubtful", "dilewati atau meragukan"): len(plan.remarks),
    }
    totals = ", ".join(f"{name}: {count:,}" for name, count in counts.items() if count)
    return f"{say('In all', 'Seluruhnya')}, {totals}."
