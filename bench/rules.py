"""The rulebook's look-up: accuracy, false alarms and speed.

python -m bench.rules [--misses] [DESCRIPTIONS.csv ...]

Each CSV file has a `query` column of plain business descriptions, which should find nothing.
"""

import argparse
import csv
import random
import statistics
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from tools.reference.facts import Facts
from tools.reference.rulebook import Note, Notes, Rulebook

NOTES = 5000
Case = tuple[list[str], str]


def labelled() -> dict[str, list[Case]]:
    parts: dict[str, list[Case]] = {}
    for line in Path(__file__).with_name("rules_questions.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            cases = parts[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            ids, question = line.split(" | ")
            cases.append(([] if ids == "-" else ids.split(), question))
    return parts


def accuracy(rulebook: Rulebook, part: str, cases: list[Case], misses: bool) -> None:
    first = three = lenient = alarms = 0
    for ids, question in cases:
        found = [entry.key for entry in rulebook.find(question)]
        right = bool(found) and found[0] in ids
        first += right
        three += any(key in ids for key in found)
        lenient += any(entry.key in ids for entry in rulebook.find(question, 6, lenient=True))
        alarms += bool(found) and not ids
        if misses and not right and (ids or found):
            print(f"  {ids} got {found}: {question}")
    asked = sum(bool(ids) for ids, _ in cases)
    print(
        f"{part}: {asked} questions, first {first / asked:.1%}, in three {three / asked:.1%}, "
        f"in the model's six {lenient / asked:.1%}; "
        f"an entry for {alarms} of {len(cases) - asked} others"
    )


def with_notes(facts: Facts, cases: list[Case], misses: bool) -> None:
    """Whether a firm's notes are found, and whether they displace the rulebook's answers."""
    lines = Path(__file__).with_name("rules_notes.txt").read_text("utf-8").splitlines()
    notes, asked = [], []
    for line in lines[1:]:
        question, answer, *wordings = line.split(" | ")
        notes.append(Note(len(notes), question, answer, "U1", date.today()))
        asked += [([notes[-1].key], wording) for wording in wordings]
    rulebook = Rulebook(facts, Notes(notes))
    accuracy(rulebook, f"{len(notes)} notes", asked, misses)
    sourced = [case for case in cases if not any(key.startswith("open-") for key in case[0])]
    accuracy(rulebook, "tuning, beside the notes", sourced, misses)


def false_alarms(rulebook: Rulebook, path: Path, misses: bool) -> None:
    with path.open(encoding="utf-8", newline="") as file:
        descriptions = [row["query"] for row in csv.DictReader(file)]
    alarms = [(text, found[0].key) for text in descriptions if (found := rulebook.find(text))]
    print(f"{path.name}: an entry for {len(alarms)} of {len(descriptions)} descriptions")
    if misses:
        print(*(f"  {key}: {text}" for text, key in alarms), sep="\n")


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def speed(facts: Facts, questions: list[str]) -> None:
    # Notes in the words of the questions, so that each look-up touches many of them.
    chance, words = random.Random(0), " ".join(questions).split()
    *written, extra = (
        Note(n, *(" ".join(chance.choices(words, k=k)) for k in (10, 60)), "U1", date.today())
        for n in range(NOTES + 1)
    )
    print(f"reading {NOTES} notes: {milliseconds(partial(Notes, written)):.0f} ms")
    notes = Notes(written)
    for rulebook in (Rulebook(facts), Rulebook(facts, notes)):
        times = [milliseconds(partial(rulebook.find, question)) for question in questions]
        print(
            f"a look-up with {len(rulebook.notes)} notes: median {statistics.median(times):.2f} ms,"
            f" 95th percentile {statistics.quantiles(times, n=20)[-1]:.2f} ms"
        )
    added = milliseconds(lambda: Rulebook(facts, Notes([*written, extra], notes)).find("LKPM"))
    print(f"one more note, and the next look-up: {added:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("descriptions", nargs="*", type=Path)
    parser.add_argument("--misses", action="store_true", help="except those of the unread part")
    arguments = parser.parse_args()
    facts, parts = Facts(), labelled()
    rulebook = Rulebook(facts)
    print(f"the first look-up of a process: {milliseconds(partial(rulebook.find, 'LKPM')):.0f} ms")
    for part, cases in parts.items():
        accuracy(rulebook, part, cases, arguments.misses and part != "unread")
    with_notes(facts, parts["tuning"], arguments.misses)
    for path in arguments.descriptions:
        false_alarms(rulebook, path, arguments.misses)
    speed(facts, [question for cases in parts.values() for _, question in cases])


if __name__ == "__main__":
    main()
