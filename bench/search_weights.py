"""Fits `tools/search/data/weights.toml`: `python -m bench.search_weights EVAL_DIR`.

Run it after a change to the ranking. It learns from development cases only.
"""

import argparse
import os
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from bench.search import TALK_FILE, in_part, read_cases
from bench.search_briefs import Marked, joined, marked_briefs, pairs, singles
from tools.kbli.catalogue import Catalogue
from tools.kbli.glossary import Gloss, load_glossary
from tools.kbli.official import read_official
from tools.kbli.sources import fetch_files
from tools.search.engine import Search
from tools.search.evaluation import Case
from tools.search.fit import POSSIBLY_APART, signs_of_a_gap
from tools.search.weights import WEIGHTS_FILE, Signs, load_weights
from tools.search.words import Token

SHRINKAGE = 0.15
STRAYS = 0.15
FALSE_ALARM = 2.5
"""What a false alarm costs, beside 1 for a missed activity: one spoils a whole list."""
KEPT_TERMS = 0.6
# The labelled sets hold nothing but businesses, and would drown the other talk.
SET_WEIGHTS = {"enquiries": 1.0, "field": 0.2, "survey": 0.02}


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


def briefs(folder: Path) -> list[Marked]:
    cases = [case for case in read_cases(folder) if in_part(case.codes, "development")]
    field = [case for case in cases if case.group == "field"]
    enquiries = [case for case in cases if case.group.startswith("enquiries")]
    ours = [brief for brief in marked_briefs() if brief.is_development]
    phrases = [
        Case(b.text[s.start : s.end], frozenset(s.codes[:1]), "")
        for b in ours
        for s in b.activities
    ]
    return [
        *(brief._replace(weight=3) for brief in ours),
        *(brief._replace(weight=0.7) for brief in pairs(field, 500)),
        *(brief._replace(weight=0.15) for brief in joined(phrases + enquiries, 200)),
        *singles(field),
        *(brief._replace(weight=3) for brief in singles(enquiries)),
    ]


def thinned(glossary: Mapping[str, Gloss]) -> dict[str, Gloss]:
    """The glossary knows the development cases too well. Thinned, it errs as on new ones."""
    chance = random.Random(0)

    def some(terms: Sequence[str]) -> tuple[str, ...]:
        return tuple(term for term in terms if chance.random() < KEPT_TERMS)

    return {
        code: replace(
            gloss,
            english_terms=some(gloss.english_terms),
            indonesian_terms=some(gloss.indonesian_terms),
        )
        for code, gloss in glossary.items()
    }


def split_examples(search: Search, briefs: Sequence[Marked]) -> list[Example]:
    examples = []
    for brief in briefs:

        def judge(signs: Signs, before: Token, after: Token, brief: Marked = brief) -> float:
            first, second = brief.activity_at(before.start), brief.activity_at(after.start)
            if first is not None:  # a label is dropped later, by its form
                examples.append(Example(signs, second not in (first, None), brief.weight))
            return 1 if first is None or second not in (first, None) else signs["announced"] - 2

        search.judge_splits(brief.text, judge)
    return examples


def gap_examples(
    search: Search, catalogue: Catalogue, briefs: Sequence[Marked]
) -> Iterator[Example]:
    """Each brief with its right list, and without each code. Real lists hold strays too."""
    chance, leaves = random.Random(0), catalogue.leaves()
    for brief in briefs:
        whole, parts = search.read(brief.text, POSSIBLY_APART)
        spans = [brief.activities_in(part.text) for part in parts]
        codes = [catalogue.get(activity.codes[0]) for activity in brief.activities]
        for gone in [-1, *range(len(codes))] if parts else ():
            held = [entry for at, entry in enumerate(codes) if entry and at != gone]
            held += chance.sample(leaves, 3 if chance.random() < STRAYS else 0)
            for at, (signs, span) in enumerate(
                zip(signs_of_a_gap(whole, parts, held), spans, strict=True)
            ):
                if gone == -1:
                    yield Example(signs, False, FALSE_ALARM * brief.weight)
                elif span == [gone] and held and spans.index(span) == at:
                    yield Example(signs, True, brief.weight)


def save(judgements: Mapping[str, Signs]) -> None:
    lines = ["# Written by `python -m bench.search_weights`: what each sign adds to the log odds."]
    for judgement, weights in judgements.items():
        lines += ["", f"[{judgement}]", *(f"{sign} = {w:.2f}" for sign, w in weights.items())]
    WEIGHTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")
    load_weights.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    official, glossary = read_official(fetch_files(os.environ.get("KBLI_SOURCE"))), load_glossary()
    catalogues = [Catalogue(*official, terms) for terms in (glossary, thinned(glossary))]
    searches, marked = list(map(Search, catalogues)), briefs(folder)
    judgements = {
        "describes_business": fitted([e for s in searches for e in talk_examples(s, folder)]),
        "new_activity": fitted([e for s in searches for e in split_examples(s, marked)]),
    }
    save({**load_weights(), **judgements})  # the gaps are found in the newly split briefs
    gaps = [e for search in searches for e in gap_examples(search, catalogues[0], marked)]
    save({**judgements, "uncovered": fitted(gaps)})


if __name__ == "__main__":
    main()
