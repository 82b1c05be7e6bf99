"""A client's record, and the differences between two, in words."""

from bot.views.findings import scale_name
from tools.base.language import Language
from tools.clients.differences import CodeDifference
from tools.clients.records import Client, HeldCode


def difference_detail(difference: CodeDifference, say: Language) -> str:
    return " → ".join(standing(held, say) for held in (difference.was, difference.held) if held)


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
    share = f", {client.foreign_share:g}%" if client.foreign_share else ""
    places = "; ".join(map(str, client.locations))
    return {
        say("Name", "Nama"): client.name,
        "NIB": client.nib or "",
        say("Ownership", "Kepemilikan"): ownership[client.foreign_owned] + share,
        say("Scale", "Skala"): scale_name(client.scale, say) if client.scale else "",
        say("Location", "Lokasi"): places or client.province or "",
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
    if held.licensed_as:
        state = f"{say('on the NIB as', 'di NIB sebagai')} {held.licensed_as}"
    note = held.note and f"“{held.note}”"
    return ", ".join(filter(None, (role, state, held.scope, held.licence_status, note)))
