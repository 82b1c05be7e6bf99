"""Accuracy and speed of search beside plain bm25s: `python -m bench.search EVAL_DIR`.

The official files come from KBLI_SOURCE. Cases are split by a hash of their label. Read misses
only in the development part (`--misses`), so that the held-back part stays a fair test.
"""

import argparse
import csv
import json
import os
import pickle
import re
import statistics
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import bm25s  # type: ignore[import-untyped]

from bench.search_briefs import Marked, Span, marked_briefs, outcomes, pairs, singles
from tools.kbli.catalogue import Catalogue
from tools.kbli.glossary import load_glossary
from tools.kbli.notes import parse_notes
from tools.kbli.official import read_official
from tools.kbli.sources import fetch_files
from tools.search.engine import Precedent, Search
from tools.search.evaluation import Accuracy, Case, score
from tools.search.evidence import covering_clauses
from tools.search.fit import check_fit

T = TypeVar("T")
QUOTATIONS_FILE = Path(__file__).parent / "data" / "quotations.txt"
TALK_FILE = Path(__file__).parent / "data" / "talk.txt"
PARTS = ("development", "held back", "whole")


class Baseline:
    """bm25s with its defaults, over each code's title and description."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._entries = catalogue.leaves()
        self._bm25 = bm25s.BM25()
        texts = [f"{entry.title} {entry.description}" for entry in self._entries]
        self._bm25.index(bm25s.tokenize(texts, show_progress=False), show_progress=False)

    def find(self, query: str) -> list[str]:
        tokens = bm25s.tokenize(query, show_progress=False)
        found, _ = self._bm25.retrieve(tokens, k=15, show_progress=False)
        return [self._entries[at].code for at in found[0]]

    def rank(self, case: Case) -> int | None:
        return next((n for n, c in enumerate(self.find(case.query), 1) if c in case.codes), None)


def in_part(codes: frozenset[str], part: str) -> bool:
    development = zlib.crc32(min(codes).encode()) % 10 < 6
    return part == "whole" or development == (part == "development")


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_cases(folder: Path) -> Iterator[Case]:
    for name in ("enquiries", "field", "survey"):
        for row in read_rows(folder / f"{name}.csv"):
            group = f"{name}, {row['lang']}" if name == "enquiries" else name
            yield Case(row["query"], frozenset(row["codes"].split()), group)


def read_briefs(folder: Path) -> Iterator[Marked]:
    for line in (folder / "briefs.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        yield Marked(row["brief"], [Span(sorted(each["codes"])) for each in row["activities"]])


def print_table(title: str, rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}")
    for label, *cells in rows:
        print(f"{label:44}", *(f"{cell:>25}" for cell in cells))


def shown(accuracy: Accuracy) -> str:
    return f"{accuracy.top1:.2f} / {accuracy.top5:.2f} / {accuracy.top15:.2f} ({accuracy.n})"


def share(outcomes: Sequence[bool]) -> str:
    return f"{statistics.fmean(outcomes):.2f} ({len(outcomes)})" if outcomes else "-"


def accuracy_rows(search: Search, cases: Sequence[Case]) -> Iterator[list[str]]:
    for group in sorted({case.group for case in cases}):
        parts = ([c for c in cases if c.group == group and in_part(c.codes, p)] for p in PARTS)
        yield [group, *(shown(score(search, part).overall) for part in parts)]


def baseline_rows(baseline: Baseline, cases: Sequence[Case]) -> Iterator[list[str]]:
    for group in sorted({case.group for case in cases}):
        ranks = [baseline.rank(case) for case in cases if case.group == group]
        yield [group, shown(Accuracy.of(ranks))]


def message_rows(
    search: Search, catalogue: Catalogue, parts: Iterable[Sequence[Marked]]
) -> Iterator[list[str]]:
    found = [outcomes(search, catalogue, part) for part in parts]
    for measure in found[-1]:
        yield [measure, *(share(each.get(measure, ())) for each in found)]


def messages(folder: Path, cases: Sequence[Case]) -> dict[str, list[list[Marked]]]:
    """Each set's development part and held-back part."""
    given, ours = list(read_briefs(folder)), list(marked_briefs())
    found: dict[str, list[list[Marked]]] = defaultdict(list)
    for part in PARTS[:2]:
        own = [case for case in cases if in_part(case.codes, part)]
        found["Briefs"].append(
            [b for b in given if in_part(frozenset(b.activities[0].codes), part)]
        )
        for name, is_single in (("Our briefs", False), ("Our single activities", True)):
            fitting = (b for b in ours if b.is_development == (part == "development"))
            found[name].append([b for b in fitting if (len(b.activities) == 1) == is_single])
        found["Two everyday names"].append(list(pairs([c for c in own if c.group == "field"], 400)))
        found["Enquiries"].append(singles([c for c in own if c.group.startswith("enquiries")]))
    return found


def quotation_row(search: Search, catalogue: Catalogue) -> list[str]:
    """A third of the cases is held back. One whose words the code's text lacks is left out."""
    found: dict[bool, list[bool]] = {False: [], True: []}
    for line in QUOTATIONS_FILE.read_text(encoding="utf-8").splitlines()[1:]:
        code, query, words = line.split("|", 2)
        entry, pattern = catalogue.get(code), re.compile(words, re.IGNORECASE)
        if entry and any(map(pattern.search, covering_clauses(entry, catalogue))):
            held_back = zlib.crc32(query.encode()) % 3 == 0
            found[held_back].append(bool(pattern.search(search.evidence(entry, query))))
    return ["the supporting words are quoted", *map(share, found.values())]


def talk_rows(search: Search, cases: Sequence[Case]) -> Iterator[list[str]]:
    """The weights were fitted on the other talk, and on each set's development part."""
    other = [
        line[2:] for line in TALK_FILE.read_text(encoding="utf-8").splitlines() if line[0] == "0"
    ]
    yield ["other talk", share(list(map(search.describes_business, other)))]
    for group in sorted({case.group for case in cases}):
        parts = ([c for c in cases if c.group == group and in_part(c.codes, p)] for p in PARTS[:2])
        yield [group, *(share([search.describes_business(c.query) for c in own]) for own in parts)]


def timed(label: str, call: Callable[[T], object], inputs: Iterable[T]) -> list[str]:
    times = []
    for each in inputs:
        start = time.process_time()
        call(each)
        times.append(1000 * (time.process_time() - start))
    return [
        label,
        f"{statistics.median(times):.2f}",
        f"{sorted(times)[len(times) * 95 // 100]:.2f}",
    ]


def speed_rows(
    catalogue: Catalogue, precedents: Sequence[Precedent], queries: list[str], briefs: list[str]
) -> Iterator[list[str]]:
    def build(_: int) -> Search:
        parse_notes.cache_clear()
        return Search(catalogue)

    search, baseline = build(0), Baseline(catalogue)
    taught = search.with_precedents(precedents)
    held = catalogue.leaves()[::150]
    firsts = [(hit.entry, query) for query in queries[:200] for hit in search.find(query, 3)]
    yield timed("build the index", build, range(3))
    yield timed("build the index, bm25s", Baseline, [catalogue] * 3)
    yield timed(f"add {len(precedents):,} precedents", search.with_precedents, [precedents] * 3)
    many = [replace(p, id=n) for n, p in enumerate([*precedents] * 5)]
    crowded = search.with_precedents(many[:-1])
    yield timed(f"one more precedent among {len(many):,}", crowded.with_precedents, [many] * 5)
    yield timed("one fewer", crowded.with_precedents, [many[1:-1]] * 5)
    yield timed("load from a pickle", pickle.loads, [pickle.dumps(taught)] * 3)
    yield timed("find", search.find, queries)
    yield timed("find, bm25s", baseline.find, queries)
    yield timed("find, with precedents", taught.find, queries)
    yield timed("evidence", lambda first: search.evidence(*first), firsts)
    yield timed("describes_business", search.describes_business, queries)
    yield timed("activities of a brief", search.activities, briefs * 5)
    # Each differs, because search remembers its last few messages.
    long_messages = [" ".join(queries[start:])[:8000] for start in range(5)]
    yield timed("activities of 8,000 characters", search.activities, long_messages)
    yield timed("check_fit", lambda brief: check_fit(search, brief, held), briefs * 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", type=int, default=0, help="print this many development misses")
    arguments = parser.parse_args()
    official = read_official(fetch_files(os.environ.get("KBLI_SOURCE")))
    catalogue = Catalogue(*official, load_glossary())
    cases, briefs = list(read_cases(arguments.folder)), list(read_briefs(arguments.folder))
    rows = read_rows(arguments.folder / "precedents.csv")
    precedents = [Precedent(n, row["description"], row["code"]) for n, row in enumerate(rows)]
    search = Search(catalogue)
    unofficial = Search(Catalogue((), (), catalogue.glossary))

    header = ["top-1 / top-5 / top-15 (cases)", *PARTS]
    print_table("Search", [header, *accuracy_rows(search, cases)])
    print_table("With precedents", accuracy_rows(search.with_precedents(precedents), cases))
    print_table("On the glossary alone", accuracy_rows(unofficial, cases))
    print_table("Plain bm25s, whole", baseline_rows(Baseline(catalogue), cases))
    for name, parts in messages(arguments.folder, cases).items():
        print_table(name, message_rows(search, catalogue, parts))
    print_table("Quotations", [quotation_row(search, catalogue)])
    print_table("Taken for a business", talk_rows(search, cases))
    speeds = speed_rows(catalogue, precedents, [c.query for c in cases], [b.text for b in briefs])
    print_table("Speed", [["milliseconds of CPU", "median", "95th percentile"], *speeds])
    development = [case for case in cases if in_part(case.codes, "development")]
    for miss in score(search, development).misses[: arguments.misses]:
        print(miss.rank, miss.case.query, *miss.case.codes, "got", miss.first and miss.first.code)


if __name__ == "__main__":
    main()
