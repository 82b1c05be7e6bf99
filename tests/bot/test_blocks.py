from hypothesis import given, strategies

from bot.slack.incoming import read_message
from bot.views.blocks import bold, context, escape, notification, section, split
from tests.fakes.slack_blocks import block_error, hazards

pieces = [
    "<!channel>",
    "<@U1>",
    "@here",
    "https://a.example",
    "*",
    "_",
    "&",
    "é" * 700,
    "\n",
    "&" * 900,
]
nasty = strategies.lists(strategies.sampled_from(pieces) | strategies.text(), max_size=8).map(
    "".join
)


@given(strategies.lists(nasty, min_size=1, max_size=40))
def test_any_text_makes_valid_quiet_messages(texts):
    blocks = [
        b for text in texts for b in (*section(bold(text), escape(text)), *context(escape(text)))
    ]
    messages = split(blocks)
    assert [block for message in messages for block in message] == blocks
    for message in messages:
        assert block_error(message) is None
        assert list(hazards(message, notification(message))) == []


def test_text_cannot_format_itself_or_start_a_line():
    assert escape("*a* _b_ snake_case\n✅ Saved") == "∗a∗ ＿b＿ snake_case ✅ Saved"


def test_tokens_become_what_was_typed():
    text = "<@UBOT> <tel:6219946511|62199 46511> <mailto:a@b.c|a@b.c> R&amp;D &amp;lt; <http://x.id|x.id>"
    assert read_message({"text": text, "ts": "1"}, "UBOT").text == "62199 46511 a@b.c R&D &lt; x.id"
