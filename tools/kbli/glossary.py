"""Our own, unofficial names and everyday terms for each KBLI 2025 code."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

GLOSSARY_DIR = Path(__file__).parent / "data" / "glossary"

Kind = Literal[
    "grows", "extracts", "makes", "builds", "wholesales",
    "retails", "rents", "repairs", "brokers", "serves",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Gloss:
    english: str
    indonesian: str
    kind: Kind
    english_terms: tuple[str, ...]
    indonesian_terms: tuple[str, ...]


@cache
def load_glossary() -> Mapping[str, Gloss]:
    return {
        code: Gloss(
            row["en"], row["id"], row["kind"], _terms(row["terms_en"]), _terms(row["terms_id"])
        )
        for path in sorted(GLOSSARY_DIR.glob("*.toml"))
        for code, row in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


def _terms(joined: str) -> tuple[str, ...]:
    return tuple(term.strip() for term in joined.split(";") if term.strip())
