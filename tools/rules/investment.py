"""The investment that a foreign-owned company must plan, counted in units."""

from collections.abc import Sequence

from tools.base.language import Language
from tools.kbli.catalogue import Entry
from tools.reference.facts import Facts
from tools.rules.findings import Finding, Line, codes_of

_BY_CLASS = ("41", "42", "43", "46")
_FOOD_SERVICE = "56"


def count_units(lines: Sequence[Line]) -> int:
    return len({_unit(line.options[0]) for line in lines if line.options})


def investment_finding(lines: Sequence[Line], facts: Facts, say: Language) -> Finding:
    units, rule = count_units(lines), facts.rules["investment_per_unit"]
    total, each, capital = (
        _billions(rupiah, say)
        for rupiah in (units * rule.rupiah, rule.rupiah, facts.rules["paid_up_capital"].rupiah)
    )
    message = say(
        f"{units} investment unit{'' if units == 1 else 's'}: plan more than {total} "
        f"({each} each), and separately {capital} of paid-up capital. ",
        f"{units} unit investasi: rencanakan lebih dari {total} ({each} per unit), "
        f"dan terpisah dari itu modal disetor {capital}. ",
    )
    message += say("Assumes ", "Dengan asumsi ") + "; ".join(_assumptions(lines, facts, say)) + "."
    action = say(
        "Land and buildings count only for property, accommodation, farming, plantations, "
        "livestock and aquaculture.",
        "Tanah dan bangunan hanya dihitung untuk properti, akomodasi, pertanian, perkebunan, "
        "peternakan, dan perikanan budi daya.",
    )
    return Finding("investment", "note", codes_of(lines), message, action, rule.cite(say))


def _unit(entry: Entry) -> str:
    if entry.code.startswith(_FOOD_SERVICE) and not entry.is_brokerage:
        return _FOOD_SERVICE
    return entry.code[:4] if entry.code.startswith(_BY_CLASS) else entry.code


def _assumptions(lines: Sequence[Line], facts: Facts, say: Language) -> list[str]:
    divisions = {line.options[0].code[:2] for line in lines if line.options}
    assumed = [say("one project location", "satu lokasi proyek")]
    if divisions & set(_BY_CLASS):
        assumed.append(
            say(
                "wholesale and construction counted by their first four digits",
                "perdagangan besar dan konstruksi dihitung per empat digit awal",
            )
        )
    if _FOOD_SERVICE in divisions:
        assumed.append(
            say(
                "food and beverage service in one regency or city",
                "jasa makanan dan minuman di satu kabupaten atau kota",
            )
        )
    if any("10" <= division <= "33" for division in divisions):
        assumed.append(
            say(
                "one production line for each manufacturing code",
                "satu lini produksi per kode industri",
            )
        )
    if any(len(line.options) > 1 for line in lines):
        assumed.append(
            say("one 2025 code for each split code", "satu kode 2025 per kode yang dipecah")
        )
    if any(line.given.role == "supporting" for line in lines):
        basis = facts.rules["supporting_codes"].cite(say)
        assumed.append(
            say(
                "that supporting codes earn revenue, as one that earns "
                f"none is exempt under {basis}",
                f"kode pendukung menghasilkan pendapatan; jika tidak, dikecualikan menurut {basis}",
            )
        )
    return assumed


def _billions(rupiah: int, say: Language) -> str:
    amount = f"{rupiah / 1e9:g}"
    return say(f"Rp {amount} billion", f"Rp {amount.replace('.', ',')} miliar")
