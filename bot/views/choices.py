"""Codes on offer: search candidates, the model's answer, and a composed set."""

from bot.base.reply import Block
from bot.views.audits import permits_buttons
from bot.views.blocks import actions, bold, context, escape, fold, section
from bot.views.codes import meaning_blocks
from bot.views.drawn import view
from bot.views.page import Page
from bot.views.permit_buttons import permits_button
from bot.views.phrases import sentence
from bot.views.rules import rule_blocks
from bot.views.verdicts import verdict_blocks
from bot.views.wording import word
from tools.base.text import shorten
from tools.menu.answer import Answer, Confidence, Pick
from tools.menu.compose_codes import Composition
from tools.menu.search_codes import LEADERS, Candidate, Candidates, Group

_RULES_UNFOLDED = 3


@view.register
def _candidates(found: Candidates, page: Page) -> list[Block]:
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
        offers = _group(found.groups[0], say("Closest codes", "Kode terdekat"), page)
    else:
        offers = [
            b for g in found.groups for b in _group(g, sentence(shorten(g.activity, 100)), page)
        ]
    offers += _question(word(found.question, say) if found.question else "")
    if found.verdicts is None:
        return offers
    verdict = verdict_blocks(found.verdicts, page)
    return [*verdict.top, *offers, *verdict.fold]


@view.register
def _answer(answer: Answer, page: Page) -> list[Block]:
    said = section(escape(answer.summary), _assumption(answer.assumption, page))
    # Beside a verdict, the rules only back it up.
    unfolded = 0 if answer.verdicts else _RULES_UNFOLDED
    rules = rule_blocks(answer.rules[:unfolded], page)
    rules += fold(
        page.say("Rules relied on", "Aturan yang dipakai"),
        rule_blocks(answer.rules[unfolded:], page),
    )
    closing = [
        *_question(answer.question),
        *_doubt(answer.confidence if answer.picks else None, page),
    ]
    offers = meaning_blocks(answer.detail, page) if answer.detail else []
    for chosen in answer.picks[1:] if answer.detail else answer.picks:
        offers += _offer(chosen, answer.description, page, chosen.reason)
    # With several codes the button would not say which; each one's details have their own.
    only = answer.picks[0].entry if len(answer.picks) == 1 else None
    buttons = actions(
        permits_button(answer.picks[0].entry, page, answer.description, not only)
        if answer.picks
        else None,
        page.compare_button(answer.entries()),
        page.right_button(only, answer.description) if only else None,
    )
    if answer.verdicts is None:
        return [*said, *offers, *rules, *closing, *buttons]
    verdict = verdict_blocks(answer.verdicts, page)
    top = [*verdict.headline, *said, *verdict.table, *verdict.warnings]
    return [*top, *offers, *rules, *closing, *buttons, *verdict.fold]


@view.register
def _composition(composition: Composition, page: Page) -> list[Block]:
    say, entities = page.say, composition.entities
    verdict = verdict_blocks(composition.audit, page)
    blocks = [
        *(verdict.headline if composition.audit.lines else []),
        *section(escape(composition.summary), _assumption(composition.assumption, page)),
        *verdict.table,
        *verdict.warnings,
    ]
    if len(entities) > 1:
        blocks += section(
            bold(say(f"In {len(entities)} companies", f"Dalam {len(entities)} perusahaan")),
            *(
                f"{say('Company', 'Perusahaan')} {number}: {', '.join(e.code for e in entries)}"
                for number, entries in enumerate(entities, start=1)
            ),
        )
    for part in composition.parts:
        role = say("main", "utama") if part.role == "main" else say("supporting", "pendukung")
        lead = f"{bold(shorten(part.activity, 100))} ({role})"
        for chosen in part.picks:
            blocks += _offer(chosen, part.activity, page, part.reason, lead)
        if not part.picks:
            blocks += section(lead, escape(part.reason)) + context(
                say("No code chosen yet. Closest:", "Kode belum dipilih. Yang terdekat:"),
                *(page.titled(candidate.entry) for candidate in part.candidates),
            )
    blocks += _question(composition.question) + _doubt(composition.confidence, page)
    buttons = actions(page.save_button(), *permits_buttons(composition.audit, page))
    return [*blocks, *buttons, *verdict.fold]


def _group(group: Group, heading: str, page: Page) -> list[Block]:
    blocks = []
    for rank, candidate in enumerate(group.candidates[: group.leaders]):
        blocks += _offer(candidate, group.activity, page, lead="" if rank else bold(heading))
    rest = [page.titled(each.entry, 70) for each in group.candidates[group.leaders :]]
    blocks += context(*([page.say("Also possible:", "Mungkin juga:"), *rest] if rest else []))
    best, *_ = top = [candidate.entry for candidate in group.candidates[:LEADERS]]
    right = page.right_button(best, group.activity)
    if right:
        right["text"]["text"] += f": {best.code}"
    return blocks + actions(
        permits_button(best, page, group.activity, True), page.compare_button(top), right
    )


def _offer(
    offer: Pick | Candidate, query: str, page: Page, reason: str = "", lead: str = ""
) -> list[Block]:
    """The table above has its English name, so this gives the official title and the proof."""
    precedent = ""
    if offer.precedent:
        description = page.quoted(offer.precedent.description, 100)
        precedent = page.say(
            f"Rests on a team precedent: {description}", f"Berdasarkan preseden tim: {description}"
        )
    title = f"{page.code(offer.entry)} {escape(offer.entry.title)}"
    return [
        *section(lead, title, escape(reason), accessory=page.details_button(offer.entry, query)),
        *context(offer.evidence and f"“{escape(offer.evidence)}”", precedent),
    ]


def _assumption(assumption: str, page: Page) -> str:
    return assumption and f"_{page.say('Assuming', 'Dengan asumsi')}: {escape(assumption)}_"


def _question(question: str) -> list[Block]:
    return section(f"❓ {bold(question)}") if question else []


def _doubt(confidence: Confidence | None, page: Page) -> list[Block]:
    lines = {
        "medium": page.say(
            "Fairly sure of the code: read the quoted text before filing.",
            "Cukup yakin dengan kodenya: baca kutipannya sebelum mendaftar.",
        ),
        "low": page.say(
            "⚠️ Not certain: have a consultant review this before it goes into a deed.",
            "⚠️ Belum pasti: minta konsultan meninjaunya sebelum masuk ke akta.",
        ),
    }
    return section(lines.get(confidence or "", ""))
