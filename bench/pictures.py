"""Draws replies at a phone's width, in a likeness of Slack. Needs KBLI_SOURCE and Chromium.

`python -m bench.pictures FOLDER` writes the README's picture, and twenty replies to look at.
"""

import html
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bench.verdicts import official_knowledge
from bot.base.reply import Block
from bot.views.page import Page
from bot.views.render import draw, messages
from tools.base.language import Language
from tools.menu.audit_codes import Audited
from tools.menu.compare_codes import compare
from tools.menu.get_code import detail
from tools.menu.tool import Result
from tools.reading.lists import read_list
from tools.reference.knowledge import Knowledge
from tools.rules.audit import audit

ASKED = """
audit 56101 56301 56303 PMA Badung | audit 55901 PMA Bali | audit 96230 PMA
audit 66125 69101 41012 PMA | audit 46441 47724 PMA | audit 70209 PMA | audit 66161 PMA
audit 56101 PMA Badung Gianyar Denpasar | audit 53200 40% foreign | audit 10761 47222
audit 62019 68111 63122 PMA Bali | audit 11010 99999 4651 | audit 73100 46511 46491 PMA
periksa 68111 55203 55901 PMA Bali | periksa 56301 47111 PMDN mikro | periksa 50113 86105 PMA
details 93116 | rincian 52311 | compare 56101 56303 PMA Bali | bandingkan 46511 47401
"""
PHONE = 390
STYLE = """
body { margin: 0; display: flex; align-items: flex-start; font: 15px/1.4 Lato, sans-serif }
main { box-sizing: border-box; flex: none; width: 390px; padding: 12px 14px; color: #1d1c1d }
main > * { margin: 0 0 8px } small { display: block; color: #616061; font-size: 12.5px }
table { border-collapse: collapse; width: 100%; font-size: 13px } tr:first-child { color: #616061 }
td, summary, button { border: 1px solid #ddd; padding: 4px 6px; vertical-align: top }
button, summary { border-radius: 6px; background: none; font: bold 13px Lato; margin-right: 6px }
"""


def reply(asked: str, knowledge: Knowledge) -> list[Block]:
    command, _, rest = asked.partition(" ")
    company = read_list(rest)
    assert company, asked
    result: Result
    if command in ("details", "rincian"):
        result = detail(company.codes[0].code, None, knowledge)
    elif command in ("compare", "bandingkan"):
        result = compare(company.codes, company.profile, knowledge)
    else:
        result = Audited(audit(company, knowledge))
    say = Language.EN if command in ("audit", "details", "compare") else Language.ID
    page = Page(knowledge, say, has_one_list=True)
    return [b for part in messages([result], [draw(result, page)], [], page) for b in part.blocks]


def as_html(block: Block) -> str:
    match block["type"]:
        case "section":
            accessory = as_html(block["accessory"]) if "accessory" in block else ""
            return f"<p>{as_html(block['text'])} {accessory}</p>"
        case "context" | "actions":
            return f"<small>{''.join(map(as_html, block['elements']))}</small>"
        case "table":
            rows = ("".join(f"<td>{html.escape(c['text'])}" for c in row) for row in block["rows"])
            return f"<table><tr>{'<tr>'.join(rows)}</table>"
        case "container":
            return f"<details><summary>{html.escape(block['title']['text'])}</summary></details>"
        case "button":
            return f"<button>{html.escape(block['text']['text'])}</button>"
        case "mrkdwn":
            marked = re.sub(r"\*([^*\n]+)\*", r"<b>\1</b>", block["text"])
            return re.sub(r"_([^_\n]+)_", r"<i>\1</i>", marked).replace("\n", "<br>")
    return ""


def photograph(asked: Sequence[str], knowledge: Knowledge, height: int, picture: Path) -> None:
    phones = "".join(
        f"<main><p><b>You</b><br>@kbli {each}</p><b>kbli</b>"
        f"{''.join(map(as_html, reply(each, knowledge)))}</main>"
        for each in asked
    )
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        page.write_text(f"<meta charset=utf-8><style>{STYLE}</style>{phones}", encoding="utf-8")
        flags = [
            *("headless", "disable-gpu", "disable-quic", "no-first-run", "hide-scrollbars"),
            *("disable-background-networking", "disable-component-update", "disable-sync"),
            *(["no-sandbox"] if os.geteuid() == 0 else []),
            f"user-data-dir={folder}/profile",
            f"window-size={PHONE * len(asked)},{height}",
            f"force-device-scale-factor={2 if len(asked) == 1 else 1}",
            f"screenshot={picture}",
        ]
        command = ["chromium", *(f"--{flag}" for flag in flags), page.as_uri()]
        subprocess.run(command, check=True, capture_output=True)


def main(folder: Path) -> None:
    knowledge, asked = official_knowledge(), re.split(r" \| |\n", ASKED.strip())
    folder.mkdir(parents=True, exist_ok=True)
    photograph(asked[:1], knowledge, 575, folder / "answer.png")
    for start in range(0, len(asked), 4):
        photograph(asked[start : start + 4], knowledge, 1050, folder / f"replies-{start:02}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
