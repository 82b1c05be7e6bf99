"""Yes-or-no judgements as weighted sums of signs. `python -m bench.search_weights` fits them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

WEIGHTS_FILE = Path(__file__).parent / "data" / "weights.toml"

Signs = Mapping[str, float]


@cache
def load_weights() -> Mapping[str, Signs]:
    return tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def odds(judgement: str, signs: Signs) -> float:
    """The logarithm of the odds: above zero means yes."""
    weights = load_weights()[judgement]
    return weights["base"] + sum(weights[sign] * value for sign, value in signs.items())
