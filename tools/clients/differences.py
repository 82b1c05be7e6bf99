"""What differs between two versions of a client, in words."""

from dataclasses import dataclass
from typing import Literal

from tools.base.language import Language
from tools.clients.records import Client, HeldCode
from tools.rules.licensing import scale_name


@dataclass(frozen=True)
class CodeDifference:
    mark: Literal["added", "removed", "changed", "kept"]
    held: HeldCode
    detail: str


def code_differences(before: Client | None, after: Client, say: Language) -> list[CodeDifference]:
    """Every code of either version, the changed ones first."""
    old = {held.key: held for held in before.codes} if before else {}
    new = {held.key: held for held in after.codes}
    differences = []
    for key, held in (old | new).items():
        detail = standing(held, say)
        if key not in new:
            differences.append(CodeDifference("removed", held, detail))
        elif key not in old:
            differences.append(CodeDifference("added", held, detail))
        elif old[key] != held:
            differences.append(
                CodeDifference("changed", held, f"{standing(old[key], say)} → {detail}")
            )
        else:
            differences.append(CodeDifference("kept", held, detail))
    return sorted(differences, key=lambda difference: difference.mark == "kept")


def profile_differences(before: Client | None, after: Client, say: Language) -> list[str]:
    old, new = profile_fields(before or Client(name=after.name), say), profile_fields(after, say)
    return [
        f"{name}: {old[name] or '–'} → {new[name] or '–'}" for name in new if old[name] != new[name]
    ]


def profile_fields(client: Client, say: Language) -> dict[str, str]:
    ownership = {
        None: "",
        True: say("foreign (PMA)", "asing (PMA)"),
        False: say("domestic", "dalam negeri"),
    }
    return {
        say("Name", "Nama"): client.name,
        say("Ownership", "Kepemilikan"): ownership[client.foreign_owned],
        say("Scale", "Skala"): scale_name(client.scale, say) if client.scale else "",
        say("Province", "Provinsi"): client.province or "",
        say("Business", "Usaha"): client.business or "",
        "Status": say("archived", "diarsipkan") if client.archived else say("active", "aktif"),
    }


def standing(held: HeldCode, say: Language) -> str:
    role = say("main", "utama") if held.role == "main" else say("supporting", "pendukung")
    state = {
        "proposed": say("proposed", "usulan"),
        "in_deed": say("in the deed", "di akta"),
        "on_nib": say("on the NIB", "di NIB"),
    }[held.state]
    return f"{role}, {state}" + (f", “{held.note}”" if held.note else "")
