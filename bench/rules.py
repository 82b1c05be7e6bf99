"""The rulebook's look-up: accuracy, false alarms and speed.

python -m bench.rules [--misses] [--fit] [DESCRIPTIONS.csv ...]

Each CSV file has a `query` column of plain business descriptions, which should find nothing.
`--fit` rewrites tools/search/data/questions_gate.toml from the parts that may be read.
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

from bench.search_weights import TALK_FILE, Example, fitted
from tools.reference.facts import Facts
from tools.reference.rulebook import Note, Notes, Rulebook
from tools.search.questions import GATE_FILE
from tools.search.questions_concepts import load_concepts

NOTES = 5000
DESCRIPTION = ["="]
# The phrasings were mended on these questions, so new ones fit less well than they suggest.
RIGHT_ANSWERS = 2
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


def talk_of_businesses() -> list[Case]:
    lines = TALK_FILE.read_text(encoding="utf-8").splitlines()
    return [(DESCRIPTION, line[2:]) for line in lines if line.startswith("1 ")]


def fit_gate(rulebook: Rulebook, cases: list[Case]) -> None:
    examples = []
    for ids, question in cases:
        ranked, signs = rulebook.topics.weigh(load_concepts().read(question), limit=3)
        right = any(rulebook.rules[at].id in ids for at, _ in ranked)
        if signs:
            examples.append(Example(signs, right, RIGHT_ANSWERS if right else 1))
    lines = [f"{sign} = {weight:.2f}\n" for sign, weight in fitted(examples).items()]
    heading = "# Written by `python -m bench.rules --fit`. Each is a sign's share of the log odds."
    GATE_FILE.write_text("".join([heading, "\n", *lines]), encoding="utf-8")


def accuracy(rulebook: Rulebook, part: str, cases: list[Case], misses: bool) -> None:
    first = three = lenient = 0
    questions = [(ids, text) for ids, text in cases if ids not in ([], DESCRIPTION)]
    for ids, question in questions:
        found = [entry.key for entry in rulebook.find(question)]
        right = bool(found) and found[0] in ids
        first += right
        three += any(key in ids for key in found)
        lenient += any(entry.key in ids for entry in rulebook.find(question, 6, lenient=True))
        if misses and not right:
            print(f"  {ids} got {found}: {question}")
    asked = len(questions)
    print(
        f"{part}: {asked} questions, first {first / asked:.1%}, in three {three / asked:.1%}, "
        f"in the model's six {lenient / asked:.1%}"
    )
    for kind, label in (("other messages", []), ("descriptions", DESCRIPTION)):
        if texts := [text for ids, text in cases if ids == label]:
            false_alarms(rulebook, f"  {kind}", texts, misses)


def with_notes(facts: Facts, cases: list[Case], misses: bool) -> None:
    """Whether a firm's notes are found, and whether they displace the rulebook's answers."""
    lines = Path(__file__).with_name("rules_notes.txt").read_text("utf-8").splitlines()
    notes: list[Note] = []
    asked = []
    for line in lines[1:]:
        question, answer, *wordings = line.split(" | ")
        notes.append(Note(len(notes), question, answer, "U1", date.today()))
        asked += [([notes[-1].key], wording) for wording in wordings]
    rulebook = Rulebook(facts, Notes(notes))
    accuracy(rulebook, f"{len(notes)} notes", asked, misses)
    sourced = [case for case in cases if not any(key.startswith("open-") for key in case[0])]
    accuracy(rulebook, "tuning, beside the notes", sourced, misses)


def false_alarms(rulebook: Rulebook, name: str, texts: list[str], misses: bool) -> None:
    alarms = [(text, found[0].key) for text in texts if (found := rulebook.find(text))]
    print(f"{name}: an entry for {len(alarms)} of {len(texts)}")
    for text, key in alarms if misses else ():
        print(f"    {key}: {text}")


def descriptions(path: Path) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return [row["query"] for row in csv.DictReader(file)]


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def speed(facts: Facts, questions: list[str]) -> None:
    # Notes in the words of the questions, so that each look-up touches many of them.
    chance, words = random.Random(0), " ".join(questions).split()

    def text(length: int) -> str:
        return " ".join(chance.choices(words, k=length))

    *written, extra = (Note(n, text(10), text(60), "U1", date.today()) for n in range(NOTES + 1))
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
    parser.add_argument("--misses", action="store_true", help="except those of the unread parts")
    parser.add_argument("--fit", action="store_true", help="fit the gate, and stop")
    arguments = parser.parse_args()
    facts, parts = Facts(), labelled()
    rulebook = Rulebook(facts)
    if arguments.fit:
        read = (case for part, cases in parts.items() if "unread" not in part for case in cases)
        fit_gate(rulebook, [*read, *talk_of_businesses()])
        return
    print(f"the first look-up of a process: {milliseconds(partial(rulebook.find, 'LKPM')):.0f} ms")
    for part, cases in parts.items():
        accuracy(rulebook, part, cases, arguments.misses and "unread" not in part)
    with_notes(facts, parts["tuning"], arguments.misses)
    for path in arguments.descriptions:
        false_alarms(rulebook, path.name, descriptions(path), arguments.misses)
    speed(facts, [question for cases in parts.values() for _, question in cases])


if __name__ == "__main__":
    main()
