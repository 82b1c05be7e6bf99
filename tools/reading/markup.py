"""Slack's formatting and emoji, which are not words."""

import re

_NAME = r":(?:[a-z0-9_+'-]{0,40}[a-z][a-z0-9_+'-]{0,40}|[+-]1|100|1234):"
_EMOJI = re.compile(
    # Between two words or numbers, colons are punctuation: "10:30:45", "a:b:c".
    rf"(?<![^\W_])(?:{_NAME}){{1,30}}|(?:{_NAME}){{1,30}}(?= ?$)"
    r"|[0-9#*]\ufe0f?\u20e3"
    r"|[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a\u231b\u23e9-\u23fa\u203c\u2049"
    r"\ufe0e\ufe0f\u200d\U000e0020-\U000e007f]+",
    re.MULTILINE,
)
_ARROW = re.compile(r":arrow_right:|[➡➔➜]")
_BLOCK_QUOTE = re.compile(r"(?m)^ {0,3}(?:>|&gt;){1,3} ?")
_PAIRS = [
    re.compile(
        rf"(?<![^\W_])(?<![/{mark}]){mark}{{1,3}}(?=[^\s{mark}])({inside}+)(?<=\S){mark}{{1,3}}(?![^\W_])"
    )
    for mark, inside in (
        (r"\*", r"[^*\n]"),
        ("~", r"[^~\n]"),
        ("_", r"(?:[^_\n]|(?<=[^\W_])_(?=[^\W_]))"),
    )
]
_QUOTED = re.compile(r'(?<!\w)["“]([^"“”\n]+)["”](?!\w)')


def without_markup(text: str) -> str:
    """Lines and tabs stay, since they shape a pasted list."""
    bare = _BLOCK_QUOTE.sub("", _ARROW.sub("→", text)).replace("`", "")
    bare = _EMOJI.sub(" ", bare)
    for pair in (*_PAIRS, _QUOTED):
        bare = pair.sub(r"\1", bare)
    return "\n".join(re.sub(" {2,}", " ", line).strip(" ") for line in bare.split("\n")).strip()
