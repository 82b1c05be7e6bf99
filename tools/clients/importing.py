"""Plans for the companies that a file holds: who each one is, and which codes it keeps."""

import re
from collections import defaultdict
from collections.abc import Sequence

from db import clients as stored
from db.engine import Database
from tools.base.remarks import Remark
from tools.base.text import listed, shorten
from tools.clients import lookup
from tools.clients.changes import MAX_LENGTHS, Change, CodeChange
from tools.clients.plans import left_out
from tools.kbli.company import Company
from tools.reading.names import name_key
from tools.reference.knowledge import Knowledge
from tools.rules.conversion import convert_entry
from tools.rules.findings import Line

_NUMBERED = re.compile(r"(.+)nib\d{13}")


def change_for(
    company: Company, name: str, lines: Sequence[Line], knowledge: Knowledge
) -> tuple[Change, list[Remark]]:
    """A 2025 code beside a 2020 one replaces it, if it is its heir. If not, it is left out."""
    paired = [line for line in lines if line.given.replaced_by]
    named = {code: line.code for line in paired for code in line.given.replaced_by}
    heirs: dict[str, list[str]] = defaultdict(list)
    for line in paired:
        heirs[line.code] += _heirs(line, knowledge)
    strangers = named.keys() - {code for codes in heirs.values() for code in codes}
    remarks = [
        Remark("migration.not_imported", name=name, new=code, old=named[code])
        for code in sorted(strangers)
    ]
    add = [
        CodeChange.of(line)
        for line in lines
        if not (line.given.replaced_by and heirs[line.code])
        and not (line.given.edition == 2025 and line.code in strangers)
    ]
    replaced = {old: codes for old, codes in heirs.items() if codes} or None
    fields = {"client": name, "nib": company.nib, "add": add, "heirs": replaced}
    return Change.with_profile(company.profile, **fields), remarks


def _heirs(line: Line, knowledge: Knowledge) -> list[str]:
    old = line.entry if line.entry and line.entry.edition != 2025 else None
    successors = {heir.code for heir in convert_entry(old, knowledge).successors} if old else ()
    return [code for code in line.given.replaced_by if code in successors]


async def identified(changes: Sequence[Change], db: Database) -> tuple[list[Change], list[Remark]]:
    """Each change under its client's name in the register. An NIB number outranks a name."""
    numbers = [change.nib for change in changes]
    names = {x.client.nib: x.client.name for x in await lookup.by_nibs(db, numbers)}
    namesakes = await lookup.by_names(db, (change.client for change in changes if change.nib))
    saved_keys = set(await stored.name_keys(db))
    shared = {found[1] for key in saved_keys if (found := _NUMBERED.fullmatch(key))} - saved_keys
    claims: dict[str, set[str]] = defaultdict(set)
    for change in changes:
        if change.nib and change.nib not in names:
            key = name_key(change.client)
            saved = namesakes.get(key)
            claims[key] |= set(filter(None, (change.nib, saved.client.nib if saved else None)))
    shared |= {key for key, nibs in claims.items() if len(nibs) > 1}

    result, remarks = [], []
    for change in changes:
        written, nib = change.client, change.nib
        is_shared = name_key(written) in shared
        if nib and nib not in names:
            names[nib] = _numbered(written, nib) if is_shared else written
        name = names[nib] if nib else written
        if is_shared and not nib and name_key(written) not in saved_keys:
            remarks.append(left_out(written, Remark("clients.which_namesake")))
            continue
        if nib and name_key(name) != name_key(written):
            kind = "clients.namesake" if name == _numbered(written, nib) else "clients.same_nib"
            remarks.append(Remark(kind, written=shorten(written, 130), name=name, nib=nib))
        result.append(change if name == written else change.model_copy(update={"client": name}))
    return result, remarks


def _numbered(name: str, nib: str) -> str:
    suffix = f" (NIB {nib})"
    return shorten(name, MAX_LENGTHS["name"] - len(suffix)) + suffix


def assumed_editions(changes: Sequence[Change], knowledge: Knowledge) -> list[Remark]:
    """Saving turns a guess into a fact, so the preview leads with the guesses that matter."""
    assumed = (each.code for change in changes for each in change.add if each.edition is None)
    changed = [c for c in dict.fromkeys(assumed) if knowledge.catalogue.changed_meaning(c)]
    return [Remark("clients.assumed_editions", codes=listed(changed))] if changed else []
