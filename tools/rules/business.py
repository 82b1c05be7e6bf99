"""A list against the business that it is meant to describe."""

from collections.abc import Iterator, Sequence

from tools.base.language import Language
from tools.base.text import listed, shorten
from tools.kbli.catalogue import Entry
from tools.reference.knowledge import Knowledge
from tools.rules.findings import Finding, Line, titled
from tools.search.fit import check_fit


def business_findings(
    lines: Sequence[Line],
    business: str,
    should_have: Sequence[Entry],
    knowledge: Knowledge,
    say: Language,
) -> Iterator[Finding]:
    """`should_have` is the model's choice of codes. Search looks for what it has missed."""
    basis = say("the business description, against KBLI 2025", "uraian usaha, terhadap KBLI 2025")
    held = list(dict.fromkeys(entry for line in lines for entry in line.options + line.brokerage))
    fit = check_fit(knowledge.search, business, [*held, *should_have])
    if not fit.understood and not should_have:
        message = say(
            "I recognise no business activity in the description, so the fit was not checked.",
            "Saya tidak mengenali kegiatan usaha dalam uraian, jadi kesesuaian tidak diperiksa.",
        )
        action = say("Say what the company does.", "Uraikan kegiatan perusahaan.")
        yield Finding("fit_unknown", "note", (), message, action, basis)
    supported = set(held) - set(fit.unsupported) | set(should_have)
    for line in lines:
        if line.entry and line.options and supported.isdisjoint(line.options):
            message = say(
                f"Nothing in the description supports {titled(line.entry)}.",
                f"Tidak ada bagian uraian yang mendukung {titled(line.entry)}.",
            )
            action = say(
                "Ask whether the company does this.", "Tanyakan apakah perusahaan melakukannya."
            )
            yield Finding("unrelated", "review", (line.code,), message, action, basis)

    for entry in should_have:
        if entry not in held:
            message = say(
                f"The business seems to need {titled(entry)}, which the list lacks.",
                f"Usaha ini tampaknya memerlukan {titled(entry)}, yang belum ada di daftar.",
            )
            action = say("Consider adding it.", "Pertimbangkan untuk menambahkannya.")
            yield Finding("missing_activity", "review", (entry.code,), message, action, basis)
    for activity in fit.uncovered:
        candidates = [hit.entry for hit in activity.hits[:3]]
        text, names = shorten(activity.text, 120), listed(map(titled, candidates))
        message = say(f"No code covers “{text}”.", f"Tidak ada kode yang mencakup “{text}”.")
        action = say(f"Candidates: {names}.", f"Kandidat: {names}.")
        codes = tuple(entry.code for entry in candidates)
        yield Finding("missing_activity", "review", codes, message, action, basis)
