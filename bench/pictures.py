"""Draws replies at a phone's width, in a likeness of Slack. Needs KBLI_SOURCE and Chromium.

`python -m bench.pictures FOLDER` writes the README's picture, and twenty replies to look at.
The model's words are scripted.
"""

import asyncio
import html
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bench.setup import NO_CAPS, fresh_app
from bot.base.reply import Block
from bot.base.request import Request
from bot.cli.terminal import Terminal
from tests.fakes import openai

Reply = tuple[str, list[Block]]


def answer(summary: str, *codes: tuple[str, str], **more: Any) -> openai.Step:
    picks = [{"code": code, "reason": reason} for code, reason in codes]
    return openai.calls(("answer", {"summary": summary, "codes": picks, **more}))


def composed(summary: str, *parts: tuple[str, str], **more: Any) -> openai.Step:
    activities = [{"activity": activity, "codes": [code]} for activity, code in parts]
    return openai.calls(("compose_codes", {"summary": summary, "activities": activities, **more}))


ASKED: dict[str, openai.Step | None] = {
    "audit 56101 56301 56303 PMA Badung": None,
    "audit 66125 69101 41012 PMA": None,
    "periksa 68111 55203 55901 PMA Bali": None,
    "audit 62019 68111 63122 PMA Bali": None,
    "search laptop shop": None,
    "cari warung makan PMA Jakarta": None,
    "details 77100": None,
    "bandingkan 46511 47401": None,
    "can a foreigner run a gym in Bali?": answer(
        "No. Bali has stopped new PMA licences for gyms; other provinces have not.",
        ("93116", "A gym is a fitness centre."),
        confidence="high",
    ),
    "klien dari Singapura mau buka spa di Jakarta": answer(
        "Kodenya 96230, tetapi skala besar hanya ada untuk spa medis.",
        ("96230", "Perawatan tubuh di spa."),
        confidence="medium",
        assumption="PMA, karena kliennya dari Singapura",
        question="Apakah layanannya mengarah ke spa medis?",
        foreign_owned=True,
    ),
    "PMA in Jakarta that imports cosmetics wholesale and runs a cosmetics shop": composed(
        "Wholesale and retail need a company each.",
        ("Importing cosmetics", "46441"),
        ("Cosmetics shop", "47724"),
        confidence="high",
    ),
    "PMA di Badung: restoran dan bar": composed(
        "Keduanya dapat dimuat dalam satu perusahaan.", ("Restoran", "56101"), ("Bar", "56301")
    ),
    "what is the minimum capital for a PMA?": answer(
        "Rp 2.5 billion paid up, for each company.", rules=["capital-minimum"]
    ),
    "aturan kapan lapor LKPM": None,
    "permits 56301 PMA": None,
    "izin 96230 PMA": None,
    "save 56101 56303 for PT Contoh": None,
    "simpan 62019 46511 untuk PT Contoh Dua": None,
    "codes 55 PMA Bali": None,
    "audit 66301 PMA 90% foreign": None,
}
PHONE = 390
STYLE = """
body { margin: 0; display: flex; align-items: flex-start; font: 15px/1.4 Lato, sans-serif }
main { box-sizing: border-box; flex: none; width: 390px; padding: 12px 14px; color: #1d1c1d }
main > * { margin: 0 0 8px } small { display: block; color: #616061; font-size: 12.5px }
table { border-collapse: collapse; width: 100%; font-size: 13px } tr:first-child { color: #616061 }
td, summary, button { border: 1px solid #ddd; padding: 4px 6px; vertical-align: top }
button, summary { border-radius: 6px; background: none; font: bold 13px Lato; margin-right: 6px }
"""


async def replies_to_all() -> list[Reply]:
    found = []
    async with openai.FakeOpenAI() as model, fresh_app(model, **NO_CAPS) as app:
        for asked, step in ASKED.items():
            model.brain = lambda _, step=step: step or openai.error(401, "invalid_api_key")
            outcome = await Terminal(app).take(Request(text=asked))
            found.append((asked, [b for part in outcome.reply.messages for b in part.blocks]))
    return found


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
        case "static_select":
            return f"<button>{html.escape(block['placeholder']['text'])} ▾</button>"
        case "button":
            return f"<button>{html.escape(block['text']['text'])}</button>"
        case "mrkdwn":
            marked = re.sub(r"<[^<>|]+\|([^<>]+)>", r"<u>\1</u>", block["text"])
            marked = re.sub(r"\*([^*\n]+)\*", r"<b>\1</b>", marked)
            return re.sub(r"_([^_\n]+)_", r"<i>\1</i>", marked).replace("\n", "<br>")
    return ""


def photograph(replies: Sequence[Reply], height: int, picture: Path) -> None:
    phones = "".join(
        f"<main><p><b>You</b><br>@kbli {asked}</p><b>kbli</b>{''.join(map(as_html, blocks))}</main>"
        for asked, blocks in replies
    )
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        page.write_text(f"<meta charset=utf-8><style>{STYLE}</style>{phones}", encoding="utf-8")
        flags = [
            *("headless", "disable-gpu", "disable-quic", "no-first-run", "hide-scrollbars"),
            *("disable-background-networking", "disable-component-update", "disable-sync"),
            *(["no-sandbox"] if os.geteuid() == 0 else []),
            f"user-data-dir={folder}/profile",
            f"window-size={PHONE * len(replies)},{height}",
            f"force-device-scale-factor={2 if len(replies) == 1 else 1}",
            f"screenshot={picture}",
        ]
        command = ["chromium", *(f"--{flag}" for flag in flags), page.as_uri()]
        subprocess.run(command, check=True, capture_output=True)


def main(folder: Path) -> None:
    replies = asyncio.run(replies_to_all())
    folder.mkdir(parents=True, exist_ok=True)
    photograph(replies[:1], 580, folder / "answer.png")
    for start in range(0, len(replies), 4):
        photograph(replies[start : start + 4], 1150, folder / f"replies-{start:02}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
