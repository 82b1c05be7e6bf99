import re
import tomllib
from typing import get_args

import pytest

from tools.kbli.glossary import GLOSSARY_DIR, Kind, load_glossary


def test_it_has_as_many_codes_as_kbli_2025():
    assert len(load_glossary()) == 1559


def test_it_covers_every_official_code_and_no_other(official_catalogue):
    assert set(load_glossary()) == {entry.code for entry in official_catalogue.leaves()}


def test_every_code_has_names_terms_and_a_kind():
    for code, gloss in load_glossary().items():
        assert gloss.english and gloss.indonesian, code
        assert gloss.english_terms and gloss.indonesian_terms, code
        assert gloss.kind in get_args(Kind), code


@pytest.mark.parametrize(("division", "kind"), [("46", "wholesales"), ("47", "retails")])
def test_a_trade_code_is_of_its_division_s_kind(division, kind):
    kinds = {gloss.kind for code, gloss in load_glossary().items() if code.startswith(division)}
    assert kinds == {kind, "brokers"}


def test_each_file_holds_its_own_division_and_says_who_wrote_it():
    for path in GLOSSARY_DIR.glob("*.toml"):
        text = path.read_text(encoding="utf-8")
        assert text.startswith("# Model-written"), path.name
        assert all(re.fullmatch(rf"{path.stem}\d{{3}}", code) for code in tomllib.loads(text))
