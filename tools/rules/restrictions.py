"""Closed fields, and the caps, reservations and closures that bind foreign-owned companies."""

from collections.abc import Iterator, Sequence

from tools.base.language import Language
from tools.kbli.catalogue import Entry
from tools.kbli.company import Profile
from tools.reference.facts import Facts, Restriction
from tools.rules.findings import Finding, Line, Severity

_FOR_EVERYONE = ("closed", "other_requirements")


def restriction_findings(
    line: Line, profile: Profile, facts: Facts, say: Language
) -> Iterator[Finding]:
    for rows in _grouped(line, line.true_options, facts):
        if _binds(rows[0], profile):
            yield _finding(line, rows, profile, say)


def rule_lines(line: Line, facts: Facts, say: Language) -> list[str]:
    """Every rule on one code, whoever the company is."""
    groups = _grouped(line, [line.sole_heir] if line.sole_heir else [], facts)
    return [f"{_state(rows, say)} {_basis(rows, say)}" for rows in groups]


def _grouped(line: Line, heirs: Sequence[Entry], facts: Facts) -> list[list[Restriction]]:
    """Rows that differ only in the activity they name read better as one."""
    rows = [row for heir in heirs for row in facts.restrictions.get(heir.code, [])]
    # A rule written for a 2020 code binds it, wherever the conversion table sends the number.
    own = facts.restrictions_2020.get(line.code, []) if line.change else []
    alike: dict[object, list[Restriction]] = {}
    for row in rows + [row for row in own if row not in rows]:
        alike.setdefault((row.rule, row.max_foreign_pct, row.region), []).append(row)
    return list(alike.values())


def _state(rows: list[Restriction], say: Language) -> str:
    activities = "; ".join(dict.fromkeys(_named_activity(row, say) for row in rows))
    statement = f"{_describe(rows[0], say)}. {say('Activity', 'Kegiatan')}: {activities}."
    if all(row.extent == "part" for row in rows):
        statement += say(
            " This binds the named activity, not the whole code.",
            " Ini mengikat kegiatan yang disebut, bukan seluruh kode.",
        )
    return statement


def _basis(rows: list[Restriction], say: Language) -> str:
    return "; ".join(dict.fromkeys(row.cite(say) for row in rows))


def _describe(row: Restriction, say: Language) -> str:
    """The rule alone, without the activity that it binds."""
    return {
        "closed": say("closed to all investment", "tertutup untuk semua penanaman modal"),
        "foreign_cap": say(
            f"foreign ownership is capped at {row.max_foreign_pct}%",
            f"kepemilikan asing paling banyak {row.max_foreign_pct}%",
        ),
        "reserved_for_msme": say(
            "reserved for cooperatives and small businesses, so not open to a PMA",
            "dialokasikan untuk koperasi dan UMKM, jadi tidak terbuka bagi PMA",
        ),
        "partnership": say(
            "needs a partnership with cooperatives or small businesses (a duty, not a ban)",
            "wajib bermitra dengan koperasi atau UMKM (kewajiban, bukan larangan)",
        ),
        "other_requirements": say("has special requirements", "memiliki persyaratan khusus"),
        "regional": say(
            f"OSS is reported to refuse new PMA licences in {row.region}",
            f"OSS dilaporkan menolak izin PMA baru di {row.region}",
        ),
        "single_purpose": say(
            "single purpose: the company may run no other line",
            "tujuan tunggal: perusahaan tidak boleh menjalankan usaha lain",
        ),
        "limited_purpose": say("limited purpose", "tujuan terbatas"),
    }[row.rule]


def _named_activity(row: Restriction, say: Language) -> str:
    activity = say(row.activity_en, row.activity_id)
    condition = say(row.condition_en, row.condition_id).rstrip(".")
    return f"{activity} ({condition})" if condition else activity


def _binds(row: Restriction, profile: Profile) -> bool:
    if row.rule in ("single_purpose", "limited_purpose"):
        return False
    if row.region and profile.locations and row.region not in profile.provinces:
        return False
    return row.rule in _FOR_EVERYONE or bool(profile.foreign_owned)


def _finding(line: Line, rows: list[Restriction], profile: Profile, say: Language) -> Finding:
    first = rows[0]
    whole = any(row.extent == "whole" for row in rows)
    message = f"{line.name_as([row.code or '' for row in rows], say)}: {_state(rows, say)}"
    severity: Severity = "review"
    action = say(
        "Check whether the company does this, and the current rule, before filing.",
        "Periksa apakah perusahaan melakukannya, serta aturan terkini, sebelum mendaftar.",
    )
    if first.rule == "closed" and whole and first.confidence == "high" and len(line.options) == 1:
        severity, action = "blocks", say("Remove this code.", "Hapus kode ini.")
    elif first.rule in ("partnership", "other_requirements"):
        severity = "note"
    elif first.region and not profile.locations:
        severity = "note"
        action = say(
            f"The province is not known; this matters only in {first.region}.",
            f"Provinsi belum diketahui; ini hanya berlaku di {first.region}.",
        )
    return Finding(first.rule, severity, (line.code,), message, action, _basis(rows, say))
