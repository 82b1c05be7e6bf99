"""How well titles are judged and heirs are ranked, and how fast a list is converted.

python -m bench.editions [LABELLED.csv]..., with KBLI_SOURCE set. A labelled file has the columns
query and codes (KBLI 2025), as for `kbli-bot eval`.
"""

import csv
import os
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tools.kbli.catalogue import Catalogue, Edition
from tools.kbli.company import Company, GivenCode, Profile
from tools.kbli.glossary import load_glossary
from tools.kbli.official import read_official
from tools.kbli.sources import fetch_files
from tools.reference.facts import Facts
from tools.reference.knowledge import Knowledge
from tools.rules.audit import audit
from tools.rules.conversion import convert, convert_entry
from tools.rules.editions import read_editions
from tools.rules.findings import Line
from tools.search.engine import Search

Labelled = Sequence[tuple[str, list[str]]]
chance = random.Random(0)


def misread(title: str) -> str:
    return "".join(chance.choice("il1c0 ") if chance.random() < 0.08 else x for x in title)


DAMAGE: dict[str, Callable[[str], str]] = {
    "in capitals": str.upper,
    "cut at 25 letters": lambda title: title[:25],
    "without its first word": lambda title: title.partition(" ")[2],
    "abbreviated": lambda title: " ".join(f"{w[:4]}." if w[6:] else w for w in title.split()),
    "8% misread": misread,
}


def share(name: str, outcomes: Sequence[bool]) -> None:
    print(f"{name}: {sum(outcomes)} of {len(outcomes)}")


def is_doubted(code: str, title: str, edition: Edition, knowledge: Knowledge) -> bool:
    (line,), findings = read_editions([GivenCode(code, title, edition)], knowledge)
    return bool(findings) or not line.entry or line.entry.edition != edition


def titles(knowledge: Knowledge, labelled: Labelled) -> None:
    old = knowledge.catalogue.leaves(2020)
    for name, damage in DAMAGE.items():
        doubted = [is_doubted(e.code, damage(e.title), 2020, knowledge) for e in old]
        share(f"right title doubted, {name}", doubted)
    pairs = [(e, other) for e in old if (other := chance.choice(old)).code[:2] != e.code[:2]]
    for name in ("in capitals", "8% misread"):
        caught = [is_doubted(e.code, DAMAGE[name](o.title), 2020, knowledge) for e, o in pairs]
        share(f"another division's title caught, {name}", caught)
    if labelled:
        doubted = [is_doubted(codes[0], query, 2025, knowledge) for query, codes in labelled]
        share("plain description of the right code doubted", doubted)


def ranked(knowledge: Knowledge, labelled: Labelled) -> Iterator[tuple[Line, list[str]]]:
    """Each description, with each split that its right code came from."""
    for query, codes in labelled:
        for old in knowledge.catalogue.predecessors(codes[0]):
            line = convert_entry(old, knowledge)
            if not line.sole_heir and any(heir.code in codes for heir in line.options):
                yield convert([line], query, knowledge)[0], codes


def heirs(knowledge: Knowledge, labelled: Labelled) -> None:
    cases = list(ranked(knowledge, labelled))
    share("right heir first", [line.options[0].code in codes for line, codes in cases])
    proposed = [line.proposed.code in codes for line, codes in cases if line.proposed]
    share("proposed heir right", proposed)
    plausible = [any(h.code in codes for h in line.plausible) for line, codes in cases]
    share("right heir among the plausible", plausible)


def speed(knowledge: Knowledge) -> None:
    common = list(knowledge.catalogue.holders)
    lists = [
        tuple(GivenCode(code, edition=2020) for code in chance.sample(common, 10))
        for _ in range(2_000)
    ]
    start = time.process_time()
    for codes in lists:
        audit(Company(codes, Profile()), knowledge)
    print(f"audit of ten 2020 codes: {(time.process_time() - start) / len(lists) * 1e3:.2f} ms")


def main() -> None:
    official = read_official(fetch_files(os.environ["KBLI_SOURCE"]))
    catalogue = Catalogue(*official, load_glossary())
    knowledge = Knowledge(catalogue, Facts(), Search(catalogue))
    labelled = [
        (row["query"], row["codes"].split())
        for name in sys.argv[1:]
        for row in csv.DictReader(Path(name).read_text(encoding="utf-8").splitlines())
    ]
    titles(knowledge, labelled)
    if labelled:
        heirs(knowledge, labelled)
    speed(knowledge)


if __name__ == "__main__":
    main()
