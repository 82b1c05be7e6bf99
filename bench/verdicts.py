"""How fast verdicts are, and how long an audit reads. Needs KBLI_SOURCE, and no database."""

import os
import random
import statistics
import time
from collections.abc import Callable

from bot.views.audits import audit_view
from bot.views.page import Page
from tests.fakes.slack_blocks import lines
from tools.base.language import Language
from tools.kbli.catalogue import Catalogue
from tools.kbli.company import Company, GivenCode, Place, Profile
from tools.kbli.glossary import load_glossary
from tools.kbli.official import read_official
from tools.kbli.sources import fetch_files
from tools.reference.facts import Facts
from tools.reference.knowledge import Knowledge
from tools.rules.audit import audit
from tools.rules.verdict import verdict
from tools.search.engine import Search

BALI = Profile(foreign_owned=True, locations=(Place("Bali"),))


def milliseconds(work: Callable[[], object], times: int) -> float:
    taken = []
    for _ in range(times):
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    return statistics.median(taken) * 1000


def official_knowledge() -> Knowledge:
    catalogue = Catalogue(*read_official(fetch_files(os.environ["KBLI_SOURCE"])), load_glossary())
    return Knowledge(catalogue, Facts(), Search(catalogue))


def main() -> None:
    knowledge = official_knowledge()
    leaves = knowledge.catalogue.leaves()
    chance, page = random.Random(1), Page(knowledge, Language.EN)

    def company(size: int) -> Company:
        return Company(tuple(GivenCode(e.code) for e in chance.sample(leaves, size)), BALI)

    def statuses() -> list[object]:
        return [(o := verdict(e, BALI, knowledge).ownership) and o.status for e in leaves]

    def length() -> int:
        return len("\n".join(lines(audit_view(audit(company(3), knowledge), page)[0], False)))

    long = audit(company(500), knowledge)
    print(f"Filter {len(leaves):,} codes: {milliseconds(statuses, 15):.1f} ms (target 20)")
    ten = milliseconds(lambda: audit(company(10), knowledge), 200)
    print(f"Audit ten codes: {ten:.2f} ms (target 5)")
    print(f"Draw an audit of 500 codes: {milliseconds(lambda: audit_view(long, page), 9):.1f} ms")
    lengths = [length() for _ in range(1000)]
    print(
        f"Three codes, before unfolding: {statistics.median(lengths):.0f} characters at the "
        f"median, {max(lengths):,} at most (target 1,100)"
    )


if __name__ == "__main__":
    main()
