"""Fits `tools/search/data/weights.toml`: `python -m bench.search_weights EVAL_DIR`.

Run it after a change to the ranking. It learns from development cases only.
"""

import argparse
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from bench.search import in_part, read_cases
from tools.kbli.catalogue import Catalogue
from tools.kbli.glossary import load_glossary
from tools.kbli.official import read_official
from tools.kbli.sources import fetch_files
from tools.search.engine import Search
from tools.search.weights import WEIGHTS_FILE, Signs

TALK_FILE = Path(__file__).parent / "data" / "talk.txt"
SHRINKAGE = 0.15
# The labelled sets hold nothing but businesses, and would drown the other talk.
SET_WEIGHTS = {"enquiries": 0.5, "field": 0.2, "survey": 0.02}


class Example(NamedTuple):
    signs: Signs
    answer: bool
    weight: float = 1.0


def fitted(examples: Sequence[Example]) -> Signs:
    """Logistic regression."""
    names = list(examples[0].signs)
    values = np.array([[1, *(example.signs[name] for name in names)] for example in examples])
    sides = np.array([1 if example.answer else -1 for example in examples])
    weights = np.array([example.weight for example in examples])

    def loss(guess: np.ndarray) -> float:
        misfit = weights @ np.logaddexp(0, -sides * (values @ guess))
        return float(misfit + SHRINKAGE * guess[1:] @ guess[1:])

    return dict(zip(["base", *names], minimize(loss, np.zeros(len(names) + 1)).x, strict=True))


def talk_examples(search: Search, folder: Path) -> Iterator[Example]:
    lines = TALK_FILE.read_text(encoding="utf-8").splitlines()[1:]
    labelled = [(line[2:], line[0] == "1", 1.0) for line in lines]
    for case in read_cases(folder):
        if in_part(case.codes, "development"):
            labelled.append((case.query, True, SET_WEIGHTS[case.group.split(",")[0]]))
    for text, answer, weight in labelled:
        if signs := search.signs_of_a_business(text):
            yield Example(signs, answer, weight)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    catalogue = Catalogue(
        *read_official(fetch_files(os.environ.get("KBLI_SOURCE"))), load_glossary()
    )
    search = Search(catalogue)
    lines = [
        "# Written by `python -m bench.search_weights`. Each is a sign's share of the log odds."
    ]
    for judgement, examples in {"describes_business": talk_examples(search, folder)}.items():
        weights = fitted(list(examples))
        lines += ["", f"[{judgement}]", *(f"{sign} = {w:.2f}" for sign, w in weights.items())]
    WEIGHTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
