"""Codes on offer: search candidates, the model's answer, and a composed set."""

from bot.base.reply import Block
from bot.views.blocks import actions, bold, context, escape, section
from bot.views.codes import detail_view
from bot.views.drawn import view
from bot.views.findings import coverage
from bot.views.page import Page
from bot.views.wording import word
from tools.base.text import shorten
from tools.menu.answer import Answer, Pick
from tools.menu.compose_codes import Composition
from tools.menu.search_codes import Candidate, Candidates, Group


@view.register
def candidates_view(found: Candidates, page: Page) -> list[Block]:
    say = page.say
    if not found.groups:
        return section(
            say(
                "I found no KBLI code for that. Tell me what the business does, or send `help`.",
                "Saya tidak menemukan kode KBLI untuk itu. Ceritakan kegiatan usahanya, "
                "atau kirim `bantuan`.",
            )
        )
    if len(found.groups) == 1:
        heading = say("Closest codes", "Kode terdekat")
        blocks = _group(found.groups[0], bold(heading), page, in_full=3, in_all=5)
    else:
        blocks = [
            block
            for group in found.groups
            for block in _group(
                group, bold(shorten(group.activity, 100)), page, in_full=1, in_all=3
            )
        ]
    return [
        *blocks,
        *page.findings(found.findings),
        *_question(word(found.question, say) if found.question else ""),
    ]


@view.register
def answer_view(answer: Answer, page: Page) -> list[Block]:
    say = page.say
    blocks = section(escape(answer.summary))
    for chosen in answer.picks[1:] if answer.detail else answer.picks:
        blocks += _offer(chosen, answer.query, page, chosen.reason)
    if answer.detail:
        blocks += detail_view(answer.detail, page)
    blocks += [*_question(answer.question), *page.findings(answer.findings)]
    if answer.needs_review or answer.confidence == "low":
        blocks += section(
            say(
                "⚠️ Not certain: have a consultant review this before it goes into a deed.",
                "⚠️ Belum pasti: minta konsultan meninjaunya sebelum masuk ke akta.",
            )
        )
    # With several codes the button would not say which; each one's details have their own.
    only = answer.picks[0].entry if len(answer.picks) == 1 else None
    return blocks + actions(
        page.compare_button(answer.entries()),
        page.right_button(only, answer.query) if only else None,
    )


@view.register
def composition_view(composition: Composition, page: Page) -> list[Block]:
    say, checked, entities = page.say, composition.audit, composition.entities
    codes = ", ".join(page.code(line.entry) for line in checked.lines if line.entry)
    if len(entities) > 1:
        count = len(entities)
        headline = say(f"{codes}, in *{count} companies*.", f"{codes}, dalam *{count} perusahaan*.")
    else:
        headline = codes and f"{codes}."
    blocks = section(headline and f"{say('Proposed codes', 'Usulan kode')}: {headline}")
    for part in composition.parts:
        role = say("main", "utama") if part.role == "main" else say("supporting", "pendukung")
        blocks += section(f"{bold(shorten(part.activity, 100))} ({role})", escape(part.reason))
        for chosen in part.picks:
            blocks += _offer(chosen, part.activity, page)
        if not part.picks:
            blocks += context(
                say("No code chosen yet. Closest:", "Kode belum dipilih. Yang terdekat:"),
                *(page.titled(candidate.entry) for candidate in part.candidates),
            )
    blocks += page.findings(f for f in checked.findings if f.severity != "note")
    if len(entities) > 1:
        blocks += section(
            bold(say("Suggested split", "Usulan pemisahan")),
            *(
                f"{say('Company', 'Perusahaan')} {number}: {', '.join(e.code for e in entries)}"
                for number, entries in enumerate(entities, start=1)
            ),
        )
    blocks += _question(composition.question)
    blocks += page.findings(f for f in checked.findings if f.severity == "note")
    blocks += context(escape(coverage(checked, say)))
    return blocks + actions(page.save_button() if checked.lines else None)


def _group(group: Group, heading: str, page: Page, in_full: int, in_all: int) -> list[Block]:
    blocks = section(heading)
    for candidate in group.candidates[:in_full]:
        blocks += _offer(candidate, group.activity, page)
    rest = [page.titled(each.entry, 70) for each in group.candidates[in_full:in_all]]
    blocks += context(*([page.say("Also possible:", "Mungkin juga:"), *rest] if rest else []))
    best, *_ = top = [candidate.entry for candidate in group.candidates[:3]]
    right = page.right_button(best, group.activity)
    if right:
        right["text"]["text"] += f": {best.code}"
    return blocks + actions(page.compare_button(top), right)


def _offer(offer: Pick | Candidate, query: str, page: Page, reason: str = "") -> list[Block]:
    precedent = ""
    if offer.precedent:
        description = page.quoted(offer.precedent.description, 100)
        precedent = page.say(
            f"Rests on a team precedent: {description}", f"Berdasarkan preseden tim: {description}"
        )
    details = page.details_button(offer.entry, query)
    return [
        *section(page.heading(offer.entry), escape(reason), accessory=details),
        *context(page.quoted(offer.evidence), precedent),
    ]


def _question(question: str | None) -> list[Block]:
    return section(f"❓ {bold(question)}") if question else []
