"""Words for what the editions did to a code, and for how a list's edition was read."""

from bot.views.conversions import moved_activity, plain_name, what_decides, why_first
from bot.views.wording import word
from tools.base.language import Language
from tools.base.remarks import Remark, Value
from tools.base.text import listed, shorten
from tools.reference.knowledge import Knowledge
from tools.rules.conversion import Meanings, Split
from tools.rules.editions import Contradiction, Inference
from tools.rules.findings import Change, Finding, Line, titled

Said = tuple[list[Remark], Remark | None]
"""The sentences of a message, and the action."""


def change_name(change: Change, say: Language) -> str:
    return word(_remark(change), say)


def edition_remarks(finding: Finding, knowledge: Knowledge, say: Language) -> Said | None:
    """None for a finding that is not about editions."""
    match finding.detail:
        case Meanings() as meanings:
            return _meanings(finding, meanings, knowledge, say)
        case Split(line):
            return _split(line, knowledge, say)
        case Contradiction() as contradiction:
            return _contradiction(finding, contradiction)
        case Inference() as inference:
            return _inference(finding, inference, knowledge), _remark("state_edition")
    return None


def is_plain_from_the_row(note: Finding) -> bool:
    """Beside "old → new", only a moved side line, a new meaning or KBLI 2017 is news."""
    if isinstance(note.detail, Split):
        return not note.detail.line.fringe
    if not isinstance(note.detail, Meanings) or (old := note.detail.old).entry is None:
        return False
    return old.entry.edition == 2020 and (note.kind == "retired" or not old.sole_heir)


def _remark(name: str, /, **params: Value) -> Remark:
    return Remark(f"editions.{name}", **params)


def _meanings(finding: Finding, meanings: Meanings, knowledge: Knowledge, say: Language) -> Said:
    line, new = meanings.old, meanings.new
    old, heirs = line.entry, line.options
    if old is None:
        return [], None
    several = _remark("one_or_more", codes=listed((heir.code for heir in heirs), 4))
    now = titled(heirs[0]) if len(heirs) == 1 else several
    action = _remark("replace", now=now) if heirs else _remark("choose_heir")
    action = _remark("confirm_edition") if meanings.assumed else action
    if old.edition == 2017:
        through = listed(map(titled, knowledge.catalogue.in_2020(old)), 3)
        message = [_remark("from_2017", code=old.code, through=through, now=now)]
        return [*message, _remark("now_means", new=new.title)] if new else message, action
    if new is None:
        return [_remark("retired", old=titled(old), now=now)], action
    if move := next((each for each in line.moves if each.share in ("most", "all")), None):
        # Its old and new titles may hardly differ, so both meanings are given in our own words.
        usual, means = say(move.english, move.indonesian), plain_name(new, knowledge, say)
        said = _remark("moved", code=old.code, activity=usual, now=move.new, new=means)
        return [said], action if meanings.assumed else _remark("replace_if", now=move.new)
    moved = listed(heir.code for heir in heirs if heir != new)
    said = _remark(finding.kind, code=old.code, old=old.title, new=new.title, now=now, moved=moved)
    return [said], action


def _split(line: Line, knowledge: Knowledge, say: Language) -> Said:
    if heir := line.sole_heir:
        message = [_remark("stays" if heir.code == line.code else "continues", **_pair(line))]
    else:
        heirs, count = what_decides(line, knowledge, say), len(line.options)
        message = [_remark("was_split", code=line.code, count=count, heirs=heirs)]
    if line.brokerage:
        message.append(_remark("middleman", codes=listed(heir.code for heir in line.brokerage)))
    message += [
        _remark("side_line", activity=moved_activity(line, each, say), code=each.code)
        for each in line.fringe
    ]
    if line.sole_heir:
        return message, None
    if line.proposed:
        return message, _remark("likeliest", code=line.proposed.code, why=why_first(line, say))
    return message, _remark("choose_heir")


def _pair(line: Line) -> dict[str, str]:
    return {"code": line.code, "heir": line.options[0].code}


def _contradiction(finding: Finding, contradiction: Contradiction) -> Said:
    given, entry, says = contradiction.given, contradiction.entry, contradiction.title
    message = _remark(
        "other_activity" if says.other_activity else finding.kind,
        code=given.code,
        title=shorten(given.title, 80),
        by_title=says.edition(entry.edition) or "",
        stated=given.edition or "",
        read=entry.edition,
        meaning=entry.title,
    )
    if says.other_activity:
        return [message], _remark("check_number", closest=titled(says.other_activity))
    return [message], _remark("check_edition")


def _inference(finding: Finding, inference: Inference, knowledge: Knowledge) -> list[Remark]:
    clues, catalogue = dict(inference.clues), knowledge.catalogue
    if inference.edition is None:
        old, new = (listed(c for c in clues if (clues[c] == 2025) is now) for now in (False, True))
        edition = "/".join(map(str, sorted(set(clues.values()) - {2025})))
        return [_remark("mixed", old=old, new=new, edition=edition)]
    message = [_remark("inferred", edition=inference.edition, clues=listed(clues, 4))]
    reused = [catalogue.get(code, 2020) for code in finding.codes if catalogue.is_reused(code)]
    if inference.edition == 2025 and reused:
        message.append(_remark("in_2020", meanings=listed(titled(e) for e in reused if e)))
    return message
