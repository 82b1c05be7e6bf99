"""Words for remarks and problems: one file for each area, one entry for each kind."""

import tomllib
from functools import cache
from pathlib import Path

from tools.base.language import Language
from tools.base.remarks import Remark


def word(remark: Remark, say: Language) -> str:
    """Plain text, which a view still has to escape."""
    area, _, name = remark.kind.partition(".")
    params = {
        key: word(value, say) if isinstance(value, Remark) else value
        for key, value in remark.params
    }
    return entries(area)[name][say].format_map(params)


@cache
def entries(area: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name(f"{area}.toml").read_text(encoding="utf-8"))
