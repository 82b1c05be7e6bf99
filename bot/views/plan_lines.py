"""What a plan would write, line by line."""

from bot.views.blocks import bold, escape
from bot.views.clients import MARKS
from bot.views.decisions_book import arrows
from bot.views.page import Page
from bot.views.phrases import Phrases
from bot.views.records import difference_detail, profile_differences
from tools.base.text import listed, shorten
from tools.clients.differences import code_differences
from tools.clients.plans import ClientStep, Plan
from tools.clients.records import holding_key
from tools.kbli.catalogue import Edition
from tools.menu.propose_change import Preview

MOST_LINES = 20


def plan_lines(plan: Plan, page: Page) -> list[str]:
    if plan.is_bulk:
        return [_in_one_line(step) for step in plan.clients[:MOST_LINES]]
    several = len(plan.clients) > 1
    lines = [line for step in plan.clients for line in _client_lines(step, several, page)]
    for mark, steps in (("added", plan.add_precedents), ("removed", plan.withdraw_precedents)):
        lines += [
            f"{MARKS[mark]} {page.quoted(step.description, 500)} → {_titled(step.code, 2025, page)}"
            for step in steps[:200]
        ]
    for mark, notes in (("removed", plan.withdraw_notes), ("added", plan.add_notes)):
        lines += [f"{MARKS[mark]} {bold(n.question)} {escape(n.answer)}" for n in notes[:200]]
    return lines


def _in_one_line(step: ClientStep) -> str:
    differences = code_differences(step.before, step.after)
    signs = {"added": "+" if step.before else "", "removed": "−", "changed": ""}
    codes = listed(signs[x.mark] + x.held.code for x in differences if x.mark != "kept")
    mark = MARKS["changed" if step.before else "added"]
    return f"{mark} {bold(step.after.name)}: {arrows(step.heirs) or codes}".rstrip(": ")


def _client_lines(step: ClientStep, named: bool, page: Page) -> list[str]:
    say, version = page.say, step.base_version
    start = f"{say('Version', 'Versi')} {version} → {version + 1}"
    start = start if step.before else say("New client, version 1", "Klien baru, versi 1")
    heirs = {holding_key(code, 2025) for codes in step.heirs.values() for code in codes}
    before = step.before.codes if step.before else ()
    converted = heirs | {x.key for x in before if x.edition != 2025 and x.code in step.heirs}
    waiting = [held.code for held in step.after.codes if step.heirs and held.edition != 2025]
    return [
        f"{bold(step.after.name)} · {start}" if named else start,
        *(
            f"{MARKS['changed']} {escape(shorten(difference, 600))}"
            for difference in profile_differences(step.before, step.after, say)
        ),
        *(
            f"{MARKS['changed']} {old} → {'; '.join(_titled(code, 2025, page) for code in new)}"
            for old, new in step.heirs.items()
        ),
        *(
            f"{MARKS[each.mark]} {_titled(each.held.code, each.held.edition, page)} "
            f"({escape(shorten(difference_detail(each, say), 600))})"
            for each in code_differences(step.before, step.after)
            if each.mark == "changed" or (each.mark != "kept" and each.held.key not in converted)
        ),
        *(Phrases("migration", say)("stays", code=code) for code in waiting),
    ]


def _titled(code: str, edition: Edition, page: Page) -> str:
    entry = page.knowledge.catalogue.get(code, edition)
    return page.titled(entry, 90) if entry else bold(shorten(code, 20))


def totals_line(preview: Preview, page: Page) -> str:
    say, plan = page.say, preview.plan
    steps = [step for step in plan.clients if step.after.name not in preview.moved_on]
    new = sum(step.before is None for step in steps)
    counts = {
        say("new clients", "klien baru"): new,
        say("changed clients", "klien diubah"): len(steps) - new,
        say("codes converted", "kode dikonversi"): sum(len(step.heirs) for step in steps),
        say("precedents added", "preseden ditambah"): len(plan.add_precedents),
        say("precedents withdrawn", "preseden ditarik"): len(plan.withdraw_precedents),
        say("notes added", "catatan ditambah"): len(plan.add_notes),
        say("notes withdrawn", "catatan ditarik"): len(plan.withdraw_notes),
        say("left out or doubtful", "dilewati atau meragukan"): len(plan.remarks),
    }
    totals = ", ".join(f"{name}: {count:,}" for name, count in counts.items() if count)
    return f"{say('In all', 'Seluruhnya')}, {totals}."
