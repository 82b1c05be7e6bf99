"""What each code is, or becomes, in KBLI 2025."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tools.base.language import Language
from tools.base.text import listed
from tools.kbli.catalogue import Catalogue, Entry
from tools.kbli.company import GivenCode
from tools.reference.knowledge import Knowledge
from tools.rules.findings import Change, Finding, Line, Severity, titled

# "Online booking" resembles brokerage too, so the description must name the role.
_MIDDLEMAN = re.compile(
    r"(?i)\b(agen\w*|broker\w*|realtor|intermedia\w*|marketplace|platform|aggregator|agregator"
    r"|makelar|perantara\w*|pialang|keagenan|lokapasar)\b"
)


def convert_entry(entry: Entry, knowledge: Knowledge) -> Line:
    return _convert(Line(GivenCode(entry.code), entry), knowledge)


def convert(lines: Sequence[Line], business: str | None, knowledge: Knowledge) -> list[Line]:
    """With a business, the heirs of each split are ranked by it."""
    converted = [_convert(line, knowledge) for line in lines]
    choices = [heir for line in converted if len(line.successors) > 1 for heir in line.successors]
    if not (business and choices):
        return converted
    scores = {hit.entry: hit.score for hit in knowledge.search.rank(business, choices)}
    is_middleman = bool(_MIDDLEMAN.search(business))
    return [_ranked(line, scores, is_middleman) for line in converted]


def _ranked(line: Line, scores: Mapping[Entry, float], is_middleman: bool) -> Line:
    """A brokerage heir that fits a middleman best is not set apart."""
    own_best = max((scores.get(heir, 0) for heir in line.options), default=0)
    middleman = [heir for heir in line.brokerage if is_middleman and scores.get(heir, 0) > own_best]
    options = sorted([*line.options, *middleman], key=lambda heir: -scores.get(heir, 0))
    return replace(
        line,
        options=tuple(options),
        brokerage=tuple(heir for heir in line.brokerage if heir not in middleman),
        ranked=any(heir in scores for heir in options),
    )


def _convert(line: Line, knowledge: Knowledge) -> Line:
    entry = line.entry
    if entry is None or not entry.is_leaf:
        return line
    if entry.edition == 2025:
        return replace(line, options=(entry,))
    heirs = knowledge.catalogue.heirs(entry.code)
    own = [heir for heir in heirs if not heir.is_brokerage]
    # A number that gave way mostly to brokerage was a brokerage too (a platform, an agent).
    if len(own) * 2 < len(heirs) and all(heir.code != entry.code for heir in own):
        own = heirs
    brokerage = tuple(heir for heir in heirs if heir not in own)
    options = tuple(sorted(own, key=lambda heir: heir.code != entry.code))
    change = _change(entry, knowledge.catalogue)
    return replace(line, change=change, options=options, brokerage=brokerage)


def _change(old: Entry, catalogue: Catalogue) -> Change:
    heirs = catalogue.heirs(old.code)
    if catalogue.is_reused(old.code):
        return "reused"
    if len(heirs) > 1:
        return "split"
    if heirs and len(catalogue.predecessors(heirs[0].code)) > 1:
        return "merged"
    return "unchanged" if heirs and heirs[0].code == old.code else "renumbered"


def conversion_findings(line: Line, knowledge: Knowledge, say: Language) -> Iterator[Finding]:
    catalogue, code = knowledge.catalogue, line.code
    old, new = catalogue.get(code, 2020), catalogue.get(code, 2025)
    if old is None or not old.is_leaf or not (line.change or line.assumed):
        return
    basis = knowledge.facts.rules["editions"].cite(say)
    as_2020 = line if line.change else convert_entry(old, knowledge)
    now = _choices(as_2020.options, say)
    ask = say("Confirm which edition is meant.", "Pastikan edisi yang dimaksud.")
    swap = say(f"Replace it with {now}.", f"Ganti dengan {now}.")
    if new is None:
        message = say(
            f"{titled(old)} exists only in KBLI 2020.", f"{titled(old)} hanya ada di KBLI 2020."
        )
        severity: Severity = "blocks" if line.given.edition == 2025 else "review"
        yield Finding("retired", severity, (code,), message, swap, basis)
    elif catalogue.is_reused(code):
        message = say(
            f"{code} meant “{old.title}” in KBLI 2020 (now {now}) and means “{new.title}” in 2025.",
            f"{code} berarti “{old.title}” di KBLI 2020 (kini {now}) dan “{new.title}” di 2025.",
        )
        # A number that the table links to itself leaves no heir to name.
        action = ask if line.assumed else swap if new not in line.options else _reread(say)
        yield Finding("reused_number", "review", (code,), message, action, basis)
    elif line.assumed and catalogue.is_narrowed(code):
        moved = listed(heir.code for heir in as_2020.options if heir != new)
        message = say(
            f"{code} is read as KBLI 2025, “{new.title}”. In 2020 it was the wider "
            f"“{old.title}”, parts of which are now {moved}.",
            f"{code} dibaca sebagai KBLI 2025, “{new.title}”. Di 2020 cakupannya lebih luas, "
            f"“{old.title}”, dan sebagian kini menjadi {moved}.",
        )
        yield Finding("narrowed", "note", (code,), message, ask, basis)
    if len(line.successors) > 1:
        yield _split(line, basis, say)


def _reread(say: Language) -> str:
    return say(
        "The conversion table keeps the number although its meaning changed: "
        "choose the 2025 code by the activity.",
        "Tabel konversi mempertahankan nomornya walau artinya berubah: "
        "pilih kode 2025 menurut kegiatannya.",
    )


def _choices(options: tuple[Entry, ...], say: Language) -> str:
    if len(options) == 1:
        return titled(options[0])
    codes = listed(option.code for option in options)
    return say(f"one or more of {codes}", f"satu atau lebih dari {codes}")


def _split(line: Line, basis: str, say: Language) -> Finding:
    code, count = line.code, len(line.options)
    heirs = listed(map(titled, line.options), most=4)
    if count == 1:
        message = say(f"{code} continues as {heirs}.", f"{code} berlanjut sebagai {heirs}.")
        action = ""
    else:
        order = say(", closest to the business first", ", yang terdekat dengan usaha lebih dulu")
        message = say(
            f"{code} was split into {count} codes{order if line.ranked else ''}: {heirs}.",
            f"{code} dipecah menjadi {count} kode{order if line.ranked else ''}: {heirs}.",
        )
        action = say(
            "Choose by what the company does. How OSS handles a split is not known.",
            "Pilih sesuai kegiatan perusahaan. Cara OSS menangani pemecahan belum diketahui.",
        )
    if line.brokerage:
        apart = listed(heir.code for heir in line.brokerage)
        message += say(
            f" Only a middleman would need {apart}.", f" Hanya perantara yang memerlukan {apart}."
        )
    return Finding("split", "review" if count > 1 else "note", (code,), message, action, basis)
