"""Words for what the editions did to a code, and for how a list's edition was read."""

from bot.views.wording import word
from tools.base.language import Language
from tools.base.remarks import Remark, Value
from tools.base.text import listed, shorten
from tools.reference.knowledge import Knowledge
from tools.rules.conversion import Meanings, Split
from tools.rules.editions import Contradiction, Inference
from tools.rules.findings import Change, Finding, titled

Said = tuple[list[Remark], Remark | None]
"""The sentences of a message, and the action."""


def change_name(change: Change, say: Language) -> str:
    return word(_remark(change), say)


def edition_remarks(finding: Finding, knowledge: Knowledge) -> Said | None:
    """None for a finding that is not about editions."""
    match finding.detail:
        case Meanings() as meanings:
            return _meanings(finding, meanings)
        case Split() as split:
            return _split(finding.codes[0], split)
        case Contradiction(given, entry, by_title):
            message = _remark(
                finding.kind,
                code=given.code,
                title=shorten(given.title, 80),
                by_title=by_title or "",
                stated=given.edition or "",
                meaning=entry.title,
            )
            return [message], _remark("check_edition")
        case Inference() as inference:
            return _inference(finding, inference, knowledge), _remark("state_edition")
    return None


def _remark(name: str, /, **params: Value) -> Remark:
    return Remark(f"editions.{name}", **params)


def _meanings(finding: Finding, meanings: Meanings) -> Said:
    old, new, heirs = meanings.old, meanings.new, meanings.heirs
    several = _remark("one_or_more", codes=listed(heir.code for heir in heirs))
    now = titled(heirs[0]) if len(heirs) == 1 else several
    swap, ask = _remark("replace", now=now), _remark("confirm_edition")
    if new is None:
        return [_remark("retired", old=titled(old))], swap
    moved = listed(heir.code for heir in heirs if heir != new)
    message = _remark(
        finding.kind, code=old.code, old=old.title, new=new.title, now=now, moved=moved
    )
    if meanings.assumed:
        return [message], ask
    # A number that the table links to itself leaves no heir to name.
    return [message], _remark("choose_by_activity") if new in heirs else swap


def _split(code: str, split: Split) -> Said:
    count, heirs = len(split.options), listed(map(titled, split.options), most=4)
    name = "continues" if count == 1 else "was_split_ranked" if split.ranked else "was_split"
    message = [_remark(name, code=code, count=count, heirs=heirs)]
    if split.brokerage:
        message.append(_remark("middleman", codes=listed(heir.code for heir in split.brokerage)))
    return message, _remark("choose_heir") if count > 1 else None


def _inference(finding: Finding, inference: Inference, knowledge: Knowledge) -> list[Remark]:
    clues, catalogue = dict(inference.clues), knowledge.catalogue
    if inference.edition is None:
        old, new = (listed(c for c in clues if clues[c] == edition) for edition in (2020, 2025))
        return [_remark("mixed", old=old, new=new)]
    message = [_remark("inferred", edition=inference.edition, clues=listed(clues, 4))]
    reused = [catalogue.get(code, 2020) for code in finding.codes if catalogue.is_reused(code)]
    if inference.edition == 2025 and reused:
        message.append(_remark("in_2020", meanings=listed(titled(e) for e in reused if e)))
    return message
