"""The manual's commands and examples do what it says, on the official catalogue."""

import json
import re
import shlex
from pathlib import Path

import pytest

from bot.base.request import Request
from bot.base.settings import Settings
from bot.cli.terminal import Terminal
from bot.turn.app import open_app
from bot.views.guide import help_view
from bot.views.wording import entries
from tools.base.language import Language

ROOT = Path(__file__).parents[2]
USING = (ROOT / "docs/using.md").read_text(encoding="utf-8")
COMMANDS = re.findall(r"(?m)^\| `([^`]+)` \| `([^`]+)` \|", USING.partition("## Commands")[2])
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


async def test_every_command_and_example_is_answered(new_database, official_source, tmp_path):
    settings = Settings(database_url=new_database(empty=True), kbli_data_dir=tmp_path)
    async with open_app(settings) as app:
        await app.library.ensure_catalogue(official_source)

        async def take(text):
            return (await Terminal(app).take(Request.typed(text))).columns

        for change in (
            "save 62019 for PT Contoh",
            "save 62199 for PT Lama",
            "archive PT Lama",
            "remember that zorbing is 93299",
        ):
            await Terminal(app).decide((await take(change))["memory"].proposals[0], True)

        assert len(COMMANDS) > 30
        expected, taken = {}, {}
        for pair in COMMANDS:
            turns = [await take(text) for text in pair]
            for text, language, turn in zip(pair, Language, turns, strict=True):
                expected[text] = ("command", "answered", turns[0]["kind"], language)
                taken[text] = (
                    *map(turn.get, ("route", "ending", "kind")),
                    turn["memory"].state.language,
                )
        assert taken == expected

        examples = re.findall(r"(?m)^> @kbli (.+)", USING)
        shown = [json.dumps((await take(text))["memory"].shown) for text in examples]
        for code, recap in zip(("47401", "93116", "56303", "lkpm-when"), shown, strict=True):
            assert code in recap


async def test_the_readmes_commands_print_the_documented_fields(run):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    documented = dict(re.findall(r"(?m)^(\w+) +(\{.*(?:\n +.*)*)", USING))
    commands = [shlex.split(line) for line in re.findall(r"(?m)^\.venv/bin/kbli-bot (.+)", readme)]
    commands = [words for words in commands if words[0] in documented and "--file" not in words]
    assert len(commands) >= 4
    for words in commands:
        printed = await run(*words, "--json")
        for field in re.findall(r'"\w+"', documented[words[0]]):
            assert f"{field}:" in printed, (words, field)


@pytest.mark.parametrize("language", Language)
def test_help_shows_only_commands_that_the_manual_runs(language):
    lines = [block["text"]["text"] for block in help_view(language)]
    without_files = (part for part in lines if not re.match(r"\*(With a file|Dengan berkas)", part))
    shown = set(re.findall(r"`([^`]+)`", " ".join(without_files)))
    assert shown - {text for pair in COMMANDS for text in pair} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            headings = re.findall(r"(?m)^#+ (.+)", linked.read_text(encoding="utf-8").lower())
            assert heading in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], (
                heading
            )
    for path in re.findall(r"`((?:bot|tools|db|tests|bench)/[\w/.]*)`", text):
        assert (ROOT / path).exists() or "area" in path, path


def test_every_remark_is_worded_in_both_languages():
    source = "".join(
        p.read_text(encoding="utf-8") for d in ("bot", "tools") for p in (ROOT / d).rglob("*.py")
    )
    kinds = set(re.findall(r'(?:Remark|Problem)\(\s*"(\w+)\.(\w+)"', source))
    assert len(kinds) > 100
    for area, name in kinds:
        assert set(entries(area)[name]) == {"en", "id"}
